// Heroes, a cave, and a troll that is too much for bare hands.

#pragma once

#include <chrono>

#include "inventory.hpp"

struct Input {
    glm::vec2 stick{0};
};

struct Quest {
    bool done = false;
};

inline void walk(ft::Actor hero, const Input& input, ft::Step& step) {
    hero.edit<Place>().position += input.stick * 4.0F * step.seconds();
}

inline void guard_the_cave(ft::Actor troll, ft::Step& step) {
    if (ft::abilities(troll).attribute("Health") <= 0) {
        step.world().spawn("Loot", troll.get<Place>(), Loot{Item::potion});
        step.world().game_state().edit<Quest>().done = true;
        troll.destroy();
        return;
    }
    for (const ft::Actor hero : step.actors<Bag>()) {
        if (within_reach<Bag>(troll, hero))
            ft::abilities(hero).apply("Wound", {.instigator = troll});
    }
}

inline ft::Rules quest_rules() {
    using namespace std::chrono_literals;
    ft::Rules rules;
    rules.attributes = {{.name = "Health", .base = 100, .min = 0, .max = 100},
                        {.name = "Strength", .base = 5}};
    rules.effects = {
        {.name = "Wound",
         .modifiers = {{"Health", ft::Op::add, ft::from_attribute("Strength") * -1}}},
        {.name = "Potion", .modifiers = {{"Health", ft::Op::add, 50}}},
        {.name = "Sword", .duration = ft::forever, .modifiers = {{"Strength", ft::Op::add, 20}}},
    };
    ft::AbilityRule strike{.name = "Strike", .cooldown = 1s};
    strike.targeting.range = reach;
    strike.steps = {{.kind = ft::StepRule::Kind::apply, .name = "Wound", .to_target = true}};
    rules.abilities = {strike};
    return rules;
}

inline ft::Game describe_quest() {
    ft::Game game({.name = "rpg", .tick_rate = 30, .game_state = "Quest"});
    describe_inventory(game);
    ft::describe_abilities(game).rules(quest_rules());
    game.input<Input>().field("stick", &Input::stick, ft::unit_range);
    game.component<Quest>("Quest").field("done", &Quest::done);
    game.actor<Quest>("Quest");
    game.actor<Place, Bag, ft::Abilities>("Hero")
        .on_input(walk)
        .on_command(take)
        .on_command(use)
        .on_call(give);
    game.actor<Place, ft::Abilities>("Troll").on_tick(guard_the_cave,
                                                      {.interval = std::chrono::seconds(1)});
    game.level("Cave")
        .place("sword", "Loot", ft::Placement::destructible, Place{{1, 0}}, Loot{Item::sword})
        .place("troll", "Troll", ft::Placement::destructible, Place{{10, 0}});
    return game;
}

inline void give_hero(ft::World& world, ft::Player player) {
    const ft::Actor hero = world.spawn("Hero");
    ft::abilities(hero).grant("Strike");
    player.control(hero);
}
