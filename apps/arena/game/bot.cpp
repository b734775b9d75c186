#include "arena/game/bot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "arena/game/level.hpp"
#include "arena/game/match.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr ft::Duration time_between_thoughts = 200ms;  // The chances below are for each of these.
constexpr double sight = 13;                           // In metres.
constexpr double near_enough = 0.5;
constexpr double turn_per_tick = 0.1;  // In radians.
constexpr double worst_aim = 0.16;

/// Runs a bot on the server, where no client needs to know of it.
struct Brain {
    Bot bot{1};
    ft::ActorId hero{};
};

void think(ft::Step& step) {
    for (const ft::Actor actor : step.actors<Brain>()) {
        Brain& brain = actor.edit<Brain>();
        const ft::Actor hero = step.world().find(brain.hero);
        if (!hero) {
            actor.destroy();
        } else {
            hero.drive(brain.bot(hero));
        }
    }
}

glm::dvec2 place_of(ft::Actor hero) { return hero.get<ft::Mover>().position; }

bool is_clear(ft::Actor hero, glm::dvec2 to, double radius) {
    return !first_wall(hero.world(), {place_of(hero), 0}, {to, 0}, radius);
}

/// From 0 to 1.
double need_for(ft::Actor hero, Pickup::Kind kind) {
    const ft::AbilitySystem system = ft::abilities(hero);
    if (kind == Pickup::Kind::frenzy) return 0.7;
    return kind == Pickup::Kind::health
               ? 0.7 - system.attribute("Health") / system.attribute("MaxHealth")
               : 0.5 - system.attribute("Mana") / system.attribute("MaxMana");
}

bool use(ft::Actor hero, std::string_view power) {
    const bool ready = ft::abilities(hero).can_activate(power) == ft::Verdict::accepted;
    if (ready) ft::abilities(hero).press(power);
    return ready;
}

}  // namespace

Input Bot::operator()(ft::Actor hero) {
    const ft::World& world = hero.world();
    if (stage_of(world) != Stage::playing || is_out(hero)) return {};
    if (world.tick() >= goal_until_ || glm::distance(place_of(hero), goal_) < near_enough)
        choose_goal(hero);
    dash(hero);
    if (world.tick() >= next_thought_ && dashes_due_ == 0) {
        next_thought_ = world.tick() + world.ticks(time_between_thoughts);
        fight(hero);
        look_after_itself(hero);
        look_around(hero);
    }
    const glm::dvec2 way = goal_ - place_of(hero);
    const ft::Actor foe = world.find(foe_);
    turn_towards(foe ? place_of(foe) - place_of(hero) : way);
    return {.move = way / std::max(near_enough, glm::length(way)), .aim = static_cast<float>(aim_)};
}

/// On the server it could see hidden heroes, and must not.
void Bot::look_around(ft::Actor hero) {
    foe_ = {};
    double nearest = sight;
    for (const ft::Actor other : hero.world().actors<Hero>()) {
        const double distance = glm::distance(place_of(hero), place_of(other));
        if (other == hero || distance >= nearest || is_out(other)) continue;
        const ft::AbilitySystem theirs = ft::abilities(other);
        if (theirs.has_tag("State.Hidden") || theirs.has_tag("State.Peaceful")) continue;
        if (!is_clear(hero, place_of(other), 0)) continue;
        foe_ = other.id();
        nearest = distance;
    }
    if (dice_.chance(0.3)) aim_error_ = dice_.between(-worst_aim, worst_aim);
}

/// It takes only straight ways, and so needs no map.
void Bot::choose_goal(ft::Actor hero) {
    const ft::World& world = hero.world();
    goal_until_ = world.tick() + world.ticks(ft::from_seconds(dice_.between(0.8, 2)));
    const auto go_to = [&](glm::dvec2 place) {
        const bool clear = is_clear(hero, place, hero_radius * 0.9);
        if (clear) goal_ = place;
        return clear;
    };
    for (const ft::Actor actor : world.actors<Pickup>()) {
        const Pickup& pickup = actor.get<Pickup>();
        if (world.tick() < pickup.ready_at || !dice_.chance(need_for(hero, pickup.kind))) continue;
        if (go_to(pickup.position)) return;
    }
    for (int tries = 0; tries < 12; ++tries) {
        const double x = dice_.between(-half_floor.x, half_floor.x);
        if (go_to({x, dice_.between(-half_floor.y, half_floor.y)})) return;
    }
    goal_until_ = world.tick() + world.ticks(time_between_thoughts);
}

void Bot::turn_towards(glm::dvec2 way) {
    constexpr double turn = 2 * std::numbers::pi;
    const double wanted = std::atan2(way.y, way.x) + aim_error_;
    const double change = std::remainder(wanted - aim_, turn);
    aim_ = std::remainder(aim_ + std::clamp(change, -turn_per_tick, turn_per_tick), turn);
}

/// Twice in a row, as it opens the match. If the sentry answers the first, a slow link brings that
/// news too late, and the server rejects the second.
void Bot::dash(ft::Actor hero) {
    if (dashes_due_ == 0 || ft::abilities(hero).active("Dash")) return;
    dashes_due_ = use(hero, "Dash") ? dashes_due_ - 1 : 0;
}

void Bot::fight(ft::Actor hero) {
    const ft::Actor foe = hero.world().find(foe_);
    if (!foe || ft::abilities(hero).has_tag("State.Hidden")) return;
    const double distance = glm::distance(place_of(hero), place_of(foe));
    if (distance < ft::abilities(hero).attribute("ShockwaveRadius") && use(hero, "Shockwave"))
        return;
    if (dice_.chance(0.15) && use(hero, "Fireball")) return;
    if (dice_.chance(0.3)) use(hero, "Shot");
}

void Bot::look_after_itself(ft::Actor hero) {
    const ft::AbilitySystem system = ft::abilities(hero);
    const bool hurt = system.attribute("Health") < system.attribute("MaxHealth") / 3;
    if (system.has_tag("Debuff") && dice_.chance(0.1)) use(hero, "Cleanse");
    if (hurt && dice_.chance(0.1)) use(hero, "Stealth");
    if (dice_.chance(0.03)) dashes_due_ = 2;
    if (!foe_ && dice_.chance(0.1)) use(hero, "Sprint");
    if (system.active("Sprint") && dice_.chance(0.2)) system.release("Sprint");
    const ft::Actor door = door_near(hero);
    if (door && hero.world().tick() >= door.get<Door>().shuts_at) use(hero, "Open");
}

std::string bot_name(std::uint32_t number) {
    constexpr std::array names{"Amber", "Birch", "Cinder", "Dune",
                               "Ember", "Flint", "Gale",   "Haze"};
    const std::size_t round = number / names.size();
    const std::string name = names[number % names.size()];
    return round == 0 ? name : name + ' ' + std::to_string(round + 1);
}

ft::Actor add_server_bot(ft::World& world, std::uint32_t number, std::uint64_t seed) {
    const ft::Actor hero = enter(world, {bot_name(number)});
    hero.drive(Input{});
    world.spawn("Brain", Brain{Bot(ft::Random(seed + number).next()), hero.id()});
    return hero;
}

void describe_server_bots(ft::Game& game) {
    game.component<Brain>("Brain");
    game.actor<Brain>("Brain", {.server_only = true});
    game.system(ft::Phase::server, think);
}

}  // namespace arena
