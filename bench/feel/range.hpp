#pragma once

#include <cstdint>
#include <deque>

#include "foretick/foretick.hpp"

// A shooting range: a pen with steps, crates and ramps, and a target that strafes beyond it.

inline constexpr int tick_rate = 60;

struct Input {
    double forward = 0;  ///< Along the aim, and to the right of it.
    double right = 0;
    double yaw = 0;
    double pitch = 0;
    bool jump = false;
    bool fire = false;
};

/// Plays one client: it walks, sprints, dashes, jumps and shoots at random times, and its aim never
/// rests.
class Bot {
public:
    Bot(ft::Client& client, std::uint64_t seed);
    Bot(const Bot&) = delete;
    Bot& operator=(const Bot&) = delete;
    ~Bot() = default;

    void hold_fire() { armed_ = false; }
    [[nodiscard]] ft::Client& client() const { return client_; }
    [[nodiscard]] std::uint64_t shots() const { return shots_; }

private:
    Input read(ft::Actor self);
    void decide(ft::Actor self);
    void aim_at_target(ft::Actor self);

    ft::Client& client_;
    ft::Random dice_;
    Input input_;
    ft::Tick decided_after_;
    double turning_ = 0;
    bool armed_ = true;
    std::uint64_t shots_ = 0;
};

/// A server with a target, and bots that are connecting to it.
struct Range {
    Range(const ft::TestBedOptions& options, int players);

    /// Builds the pens, and runs until every bot is steering its player.
    ft::Result<> begin();
    /// Fails if anything has gone wrong that would spoil the figures.
    [[nodiscard]] ft::Result<> check() const;
    /// The shots that the server has counted as hits.
    [[nodiscard]] std::uint64_t hits();

    ft::TestBed bed;
    std::deque<ft::SolidWorld> pens;  ///< One for each machine.
    std::deque<Bot> bots;
};
