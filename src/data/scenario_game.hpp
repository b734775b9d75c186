#pragma once

#include "data/scenario_script.hpp"
#include "foretick/session/game.hpp"

// The classes that a scenario adds to a game.

namespace ft::detail::data {

/// Nobody steers in a scenario. The input is there for its sampler, which runs before every tick.
struct NoInput {
    bool unused = false;
};

/// Also one without components for each that a step spawns and the game lacks.
void describe_classes(Game& game, const Script& script);

/// The classes that the script names and the game lacks.
std::vector<Diagnostic> check_classes(const Game& game, const Script& script);

/// With its attributes, tags and abilities, on the server. `player` may be empty.
Actor spawn_part(World& world, const Part& part, Player player);

}  // namespace ft::detail::data
