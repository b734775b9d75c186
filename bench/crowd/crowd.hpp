#pragma once

#include <cstdint>

#include <foretick/foretick.hpp>

#include "simulation.hpp"

struct Workload {
    Simulation::Shape shape;
    double radius = 0;  ///< Of relevancy. 0 makes everything relevant.
    std::size_t clients = 100;
    int warm_up_ticks = 90;
    int ticks = 300;
    int timed_runs = 3;
    ft::MotionStream stream = ft::MotionStream::on;
    bool features = false;  ///< Whether the game also describes much that the crowd does not use.
};

struct Figures {
    double cpu_ms = 0;                 ///< The server's mean for a tick, in the median run.
    double cpu_ms_beside_clients = 0;  ///< With all the clients in its process and its caches.
    double bytes_per_update = 0;
    double updates_per_client_tick = 0;
    double kb_per_client = 0;
    std::int64_t checksum = 0;
    bool verified = false;
};

/// Plays the crowd on a server and its clients, in virtual time.
ft::Result<Figures> measure(const Workload& workload);
