#pragma once

#include <functional>

#include "world/state.hpp"

namespace ft::detail {

/// The work that higher layers do in a tick's phases.
struct TickHooks {
    std::function<void()> server;
    std::function<void()> commands;
    /// Around each `on_tick` and `on_input`, while side effects are being listed.
    std::function<void()> window_opened;
    std::function<void()> window_closed;
};

/// Runs every phase of `tick` for the actors that this machine simulates.
void run_tick(WorldState& world, Tick tick, Mode mode, const TickHooks& hooks);

/// Runs the functions marked simulated, for the tick at which a client is drawing its proxies.
void run_simulated_tick(WorldState& world, Tick tick);
void run_simulated_tick(ActorRecord& actor, Tick tick);

/// Whether those functions move this proxy on, so that it is not interpolated.
bool carries_on(const ActorRecord& actor);

/// Moves a client that has just joined to the server's tick. Timers keep the time that they had
/// left.
void rebase(WorldState& world, Tick tick);

/// Whether ticks, as the world is running them now, move this actor on.
bool is_simulated(const ActorRecord& actor);

}  // namespace ft::detail
