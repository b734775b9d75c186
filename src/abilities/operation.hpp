#pragma once

#include <optional>
#include <vector>

#include "abilities/runtime.hpp"
#include "foretick/core/random.hpp"

// One change to one actor's system, with all that follows from it.
//
// The functions that change state call none of the game's code but calculations, which can change
// nothing. They note reactions instead, and `settle` runs those once the state is whole. So no
// pointer into the state is held while the game might move what it points to.

namespace ft::detail::abilities {

/// The deepest that changes may cause changes, and the most that one may cause in all.
inline constexpr int max_depth = 64;
inline constexpr int max_work = 50'000;

struct Reaction {
    enum class Kind : std::uint8_t { attribute, followed, tag, effect };

    Kind kind = Kind::attribute;
    Id subject = 0;
    double before = 0;
    double after = 0;
    EffectChange::Kind how = EffectChange::Kind::applied;
    EffectHandle handle = EffectHandle::none;
    EffectState effect;    ///< The one that changed, or that changed the attribute.
    bool foreseen = true;  ///< Whether a client that predicts the operation has it too.
};

enum class Purpose : std::uint8_t {
    real,
    rehearsal,  ///< On a copy of an actor that the client does not predict, for the cues.
    drawing,    ///< On what a view shows of such an actor.
};

struct Operation {
    Operation(Runtime& world_part, Actor subject, State& changing, Purpose why = Purpose::real);

    [[nodiscard]] bool real() const { return purpose == Purpose::real; }
    [[nodiscard]] Step& step() const { return world.step(); }
    void report(ErrorCode code, const std::string& message) const;
    /// Reports it, if there is no room for one more.
    [[nodiscard]] bool has_room(std::size_t size, std::size_t limit, const char* what) const;
    /// The nearest whole number, from 0 to 2^31 - 1.
    [[nodiscard]] std::int32_t ticks(double seconds) const;

    Runtime& runtime;
    const Rulebook& book;
    World& world;
    Actor actor;
    State& state;
    Purpose purpose;
    bool authority;
    Tick now;
    Tick clock;  ///< What abilities count from. It is earlier than now for a late command.

    std::vector<Reaction> reactions;
    bool tags_changed = false;
    bool live_stale = false;  ///< An attribute that a magnitude may follow has changed.
    bool passives_due = false;
    bool stage_changed = false;
    const EffectState* executing = nullptr;

    // Unless it is real.
    const State* instigator_then = nullptr;
    FlatMap<Id, double> unexplained;  ///< What effects that this client lacks add to attributes.
};

/// Counts towards the two limits, and is false past either.
class Effort {
public:
    explicit Effort(const Operation& operation);
    Effort(const Effort&) = delete;
    Effort& operator=(const Effort&) = delete;
    ~Effort() { --runtime_.depth; }

    explicit operator bool() const { return allowed_; }

private:
    Runtime& runtime_;
    bool allowed_;
};

/// A nested prediction window. However much happens inside, it takes one key from the outer one, so
/// what only one side does there leaves the later keys alike on both.
class Scope {
public:
    /// If not `foreseen`, or outside any window, the server takes a key of its own. The reactions
    /// to what was not foreseen are the server's too.
    explicit Scope(Operation& operation, bool foreseen = true);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Makes the key depend on what is emitted, so that the server's event of one thing never
    /// confirms a prediction of another.
    void name(std::uint32_t subject);

private:
    Operation& operation_;
    bool foreseen_;
    std::size_t earlier_reactions_;
    std::optional<ScopedPredictionWindow> window_;
    std::optional<ScopedPredictionWindow> named_;
};

/// Whether game code may act through the ability system now. A refusal that is a mistake is
/// reported.
bool may_act(const Runtime& runtime, const Actor& actor);
/// The same, and this machine simulates the actor.
bool may_change(const Runtime& runtime, const Actor& actor);

/// Takes the key that the server's operation on this actor will, so that later keys agree.
void skip_operation(const Actor& actor);

/// Brings effects and attributes into line with what has changed.
void steady(Operation& operation);
/// The same, and runs the reactions and the abilities that are ready.
void settle(Operation& operation);
/// After the last `settle`: tells the avatar and the schedule.
void conclude(Operation& operation);

/// Runs `change(operation)` in a window and concludes it, if the actor may be changed.
template <class Change>
void operate(const Actor& actor, const Change& change) {
    if (!actor || !may_change(runtime_of(actor), actor)) return skip_operation(actor);
    Operation operation(runtime_of(actor), actor, actor.edit<Abilities>());
    const Scope scope(operation);
    const Effort effort(operation);
    if (!effort) return;
    change(operation);
    settle(operation);
    conclude(operation);
}

/// Derived from the current key, so both sides agree on it, and unused in `map`.
template <class Handle, class Item>
Handle new_handle(const FlatMap<Handle, Item>& map, std::uint64_t key, std::uint64_t salt = 0) {
    Random random(key + Random(salt).next());
    for (;;) {
        const auto handle = static_cast<Handle>(random.next() >> 37);
        if (handle != Handle{} && map.find(handle) == nullptr) return handle;
    }
}

/// Above that of every item in `map`.
std::uint32_t next_order(const auto& map) {
    std::uint32_t order = 0;
    for (const auto& [handle, item] : map) order = std::max(order, item.order + 1);
    return order;
}

/// The items that pass `test`, oldest first.
template <class Handle, class Item>
std::vector<Handle> oldest_first(const FlatMap<Handle, Item>& map, const auto& test) {
    std::vector<Handle> handles;
    for (const auto& [handle, item] : map) {
        if (test(item)) handles.push_back(handle);
    }
    std::ranges::sort(handles, {}, [&](Handle handle) { return map.find(handle)->order; });
    return handles;
}

/// The actor that moves and shows cues. Empty while a separate avatar does not resolve.
Actor avatar_of(const Actor& actor, const State& state);

/// The next of the rolls that `subject` makes on this actor.
double predicted_roll(State& state, std::uint32_t subject);

}  // namespace ft::detail::abilities
