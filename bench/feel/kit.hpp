#pragma once

#include <cstdint>

#include "foretick/abilities/describe.hpp"

// The players' abilities: a sprint, a dash, two slows, and a blaster with a cooldown of 0.5 s.

struct Blasts {
    std::uint64_t fired = 0;  ///< On the server.
};

void describe_kit(ft::Game& game);
void hand_out_kit(ft::Actor player);

/// Gives the player 20 attributes that differ from their first values, 10 effects and 3 running
/// abilities, on top of what its kit does.
void make_hero(ft::Actor player);
