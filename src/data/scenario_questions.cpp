#include <algorithm>

#include "data/scenario_script.hpp"
#include "foretick/movement/mover.hpp"

namespace ft::detail::data {
namespace {

constexpr std::array<std::string_view, 3> axis_words{"x", "y", "z"};
constexpr std::array<std::string_view, 5> speed_words{"scale", "walk", "sprint", "crouch", "jump"};
constexpr std::array<std::string_view, 1> count_words{"corrections"};

/// A question that the ability system answers as it is.
template <auto member>
double ask(Actor actor, const Name& name) {
    return (ft::abilities(actor).*member)(name.text);
}

double is_granted(Actor actor, const Name& ability) {
    return std::ranges::count(ft::abilities(actor).granted(), ability.text, &GrantedAbility::name) >
           0;
}

double can_activate(Actor actor, const Name& ability) {
    return ft::abilities(actor).can_activate(ability.text) == Verdict::accepted;
}

double cooldown_left(Actor actor, const Name& name) {
    return to_seconds(ft::abilities(actor).cooldown(name.text).left);
}

double charges_left(Actor actor, const Name& name) {
    return ft::abilities(actor).cooldown(name.text).charges;
}

double time_left(Actor actor, const Name& name) {
    double longest = 0;
    for (const ActiveEffect& effect : ft::abilities(actor).effects({.name = name.text}))
        longest = std::max(longest, effect.time_left ? to_seconds(*effect.time_left) : forever);
    return longest;
}

template <std::string_view Montage::* part>
double is_playing(Actor actor, const Name& name) {
    const std::optional<Montage> montage = ft::abilities(actor).montage();
    return montage && abilities::same_name((*montage).*part, name.text);
}

double position_along(Actor actor, const Name& axis) {
    // A view draws between ticks, so take the tick's own state.
    return actor.world()
        .find(actor.id())
        .location()
        .value_or(glm::dvec3{0})[static_cast<int>(axis.id)];
}

double speed_of(Actor actor, const Name& kind) {
    const MoveSpeeds speeds = actor.has<Mover>() ? actor.get<Mover>().speeds : MoveSpeeds{};
    return std::array{speeds.scale, speeds.walk, speeds.sprint, speeds.crouch,
                      speeds.jump}[kind.id];
}

double count_spawned(Actor actor, const Name& class_name) {
    double count = 0;
    for (const Actor each : actor.world().actors<>()) count += each.class_name() == class_name.text;
    return count;
}

}  // namespace

std::span<const Question> questions() {
    using enum Subject;
    using enum Question::Answer;
    static constexpr auto all = std::to_array<Question>({
        {"attribute", attribute, number, ask<&AbilitySystem::attribute>},
        {"base", attribute, number, ask<&AbilitySystem::base>},
        {"tag", tag, flag, ask<&AbilitySystem::has_tag>},
        {"tag_count", tag, number, ask<&AbilitySystem::tag_count>},
        {"stacks", effect, number, ask<&AbilitySystem::stacks>},
        {"time_left", effect, time, time_left},
        {"granted", ability, flag, is_granted},
        {"can_activate", ability, flag, can_activate},
        {"active", ability, flag, ask<&AbilitySystem::active>},
        {"cooldown", cooldown, time, cooldown_left},
        {"charges", ability, number, charges_left},
        {"montage", montage, flag, is_playing<&Montage::name>},
        {"section", section, flag, is_playing<&Montage::section>},
        {"lasting_cue", tag, flag, ask<&AbilitySystem::has_cue>},
        {"position", word, number, position_along, Tally::none, axis_words},
        {"speed", word, number, speed_of, Tally::none, speed_words},
        {"spawned", spawned_class, number, count_spawned},

        {"activations", ability, number, nullptr, Tally::activations},
        {"rejections", ability, number, nullptr, Tally::rejections},
        {"cancellations", ability, number, nullptr, Tally::cancellations},
        {"cues", tag, number, nullptr, Tally::cues},
        {"cancelled_cues", tag, number, nullptr, Tally::cancelled_cues},
        {"cue_magnitudes", tag, number, nullptr, Tally::cue_magnitudes},
        {"changes", attribute, number, ask<&AbilitySystem::attribute>, Tally::changes},
        {"count", word, number, nullptr, Tally::corrections, count_words},
    });
    return all;
}

}  // namespace ft::detail::data
