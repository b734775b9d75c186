#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>

#include "foretick/abilities/abilities.hpp"
#include "foretick/movement/mover.hpp"
#include "foretick/prediction/rewind.hpp"

namespace ft {

class Next;
class Run;

namespace detail::abilities {
class Runner;
struct Turn;
}  // namespace detail::abilities

/// Why a running ability is over.
enum class AbilityEnding : std::uint8_t {
    ended,
    cancelled,
    timed_out,  ///< It waited for the client for longer than its rule's patience.
    rejected,   ///< The client predicted it, and the server never ran it.
};

/// One of an ability's steps: `&Ability::step`. It is a member function, which may be static.
class StepName {
public:
    StepName() = default;
    // NOLINTBEGIN(google-explicit-constructor): a step is named by its address.
    StepName(Next (*step)(Run&)) { set(step); }
    template <class Ability>
    StepName(Next (Ability::*step)(Run&)) {
        set(step);
    }
    template <class Ability>
    StepName(Next (Ability::*step)(Run&) const) {
        set(step);
    }
    // NOLINTEND(google-explicit-constructor)

    friend bool operator==(const StepName&, const StepName&) = default;

private:
    void set(auto step) {
        static_assert(sizeof step <= sizeof bytes_);
        std::memcpy(bytes_.data(), static_cast<const void*>(&step), sizeof step);
    }

    std::array<unsigned char, 3 * sizeof(void*)> bytes_{};
};

/// What a step returns: the ability's end, or up to six things to wait for, joined with `||`. The
/// first that happens runs its step, and of two at once the one that was written first.
class [[nodiscard]] Next {
public:
    friend Next operator||(Next first, const Next& second);
    /// The same as `|| run.wait(time, step)`.
    Next or_after(const Magnitude& time, StepName step = {}) const;

private:
    friend class Run;
    friend class detail::abilities::Runner;

    Run* run_ = nullptr;
    std::optional<AbilityEnding> ending_;
    Tick due_ = detail::abilities::no_tick;
    std::size_t count_ = 0;
    std::array<detail::abilities::WaitState, detail::abilities::max_waits> waits_{};
};

/// For target data, or an effect's context.
[[nodiscard]] inline Hit hit_of(const TraceHit& hit) {
    return {hit.actor.id(), hit.point, hit.normal};
}

/// Where a montage starts, and how fast it plays.
struct MontageOptions {
    std::string_view section{};
    Magnitude rate = 1;
};

/// A running ability, as one of its steps sees it. It is valid for that step.
class Run {
public:
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() = default;

    [[nodiscard]] AbilitySystem self() const;
    [[nodiscard]] Actor avatar() const;
    /// The world's running tick, as `on_input` gets it.
    [[nodiscard]] Step& step() const;
    [[nodiscard]] double level() const;
    [[nodiscard]] Source source() const;
    /// A magnitude at this ability's level, with its grant's values.
    [[nodiscard]] double value(const Magnitude& magnitude) const;

    /// The tick that this step belongs to. After a late command it is that command's stamp.
    [[nodiscard]] Tick tick() const;
    [[nodiscard]] Duration since(Tick earlier) const;
    /// Since the ability started.
    [[nodiscard]] Duration elapsed() const;
    /// Whether its input has not been released. However it started, it counts as held until then.
    [[nodiscard]] bool held() const;

    /// The world as its player saw it, to trace in.
    [[nodiscard]] Rewind seen() const;
    /// Where the avatar is in that world, or else the origin, and where its rotation turns the x
    /// axis (y, if x is up).
    [[nodiscard]] glm::dvec3 location() const;
    [[nodiscard]] glm::dvec3 forward() const;

    /// The tag of the event that started it or that it last waited for, and what came with that.
    [[nodiscard]] std::string_view event() const;
    [[nodiscard]] Payload payload() const;
    /// The newest target data, and the actors that it names or hits, once each. The client may send
    /// newer at any time, so keep what must not change in a member.
    [[nodiscard]] TargetData target() const;
    [[nodiscard]] std::vector<Actor> targets() const;

    /// From 0 up to but excluding 1, the same on both sides. So its owner can foresee it.
    [[nodiscard]] double roll();

