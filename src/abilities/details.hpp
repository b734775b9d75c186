#pragma once

#include <optional>
#include <vector>

#include "foretick/abilities/hooks.hpp"

// The parts of the state that only the library looks into, and what it sends besides.

namespace ft::detail::abilities {

struct Value {
    std::uint32_t name = 0;  ///< Its hash.
    double number = 0;
};

/// A modifier whose magnitude is known.
struct Term {
    Id attribute = 0;
    Op op = Op::add;
    std::uint8_t channel = 0;
    double value = 0;
};

struct EffectDetails {
    /// One for each of the rule's modifiers, if they vary. Nothing for one that does not count.
    std::vector<std::optional<double>> magnitudes;
    std::vector<Value> values;
    std::vector<Term> modifiers;
    ActorId cause;
    std::optional<Hit> hit;
    UserData data;
    Source source = Source::none;
    RunHandle keeper = RunHandle::none;  ///< The run that it ends with.
};

struct RunDetails {
    std::vector<std::uint8_t> members;
    Id event = no_id;
    Payload payload;
};

/// What `shared` points to, or the defaults.
template <class T>
const T& or_default(const std::shared_ptr<const T>& shared) {
    static const T defaults{};
    return shared ? *shared : defaults;
}

/// Replaces what `shared` points to with a copy, to be changed at once.
template <class T>
T& rewrite(std::shared_ptr<const T>& shared) {
    const auto copy = std::make_shared<T>(or_default(shared));
    shared = copy;
    return *copy;
}

/// Makes a command or an event of a value that has a codec.
template <class T>
struct Sealed {
    T value;
};

/// The one command of the ability system.
struct Request {
    enum class Kind : std::uint8_t {
        activate,
        activate_by_tag,
        press,
        release,
        confirm,
        decline,
        target,
        end,
        cancel,
        arrive,  ///< The client has reached a `wait_client`.
    };

    Kind kind = Kind::activate;
    std::uint32_t subject = 0;  ///< An ability, a tag, an input or, to arrive, a run.
    std::uint32_t steps_run = 0;
    TargetData target;
};

struct CueEvent {
    Id tag = 0;
    Cue::Kind kind = Cue::Kind::burst;
    CueData data;
};

/// For an ability's owner.
struct RunEvent {
    Id ability = 0;
    RunHandle run = RunHandle::none;
    std::optional<AbilityEnding> ending;
    std::optional<std::uint32_t> awaited;  ///< Its count of steps, if it waits for the client.
    Id event = no_id;
    Payload payload;
};

}  // namespace ft::detail::abilities
