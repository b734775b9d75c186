#pragma once

#include <cstdint>
#include <string>

#include "arena/game/hero.hpp"

namespace arena {

/// Plays a hero as a person would, with inputs and activations. It roams, takes pickups, and fights
/// the nearest hero that it can see. It runs on a client or on the server.
class Bot {
public:
    explicit Bot(std::uint64_t seed) : dice_(seed) {}

    /// For `Client::sample`: plays one tick.
    Input operator()(ft::Actor hero);

private:
    void look_around(ft::Actor hero);
    void choose_goal(ft::Actor hero);
    void turn_towards(glm::dvec2 way);
    void dash(ft::Actor hero);
    void fight(ft::Actor hero);
    void look_after_itself(ft::Actor hero);

    ft::Random dice_;
    ft::ActorId foe_;
    glm::dvec2 goal_{0};
    ft::Tick goal_until_;
    ft::Tick next_thought_;
    double aim_ = 0;
    double aim_error_ = 0;
    int dashes_due_ = 2;
};

/// A different one for each of the first 64.
std::string bot_name(std::uint32_t number);

/// On the server: enters a hero that a bot plays there, with no connection.
ft::Actor add_server_bot(ft::World& world, std::uint32_t number, std::uint64_t seed);

void describe_server_bots(ft::Game& game);

}  // namespace arena
