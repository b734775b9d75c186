#pragma once

#include <foretick/foretick.hpp>

#include "../crowd/simulation.hpp"

struct Stick {
    glm::vec2 move{0};
};

/// Heroes who run and cast among a crowd. `first`, if any, runs before all other systems.
ft::Game battle_game(std::function<void(ft::Step&)> first = {});

/// Gives a server's or a client's world its ground.
[[nodiscard]] std::unique_ptr<ft::SolidWorld> lay_ground(ft::World& world);

/// That of the crowd benchmark's variant B. No battle has a larger square.
inline constexpr Simulation::Shape large_crowd{10'000, 1000, 5, 100};

/// The server's part of the game: a crowd, the players' heroes, and a stun for each of them every
/// few seconds.
class Battle {
public:
    explicit Battle(ft::Server& server, const Simulation::Shape& shape = large_crowd);
    Battle(const Battle&) = delete;
    Battle& operator=(const Battle&) = delete;

    /// What an engine would do by itself, and so is not timed.
    void simulate() {
        if (!paused) crowd_.step();
    }
    /// Writes that into the world.
    void tick();

    bool paused = false;

private:
    ft::World& world_;
    std::unique_ptr<ft::SolidWorld> ground_;
    Simulation::Shape shape_;
    Simulation crowd_;
    std::vector<ft::Actor> people_;
    std::vector<ft::Actor> heroes_;
    ft::Random random_;
};

/// Plays a client's hero: it runs in curves, and tries an ability about once a second.
void play_as_bot(ft::Client& client, std::uint64_t seed);
