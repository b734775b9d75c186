#pragma once

#include <vector>

#include "crowd.hpp"
#include "tape.hpp"

inline constexpr int tick_rate = 30;
inline constexpr double position_step = 0.01;

struct Body {
    glm::dvec2 position{0};
    double height = 0;
    double yaw = 0;
};

struct Status {
    std::uint8_t health = 100;
    std::uint8_t team = 0;
};

ft::Game crowd_game(const Workload& workload);

/// The simulation, and the server that replicates it. Given the same arrivals, it sends the same.
class Stage {
public:
    static ft::Result<Stage> create(const Workload& workload, std::unique_ptr<TapeLink> link);

    /// Runs one tick, and returns the server's CPU time in milliseconds.
    double tick(bool simulate);

    /// Has the c-th player watch from the c-th moving actor.
    void seat_players(const std::vector<ft::PlayerId>& players);

    [[nodiscard]] const Simulation& simulation() const { return simulation_; }
    [[nodiscard]] const ft::Server& server() const { return server_; }
    [[nodiscard]] ft::ActorId id_of(std::size_t person) const { return actors_[person].id(); }
    [[nodiscard]] std::uint64_t digest() const { return link_->digest(); }

private:
    Stage(const Workload& workload, ft::Server server, TapeLink& link);
    void write_changes();

    std::size_t moving_every_;
    Simulation simulation_;
    ft::Server server_;
    TapeLink* link_;
    std::vector<ft::Actor> actors_;
};
