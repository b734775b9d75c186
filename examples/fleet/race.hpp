#pragma once

// A foot race, for the server here and the client in ../fleet-client.

#include <foretick/foretick.hpp>

struct Input {
    bool running = false;
};

struct Runner {
    float metres = 0;
};

inline ft::Game race() {
    ft::Game game({.name = "race", .tick_rate = 60});
    game.input<Input>().field("running", &Input::running);
    game.component<Runner>("Runner").field("metres", &Runner::metres);
    game.actor<Runner>("Runner").on_input([](ft::Actor runner, const Input& input, ft::Step& step) {
        if (input.running) runner.edit<Runner>().metres += 8 * step.seconds();
    });
    return game;
}
