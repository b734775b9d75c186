#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "abilities/rulebook.hpp"
#include "foretick/abilities/abilities.hpp"
#include "foretick/transport/sim_network.hpp"

// A scenario as its file has it.

namespace ft::detail::data {

/// Since time zero.
using Ticks = std::int64_t;

/// What the key of a `do` or an `expect` holds.
enum class Subject : std::uint8_t {
    only_true,
    ability,
    attribute,
    cooldown,
    effect,
    input,
    montage,
    section,
    tag,
    spawned_class,
    word,
    link,
};

struct LinkChange {
    std::optional<Duration> round_trip{};
    std::optional<Duration> jitter{};
    std::optional<double> loss{};

    [[nodiscard]] Faults applied_to(Faults faults) const {
        return {.latency = round_trip ? *round_trip / 2 : faults.latency,
                .jitter = jitter.value_or(faults.jitter),
                .loss = loss.value_or(faults.loss)};
    }
};

struct Part {
    Name name{};
    bool is_player = false;
    Names abilities{};
    double level = 1;
    std::vector<Amount> attributes{};
    Names tags{};
    Group group = Group::none;
    std::optional<glm::dvec3> position{};
    Name class_name{};
    ReplicationMode mode = ReplicationMode::full;
};

struct Verb;

/// A `do`.
struct Action {
    const Verb* verb = nullptr;
    Name subject{};  ///< Its `where` is the action's.
    Name actor{};
    Ticks at = 0;
    Ticks every = 0;
    std::optional<Ticks> until{};

    bool by_server = false;
    Names targets{};
    std::optional<glm::dvec3> place{};
    std::optional<glm::dvec3> hit{};
    Name source{};
    double level = 1;
    std::optional<std::int32_t> stacks{};
    double number = 0;  ///< Its `value` or its `magnitude`.
    Duration left{};
    std::vector<Amount> values{};
    LinkChange link{};
};

/// An action, with its actors as the machine that does it has them.
struct Deed {
    const Action& action;
    std::string_view name;
    AbilitySystem self;
    Actor source;
    TargetData target;
    std::function<void(const LinkChange&)> change_link;
};

struct Verb {
    std::string_view key;
    Subject subject;
    std::array<std::string_view, 4> options;  ///< Its further keys.
    /// What a player asks for on its client. Null for what only the server does.
    Prediction (*request)(const Deed&) = nullptr;
    void (*change)(const Deed&) = nullptr;
};

std::span<const Verb> verbs();

/// What an `expect` may ask for that is counted as it happens, rather than read on each tick.
enum class Tally : std::uint8_t {
    none,
    activations,
    rejections,
    cancellations,
    cues,
    cancelled_cues,
    cue_magnitudes,
    changes,
    corrections,
};

struct Question {
    enum class Answer : std::uint8_t { number, flag, time };

    std::string_view key;
    Subject subject;
    Answer answer;
    double (*read)(Actor, const Name&) = nullptr;
    Tally tally = Tally::none;
    std::span<const std::string_view> words{};  ///< A word's place is its name's id.
};

std::span<const Question> questions();

struct Expectation {
    const Question* question = nullptr;
    Name subject{};  ///< Its `where` is the expectation's.
    Name view{};     ///< Empty for the server.
    Name actor{};
    Ticks at = 0;
    Ticks until = 0;
    double low = 0;
    double high = 0;
};

struct Script {
    Where where{};
    int tick_rate = 60;
    Ticks length = 0;
    std::uint64_t seed = 1;
    Faults link{};
    std::vector<Part> cast{};
    std::vector<Action> actions{};
    std::vector<Expectation> expectations{};

    [[nodiscard]] Duration time_of(Ticks ticks) const {
        return Duration(std::chrono::seconds(ticks)) / tick_rate;
    }
};

/// Checks its names, and spells each as its rule does. An actor's id becomes its place in the cast.
void link_script(Script& script, const abilities::Rulebook& book,
                 std::vector<Diagnostic>& diagnostics);

}  // namespace ft::detail::data
