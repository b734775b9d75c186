#pragma once

#include <string>
#include <vector>

#include "foretick/foretick.hpp"

namespace wire {

/// All that passed between a server and one client.
struct Tape {
    struct Arrival {
        bool from_server;
        std::vector<std::uint8_t> bytes;
    };
    std::vector<Arrival> datagrams;
    /// What the game held or said, as Python's `(tick, actor, name, value)`.
    std::vector<std::string> facts;
    std::vector<std::string> problems;
};

/// A game with every kind of field and message. Its code notes facts on the world's `Tape`.
ft::Game sampler();
/// What the server does on the tick that is `age` after the player has joined.
void direct(ft::World& world, ft::Player player, std::int64_t age);
/// The same for the client.
void act(ft::Client& client, std::int64_t age);
void introduce(ft::Client& client);
inline constexpr std::int64_t match_ticks = 330;

}  // namespace wire
