#pragma once

#include <functional>

#include "abilities/price.hpp"

namespace ft::detail::abilities {

/// Of a run's push. The tags below these are the game's.
constexpr std::uint32_t force_tag(RunHandle run) {
    return static_cast<std::uint32_t>(run) | 1U << 31;
}

enum class WaitKind : std::uint8_t {
    // Over when something happens.
    time,
    press,
    confirm,
    decline,
    event,
    effect,
    marker,
    client,
    // Over as soon as something is so.
    nothing,
    release,
    target,
    tag,
    no_tag,
    above,
    below,
    removal,
    montage,
    server,
};

// What a wait may go on with, other than a step.
inline constexpr std::uint16_t then_end = 0xffff;
inline constexpr std::uint16_t then_cancel = 0xfffe;
inline constexpr std::uint16_t then_time_out = 0xfffd;

/// How an ability comes to be started.
struct Start {
    Id event = no_id;
    Payload payload;
    Id sustained_by = no_id;
    GrantHandle grant = GrantHandle::none;  ///< None is the best.
};

/// One step of one run, while it is being taken.
struct Turn {
    Turn(Runner& taker, RunHandle taken, RunState state);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { operation.runtime.turn = outer; }

    /// The run in the actor's state. Null once it is over, which may be so before the step returns.
    [[nodiscard]] RunState* live() const;
    [[nodiscard]] const AbilityRule& rule() const { return operation.book.abilities[run.rule]; }
    [[nodiscard]] Price price() const;

    Runner& runner;
    Operation& operation;
    Turn* outer;
    RunHandle handle;
    RunState run;  ///< As it was when the step began.
    GrantState grant;
    const AbilityCode* code;
    std::shared_ptr<void> object;
};

/// Starts, resumes and ends an actor's abilities: those that are shared, or its local-only ones.
class Runner {
public:
    explicit Runner(Operation& changing) : Runner(changing, changing.state) {}
    Runner(Operation& changing, State& keeper) : operation(changing), own(keeper) {}

    [[nodiscard]] bool local() const { return &own != &operation.state; }
    [[nodiscard]] bool is_for(Id ability) const {
        return (operation.book.abilities[ability].policy == AbilityPolicy::local_only) == local();
    }

    [[nodiscard]] Verdict objection(Id ability, GrantHandle grant) const;
    /// On a client it also accepts an ability that only the server starts, and does nothing.
    Verdict activate(Id ability, const Start& start = {});
    void finish(RunHandle handle, AbilityEnding ending, std::shared_ptr<void> object = nullptr);
    /// Starts each passive that is owed, unless `tried` has it.
    void start_passives(std::vector<GrantHandle>& tried);

    /// Resumes each run that has a wait of this kind for which `fits` is true, oldest first, after
    /// `prepare` has seen it. Returns whether there was one.
    bool signal(WaitKind kind, const std::function<bool(const RunState&, const WaitState&)>& fits,
                const std::function<void(RunState&)>& prepare = {});
    /// Cancels or resumes one run that the actor's state calls for. False if there is none.
    bool react();
    /// Runs the waits for time and the montage's stops up to that tick, in order.
    void run_due(Tick until);
    [[nodiscard]] Tick next_due() const;

    /// Settles the operation or, for local abilities, only them.
    void settle_all();

    /// For `Run`.
    static Next wait_for(Run& run, WaitState wait, Tick due = no_tick);
    static Next ending(Run& run, AbilityEnding how);
    static Turn& turn_of(Run& run) { return run.turn_; }

    Operation& operation;
    State& own;

private:
    void begin(Id ability, GrantHandle grant, const Start& start);
    void cancel_for(Id ability);
    [[nodiscard]] bool is_stepped_here(const RunState& run) const;
    /// Whether its owner takes its later steps too.
    [[nodiscard]] bool is_foreseen(const RunState& run) const;
    [[nodiscard]] bool must_cancel(const RunState& run) const;
    [[nodiscard]] bool is_over(RunHandle handle, const RunState& run, const WaitState& wait) const;
    void resume(RunHandle handle, WaitState wait);
    void take_step(RunHandle handle, std::uint16_t step);
    void go_on(Turn& turn, const Next& next);
    void release(RunHandle handle, const RunState& run, AbilityEnding ending);
    void pass_montage_stop();
    [[nodiscard]] Tick next_montage_stop() const;
    /// Runs the first thing that is due on that tick, and settles it. False if there is none.
    bool run_next(Tick due);
    void tell(RunHandle handle, const RunState& run, std::optional<AbilityEnding> ending);
};

/// Runs the steps of a rule from this one on, up to the next wait.
Next run_rule_steps(Run& run, std::size_t first);

/// Delivers an event to the runs that wait for it, and starts the abilities that it triggers.
void send_event(Operation& operation, Id tag, const Payload& payload);

/// Runs `action` on the actor's local-only abilities, if they are this machine's.
void with_locals(const Actor& actor, const std::function<void(Runner&)>& action);

}  // namespace ft::detail::abilities
