#include "game.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr float walk_speed = 6;  // In metres a second.
constexpr float dash_speed = 30;
constexpr ft::Verdict not_playing{2};
constexpr double shortest_reload = 0.5;  // In seconds.
constexpr double longest_reload = 1.5;

/// Stuns the next hero who dashes, and then reloads for a random time. Only the server has it, so
/// no client can predict a stun.
struct Sentry {
    ft::Random dice;
    ft::Tick loaded_at;
};

/// A diagonal is no faster than a straight line, whatever a client sends.
glm::vec2 direction_of(const Input& input) {
    return input.move / std::max(1.0F, glm::length(input.move));
}

void alert_sentries(ft::Actor hero, ft::Step& step) {
    const ft::World& world = step.world();
    for (const ft::Actor actor : step.actors<Sentry>()) {
        if (step.tick() < actor.get<Sentry>().loaded_at) continue;
        Sentry& sentry = actor.edit<Sentry>();
        const double reload = sentry.dice.between(shortest_reload, longest_reload);
        sentry.loaded_at = step.tick() + world.ticks(ft::from_seconds(reload));
        ft::abilities(hero).apply("Stun");
    }
}

ft::Rules rules() {
    return {
        .tags = {"State.Dashing", "State.Stunned"},
        .attributes = {{.name = "Stamina", .base = full_stamina, .min = 0, .max = full_stamina}},
        .effects = {{.name = "Recover",
                     .duration = ft::forever,
                     .period = 100ms,
                     .modifiers = {{"Stamina", ft::Op::add, 5}}},
                    {.name = "Stun", .duration = 700ms, .grants = {"State.Stunned"}}},
        .abilities = {{.name = "Dash",
                       .cost = {{"Stamina", 35}},
                       .cancelled_by = {"State.Stunned"},
                       .owns = {"State.Dashing"}}}};
}

// The rest runs on the server, on the owner as it predicts, and there again after a correction.
// None of it needs to know which.

/// A burst of speed in the direction of the input that it was pressed with.
struct Dash {
    static ft::Next start(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        const ft::Actor actor = run.avatar();
        Hero& hero = actor.edit<Hero>();
        hero.dash_direction = direction_of(actor.input<Input>());
        hero.dashes += 1;
        run.on_server([&] { alert_sentries(actor, run.step()); });
        return run.wait(100ms);
    }
};

ft::Verdict while_playing(ft::AbilitySystem hero) {
    return stage_of(hero.actor().world()) == Stage::playing ? ft::Verdict::accepted : not_playing;
}

void move(ft::Actor actor, const Input& input, ft::Step& step) {
    const ft::AbilitySystem hero = ft::abilities(actor);
    if (hero.has_tag("State.Stunned") || stage_of(step.world()) != Stage::playing) return;
    const glm::vec2 velocity = hero.has_tag("State.Dashing")
                                   ? actor.get<Hero>().dash_direction * dash_speed
                                   : direction_of(input) * walk_speed;
    glm::vec2& position = actor.edit<Body>().position;
    position = glm::clamp(position + velocity * step.seconds(), -half_width, half_width);
}

}  // namespace

ft::Game game() {
    ft::Game game({.name = "arena", .tick_rate = 60, .game_state = "Match"});
    game.input<Input>().field("move", &Input::move, ft::unit_range);
    ft::describe_abilities(game).rules(rules());
    ft::ability<Dash>(game, "Dash").step("start", &Dash::start).cost(while_playing);

    game.component<Body>("Body").location("position", &Body::position, metres);
    game.component<Hero>("Hero")

        .field("dash_direction", &Hero::dash_direction, ft::unit_range, ft::when::owner)

        .field("dashes", &Hero::dashes);
    game.component<Match>("Match").field("ends_at", &Match::ends_at);
    game.component<Sentry>("Sentry");

    game.actor<Body, Hero, ft::Abilities>("Hero").on_input(move);
    game.actor<Match>("Match");
    game.actor<Sentry>("Sentry", {.server_only = true});
    return game;
}

Stage stage_of(const ft::World& world) {
    const ft::Actor match = world.game_state();
    if (!match || !match.get<Match>().ends_at) return Stage::waiting;
    return world.tick() < *match.get<Match>().ends_at ? Stage::playing : Stage::over;
}

void spawn_hero(ft::World& world, ft::Player player) {
    constexpr float golden_angle = 2.39996F;  // Spreads any number of heroes around a circle.
    const float angle = golden_angle * static_cast<float>(player.id());
    const Body body{glm::vec2(std::cos(angle), std::sin(angle)) * (half_width / 2)};
    const ft::Actor hero = world.spawn("Hero", body);
    ft::abilities(hero).grant("Dash");
    ft::abilities(hero).apply("Recover");
    player.control(hero);
}

void start_match(ft::World& world, ft::Duration length, std::uint64_t seed) {
    world.spawn("Sentry", Sentry{.dice = ft::Random(seed)});
    world.game_state().edit<Match>().ends_at = world.tick() + world.ticks(length);
}

}  // namespace arena
