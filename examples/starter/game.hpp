#pragma once

#include <foretick/foretick.hpp>

struct Input {
    glm::vec2 stick{0};
};

// It runs on the server, on the owning client as that predicts, and there again after a correction.
inline void walk(ft::Actor hero, const Input& input, ft::Step& step) {
    ft::move(hero, {.move = {input.stick, 0}}, step);
}

inline ft::Game describe_game() {
    ft::Game game({.name = "starter", .tick_rate = 60});
    game.input<Input>().field("stick", &Input::stick, ft::unit_range);
    ft::describe_mover(game);
    ft::describe_abilities(game);
    game.actor<ft::Mover, ft::Abilities>("Hero").on_input(walk);
    return game;
}

inline ft::Actor give_hero(ft::World& world, ft::Player player) {
    const ft::Actor hero = world.spawn("Hero");
    ft::abilities(hero).grant("Dash");
    player.control(hero);
    return hero;
}
