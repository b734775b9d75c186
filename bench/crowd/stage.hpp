#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "../clock.hpp"
#include "crowd.hpp"
#include "tape.hpp"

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

/// How a server shares out its work, and the clock that goes with that.
struct Threading {
    ft::ParallelFor parallel_for;
    std::function<double()> clock = cpu_ms;
};

/// In milliseconds.
struct TickTime {
    double cpu = 0;
    double wall = 0;
};

/// The simulation, and the server that replicates it. Given the same arrivals, it sends the same.
/// It admits all clients on one tick, and the c-th by address watches from the c-th moving actor.
class Stage {
public:
    static ft::Result<std::unique_ptr<Stage>> create(const Workload& workload,
                                                     std::unique_ptr<TapeLink> link,
                                                     const Threading& threading = {});
    Stage(const Workload& workload, ft::Server server, TapeLink& link, const Threading& threading);

    TickTime tick(bool simulate);

    [[nodiscard]] const Simulation& simulation() const { return simulation_; }
    [[nodiscard]] const ft::Server& server() const { return server_; }
    [[nodiscard]] bool seated() const { return seated_; }
    [[nodiscard]] ft::ActorId id_of(std::size_t person) const { return actors_[person].id(); }
    [[nodiscard]] std::uint64_t digest() const { return link_->digest(); }

private:
    void populate();
    ft::Actor spawn(std::size_t index);
    void seat(ft::Player player);
    void write_changes();
    void churn();

    const Workload& workload_;
    std::function<double()> clock_;
    Simulation simulation_;
    ft::Server server_;
    TapeLink* link_;
    std::vector<ft::Actor> actors_;
    std::vector<ft::Actor> movers_;
    std::vector<ft::JoinRequest> requests_;
    bool seated_ = false;
    std::size_t churn_owed_ = 0;  // In 30ths of an actor.
    ft::Random random_;
};