    /// Pays the cost and, the first time, starts the cooldown. If it cannot, it changes nothing.
    [[nodiscard]] bool commit();
    [[nodiscard]] bool commit_cost();
    bool commit_cooldown();

    /// With this ability's source and values, its actor as the instigator, and the hit on that
    /// target if it has one. The level in `options` multiplies the ability's.
    Applied apply(std::string_view effect, Actor target, ApplyOptions options = {});
    Applied apply(std::string_view effect, const TraceHit& hit, ApplyOptions options = {});
    Applied apply(std::string_view effect, ApplyOptions options = {});
    /// On its own actor, until the ability is over.
    Applied hold(std::string_view effect, ApplyOptions options = {});
    void cue(std::string_view tag, CueData data = {});
    /// Until it is dropped, or the ability is over.
    void hold_cue(std::string_view tag, CueData data = {});
    void drop_cue(std::string_view tag);

    /// It replaces the one that is playing. It outlives an ability that ends, but not a cancelled.
    void play_montage(std::string_view name, const MontageOptions& options = {});
    void jump_to_section(std::string_view section);
    void set_montage_rate(double rate);
    void stop_montage();

    /// A force on the avatar's `Mover`, in world space and the game's units. It takes the place of
    /// this run's last one, and stops if the ability is cancelled.
    void push(glm::dvec3 velocity, const Magnitude& time, Force::Kind kind = Force::Kind::replace);

    /// Predicted, as in any prediction window.
    template <class... Components>
    Actor spawn(std::string_view class_name, const Components&... components) {
        return step().world().spawn(class_name, components...);
    }

    /// Runs `part` now, with authority only: for score and loot.
    void on_server(const std::function<void()>& part);
    /// Runs `part` once, on the owner's machine and never in a resimulation: for a camera shake.
    /// That is at the end of the tick, with the members as this step leaves them.
    template <class Ability>
    void locally(void (Ability::*part)(Actor avatar) const) {
        defer(detail::type_key<Ability>(), [part](const void* self, Actor avatar) {
            (static_cast<const Ability*>(self)->*part)(avatar);
        });
    }
    void locally(void (*part)(Actor avatar)) {
        defer(nullptr, [part](const void* /*self*/, Actor avatar) { part(avatar); });
    }

    // What a step returns. Without a step to go on with, a wait ends the ability.

    Next end();
    Next cancel();
    /// Runs that step at once.
    Next go(StepName step);
    /// At least one tick. A step that waits for itself repeats, without drift.
    Next wait(const Magnitude& time, StepName step = {});
    /// How often this step has come straight back to itself.
    [[nodiscard]] std::uint32_t repeats() const;

    Next wait_press(StepName step = {});
    /// At once, if the input is up already.
    Next wait_release(StepName step = {});
    /// Declining cancels the ability, unless there is a step for it.
    Next wait_confirm(StepName confirmed = {}, StepName declined = {});
    /// For target data that no earlier wait has taken, which may have come with the activation.
    Next wait_target(StepName step = {});
    Next wait_event(std::string_view tag, StepName step = {});
    /// These four are over at once, if it is so already.
    Next wait_tag(std::string_view tag, StepName step = {});
    Next wait_no_tag(std::string_view tag, StepName step = {});
    Next wait_above(std::string_view attribute, double at_least, StepName step = {});
    Next wait_below(std::string_view attribute, double at_most, StepName step = {});
    /// Until that effect is next applied to this actor.
    Next wait_effect(std::string_view effect, StepName step = {});
    Next wait_removal(EffectHandle effect, StepName step = {});
    /// Until its montage has ended or been replaced.
    Next wait_montage(StepName step = {});
    /// If the montage stops short of it, that cancels the ability, unless it also waits for the
    /// montage or for a time.
    Next wait_marker(std::string_view marker, StepName step = {});
    /// The server goes on at once, and the client when the server's state says so.
    Next wait_server(StepName step = {});
    /// Both go on once the owning client has come this far and said so.
    Next wait_client(StepName step = {});

private:
    friend class detail::abilities::Runner;

    explicit Run(detail::abilities::Turn& turn) : turn_(turn) {}
    void defer(detail::TypeKey type, std::function<void(const void*, Actor)> part);

    detail::abilities::Turn& turn_;
};

}  // namespace ft
