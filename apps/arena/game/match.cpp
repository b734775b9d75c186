#include "arena/game/match.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <glm/geometric.hpp>

#include "arena/game/hero.hpp"
#include "arena/game/level.hpp"

namespace arena {
namespace {

constexpr double pickup_reach = 1;
constexpr std::array pickup_effects{"Heal", "Refresh", "Frenzy"};  // In the order of their kinds.

/// A death would hurt to take back, so no client predicts one.
void judge_deaths(ft::Step& step) {
    for (const ft::Actor hero : step.actors<Hero>()) {
        const ft::AbilitySystem system = ft::abilities(hero);
        if (system.attribute("Health") > 0 || is_out(hero)) continue;
        const ft::Actor killer = step.world().find(hero.get<Hero>().last_attacker);
        system.apply("Death", {.instigator = killer});
        contender_of(hero).edit<Contender>().deaths += 1;
        if (killer && killer != hero) contender_of(killer).edit<Contender>().kills += 1;
    }
}

/// Two clients may both think that they came first, so neither predicts this.
void hand_out_pickups(ft::Step& step) {
    for (const ft::Actor actor : step.actors<Pickup>()) {
        const Pickup& pickup = actor.get<Pickup>();
        if (step.tick() < pickup.ready_at) continue;
        for (const ft::Actor hero : step.actors<Hero>()) {
            const glm::dvec2 position = hero.get<ft::Mover>().position;
            if (glm::distance(position, pickup.position) > pickup_reach || is_out(hero)) continue;
            ft::abilities(hero).apply(pickup_effects.at(static_cast<std::size_t>(pickup.kind)));
            actor.edit<Pickup>().ready_at = step.tick() + ticks_of(hero, "PickupTime");
            break;
        }
    }
}

std::uint32_t free_seat(const ft::World& world) {
    std::set<std::uint32_t> taken;
    for (const ft::Actor other : world.actors<Contender>())
        taken.insert(other.get<Contender>().seat);
    std::uint32_t seat = 0;
    while (taken.contains(seat)) ++seat;
    return seat;
}

}  // namespace

Stage stage_of(const ft::World& world) {
    const ft::Actor match = world.game_state();
    if (!match || !match.get<Match>().ends_at) return Stage::waiting;
    return world.tick() < *match.get<Match>().ends_at ? Stage::playing : Stage::over;
}

ft::Actor contender_of(ft::Actor hero) {
    if (!hero.has<Hero>()) return {};
    const ft::Actor contender = hero.world().find(hero.get<Hero>().contender);
    return contender.has<Contender>() ? contender : ft::Actor{};
}

std::vector<ft::Actor> ranking(const ft::World& world) {
    std::vector<ft::Actor> rows;
    for (const ft::Actor row : world.actors<Contender>()) rows.push_back(row);
    std::ranges::sort(rows, {}, [](ft::Actor row) {
        const Contender& it = row.get<Contender>();
        return std::tuple(-std::int64_t{it.kills}, it.deaths, it.seat);
    });
    return rows;
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
    return text;
}

ft::Result<> open_arena(ft::World& world) { return world.change_level("Arena"); }

ft::Actor enter(ft::World& world, const Introduction& who) {
    const std::uint32_t seat = free_seat(world);
    const std::string name =
        who.name.empty() ? "Player " + std::to_string(seat + 1) : printable(who.name);
    const ft::Actor hero = spawn_hero(world, world.spawn("Contender", Contender{name, seat}));
    if (who.person) ft::abilities(hero).apply("Truce");
    return hero;
}

void start_match(ft::World& world, ft::Duration length) {
    world.game_state().edit<Match>().ends_at = world.tick() + world.ticks(length);
}

void describe_match(ft::Game& game) {
    const ft::MaxBytes name{max_name_bytes};
    game.join_message<Introduction>()
        .field("name", &Introduction::name, name)
        .field("person", &Introduction::person);
    game.component<Match>("Match").field("ends_at", &Match::ends_at);
    game.component<Contender>("Contender")
        .field("name", &Contender::name, name)
        .field("seat", &Contender::seat)
        .field("kills", &Contender::kills)
        .field("deaths", &Contender::deaths);
    game.actor<Match>("Match");
    game.actor<Contender>("Contender");
    game.system(ft::Phase::server, judge_deaths).system(ft::Phase::server, hand_out_pickups);
}

}  // namespace arena
