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
constexpr float stamina_per_second = 50;
constexpr ft::Duration dash_time = 100ms;
constexpr ft::Duration stun_time = 700ms;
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
        hero.edit<Hero>().stunned_until = step.tick() + world.ticks(stun_time);
    }
}

// The next three run on the server, on the owner as it predicts, and there again after a
// correction. None of them needs to know which.

ft::Verdict dash(ft::Actor actor, const Dash& /*dash*/, ft::Step& step) {
    // The stamp is when the player pressed, so a command that comes late keeps its rhythm.
    if (const ft::Verdict verdict = judge_dash(actor, step.stamp());
        verdict != ft::Verdict::accepted)
        return verdict;
    Hero& hero = actor.edit<Hero>();
    hero.stamina -= dash_cost;
    hero.dash_direction = direction_of(actor.input<Input>());
    hero.dashing_until = step.stamp() + step.world().ticks(dash_time);
    hero.dashes += 1;
    alert_sentries(actor, step);
    return ft::Verdict::accepted;
}

void move(ft::Actor actor, const Input& input, ft::Step& step) {
    const Hero& hero = actor.get<Hero>();
    if (step.tick() < hero.stunned_until || stage_of(step.world()) != Stage::playing) return;
    const glm::vec2 velocity = step.tick() < hero.dashing_until ? hero.dash_direction * dash_speed
                                                                : direction_of(input) * walk_speed;
    glm::vec2& position = actor.edit<Body>().position;
    position = glm::clamp(position + velocity * step.seconds(), -half_width, half_width);
}

void recover(ft::Actor actor, ft::Step& step) {
    if (actor.get<Hero>().stamina == full_stamina) return;
    float& stamina = actor.edit<Hero>().stamina;
    stamina = std::min(full_stamina, stamina + stamina_per_second * step.seconds());
}

}  // namespace

ft::Game game() {
    ft::Game game({.name = "arena", .tick_rate = 60, .game_state = "Match"});
    game.input<Input>().field("move", &Input::move, ft::unit_range);
    game.command<Dash>("Dash");

    game.component<Body>("Body").location("position", &Body::position, metres);
    game.component<Hero>("Hero")
        .field("stamina", &Hero::stamina, ft::Fixed{0, full_stamina, 0.1}, ft::when::owner)
        .field("dash_direction", &Hero::dash_direction, ft::unit_range, ft::when::owner)
        .field("dashing_until", &Hero::dashing_until)
        .field("stunned_until", &Hero::stunned_until)
        .field("dashes", &Hero::dashes);
    game.component<Match>("Match").field("ends_at", &Match::ends_at);
    game.component<Sentry>("Sentry");

    game.actor<Body, Hero>("Hero").on_command(dash).on_input(move).on_tick(recover);
    game.actor<Match>("Match");
    game.actor<Sentry>("Sentry", {.server_only = true});
    return game;
}

Stage stage_of(const ft::World& world) {
    const ft::Actor match = world.game_state();
    if (!match || !match.get<Match>().ends_at) return Stage::waiting;
    return world.tick() < *match.get<Match>().ends_at ? Stage::playing : Stage::over;
}

ft::Verdict judge_dash(ft::Actor actor, ft::Tick tick) {
    const Hero& hero = actor.get<Hero>();
    if (stage_of(actor.world()) != Stage::playing) return not_playing;
    if (tick < hero.stunned_until) return stunned;
    if (tick < hero.dashing_until) return still_dashing;
    return hero.stamina < dash_cost ? out_of_stamina : ft::Verdict::accepted;
}

void spawn_hero(ft::World& world, ft::Player player) {
    constexpr float golden_angle = 2.39996F;  // Spreads any number of heroes around a circle.
    const float angle = golden_angle * static_cast<float>(player.id());
    const Body body{glm::vec2(std::cos(angle), std::sin(angle)) * (half_width / 2)};
    player.control(world.spawn("Hero", body));
}

void start_match(ft::World& world, ft::Duration length, std::uint64_t seed) {
    world.spawn("Sentry", Sentry{.dice = ft::Random(seed)});
    world.game_state().edit<Match>().ends_at = world.tick() + world.ticks(length);
}

}  // namespace arena
