#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <glm/vec2.hpp>

#include "foretick/session/game.hpp"
#include "plan.hpp"

// The half of the game that tests prediction and abilities.

namespace soak {

struct Input {
    glm::vec2 move{0};
    std::uint16_t mark = 0;  ///< The number of a press, or else which tick the input is for.
};

/// Never zero, which is the neutral input's.
inline std::uint16_t mark_for(ft::Tick tick) {
    return static_cast<std::uint16_t>(tick.number % 32768 + 1);
}

/// A command. The server rejects it while the hero's gear is locked.
struct Poke {
    enum class Spawn : std::uint8_t { none, rocket, turret };

    std::uint32_t number = 0;  ///< Counts those of all clients.
    Spawn spawn = Spawn::none;
};

/// What an accepted poke leaves: in its hero, as an event, in its spawn and on the game state.
struct Gear {
    std::uint32_t last_poke = 0;
    bool locked = false;
};
struct Bang {
    std::uint32_t poke = 0;
};
struct Shot {
    std::uint32_t poke = 0;
    int travelled = 0;
};
struct Board {
    std::map<std::uint32_t, int> pokes;
};

/// A player's state.
struct Card {
    ft::Tick beat;
};

/// Reliable calls on it, to the client and from it.
struct Letter {
    int client = 0;
    std::uint32_t number = 0;
    std::vector<std::uint8_t> body;
};
struct Reply : Letter {};

void describe_heroes(ft::Game& game, const Plan& plan, Dice dice);

}  // namespace soak
