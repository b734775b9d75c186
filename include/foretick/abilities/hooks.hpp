#pragma once

#include <string_view>

#include "foretick/abilities/run.hpp"

// What the ability system hands to a game's own functions.

namespace ft {

namespace detail::abilities {
struct Inputs;
struct Outputs;
}  // namespace detail::abilities

/// What a magnitude in C++ may read. It must change nothing, and answer alike on both sides.
class Calculation {
public:
    explicit Calculation(const detail::abilities::Inputs& inputs) : inputs_(inputs) {}

    /// The current value of one of their attributes.
    [[nodiscard]] double instigator(std::string_view attribute) const;
    [[nodiscard]] double target(std::string_view attribute) const;
    [[nodiscard]] double base(Party party, std::string_view attribute) const;
    [[nodiscard]] bool has_tag(Party party, std::string_view tag) const;
    /// One from the caller or from the rule's `values`.
    [[nodiscard]] double value(std::string_view name, double otherwise = 0) const;
    [[nodiscard]] double curve(std::string_view name, double key) const;
    [[nodiscard]] double level() const;
    [[nodiscard]] std::int32_t stacks() const;
    [[nodiscard]] EffectContext context() const;

protected:
    [[nodiscard]] const detail::abilities::Inputs& inputs() const { return inputs_; }

private:
    const detail::abilities::Inputs& inputs_;
};

/// A calculation with any number of results, which change the target once it has returned.
class Execution : public Calculation {
public:
    Execution(const detail::abilities::Inputs& inputs, detail::abilities::Outputs& outputs)
        : Calculation(inputs), outputs_(outputs) {}

    /// Changes a base. Stacks do not scale it.
    void modify(std::string_view attribute, Op op, double value);
    /// Another effect, with this one's context.
    void apply(std::string_view effect);

private:
    detail::abilities::Outputs& outputs_;
};

/// A change of a current value. For a meta attribute, `after` is the amount.
struct AttributeChange {
    Actor actor{};
    std::string_view attribute{};
    double before = 0;
    double after = 0;
    EffectContext context{};  ///< Of the effect that did it, if one did and this side knows.
};

/// An actor holds a tag more or fewer times.
struct TagChange {
    Actor actor{};
    std::string_view tag{};
    std::int32_t before = 0;  ///< Counts, with the tag's children.
    std::int32_t after = 0;
};

/// An effect has come to an actor, left it, or been refused.
struct EffectChange {
    enum class Kind : std::uint8_t { applied, expired, removed, immune };

    Actor actor{};
    Kind kind = Kind::applied;
    std::string_view effect{};
    EffectHandle handle = EffectHandle::none;
    EffectContext context{};
};

/// Something for the host to play.
struct Cue : CueData {
    enum class Kind : std::uint8_t {
        burst,  ///< It happens once: an instant effect, or `cue`.
        began,  ///< A lasting cue has just been added. Late viewers do not get this.
        pulse,  ///< Its periodic effect has executed.
        on,     ///< A lasting cue is there, also for a late viewer. One `off` follows.
        off,
    };

    Actor actor{};  ///< The avatar.
    Kind kind = Kind::burst;
    std::string_view tag{};
    std::uint32_t id = 0;  ///< Pairs an `on` with its `off`, within the actor.
    /// Of the first three kinds: rejected if it was predicted and never happened.
    Prediction outcome{};
};

/// A montage has started, jumped or changed its rate, or stopped.
struct MontageChange {
    enum class Kind : std::uint8_t { started, changed, stopped };

    Actor actor{};  ///< The avatar.
    Kind kind = Kind::started;
    Montage montage{};
};

/// An ability has started, or is over.
struct AbilityChange {
    Actor actor{};
    std::string_view ability{};
    RunHandle run = RunHandle::none;
    std::optional<AbilityEnding> ending{};  ///< Nothing for the start.
    std::string_view event{};               ///< At the start, if one triggered it.
    Payload payload{};                      ///< At the start.
    /// Undecided while it is only predicted. A rejection says why.
    Prediction outcome{};
};

}  // namespace ft
