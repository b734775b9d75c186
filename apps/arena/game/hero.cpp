#include "arena/game/hero.hpp"

#include <algorithm>
#include <cmath>

#include "arena/game/level.hpp"
#include "arena/game/match.hpp"
#include "arena/game/powers.hpp"

namespace arena {
namespace {

// These run on the server, on the owner as it predicts, and there again after a correction.

void bench_outside_the_match(ft::Actor hero) {
    const ft::AbilitySystem system = ft::abilities(hero);
    const bool playing = stage_of(hero.world()) == Stage::playing;
    if (playing != system.has_tag("Out.Benched")) return;
    if (playing) {
        system.remove({.name = "Bench"});
    } else {
        system.apply("Bench");
    }
}

void walk(ft::Actor hero, const Input& input, ft::Step& step) {
    bench_outside_the_match(hero);
    solids(step.world());
    const bool helpless = is_out(hero) || ft::abilities(hero).has_tag("Debuff.Stunned");
    ft::move(hero, helpless ? ft::Intent{} : ft::Intent{{input.move, 0}, input.aim}, step);
    if (hero.role() == ft::Role::authority)
        hero.edit<Hero>().confirmed = hero.get<ft::Mover>().position;
}

void remember_attacker(const ft::AttributeChange& damage) {
    damage.actor.edit<Hero>().last_attacker = damage.context.instigator;
}

/// The owner knows when its death is over and where it will be, so a respawn is no correction.
void respawn(const ft::TagChange& dead) {
    if (dead.after == 0) ft::teleport(dead.actor, spawn_point(++dead.actor.edit<Hero>().spawn));
}

std::optional<ft::HitShape> body_of(ft::Actor hero) {
    if (is_out(hero)) return std::nullopt;
    return ft::HitShape::sphere({0, 0, 0}, hero_radius);
}

bool in_plain_sight(ft::Actor hero) { return !ft::abilities(hero).has_tag("State.Hidden"); }

}  // namespace

glm::dvec3 aim_of(ft::Actor hero) {
    const double angle = hero.input<Input>().aim;
    return {std::cos(angle), std::sin(angle), 0};
}

std::int64_t ticks_of(ft::Actor hero, std::string_view attribute) {
    const double seconds = std::clamp(ft::abilities(hero).attribute(attribute), 0.0, 86'400.0);
    return hero.world().ticks(ft::from_seconds(seconds));
}

bool is_out(ft::Actor hero) { return ft::abilities(hero).has_tag("Out"); }

ft::Actor spawn_hero(ft::World& world, ft::Actor contender) {
    const std::uint32_t seat = contender.get<Contender>().seat;
    const ft::Mover body{.position = spawn_point(seat),
                         .shape = {.radius = hero_radius, .space = ft::MoveSpace::top_down}};
    const ft::Actor hero =
        world.spawn("Hero", body, Hero{.contender = contender.id(), .spawn = seat});
    const ft::AbilitySystem system = ft::abilities(hero);
    for (const char* power : powers) system.grant(power);
    system.apply("Refill");
    system.apply("Recovery");
    return hero;
}

void describe_heroes(ft::Game& game) {
    game.input<Input>()
        .field("move", &Input::move, ft::unit_range)
        .field("aim", &Input::aim, ft::Angle{.bits = 12})
        .field("uncompensated", &Input::uncompensated);
    ft::describe_mover(game, {.extent = metres.max, .facing_bits = 8});
    ft::describe_abilities(game)
        .after_change("Damage", remember_attacker)
        .after_tag("Out.Dead", respawn);
    game.component<Hero>("Hero")
        .field("contender", &Hero::contender)
        .field("spawn", &Hero::spawn, ft::when::autonomous)
        .field("confirmed", &Hero::confirmed, metres, ft::when::owner, ft::unpredicted);

    // A hidden hero is in no other player's bytes, so no cheat can show it.
    const ft::Condition visible = ft::when::recorder || ft::when::actor(in_plain_sight);
    game.actor<ft::Mover, ft::Abilities, Hero>("Hero", {.visible = visible})
        .hitbox("body", body_of)
        .on_input(walk)
        .on_end([](ft::Actor hero, ft::EndReason /*why*/) { contender_of(hero).destroy(); });
}

}  // namespace arena
