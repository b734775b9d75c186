#pragma once

#include <cstdint>

#include <foretick/foretick.hpp>

#include "simulation.hpp"

struct Workload {
    Simulation::Shape shape;
    double radius = 0;  ///< Of relevancy. 0 makes everything relevant.
    std::size_t clients = 100;
    std::size_t far_actors = 0;  ///< Further idle ones, out of everybody's range.
    std::size_t churn = 0;       ///< Idle actors that are removed and spawned anew in a second.
    double link_kbit = 0;        ///< Of each client. 0 is unlimited.
    int warm_up_ticks = 90;
    int ticks = 300;
    int timed_runs = 3;
    int threads = 1;
    ft::MotionStream stream = ft::MotionStream::on;
    bool features = false;  ///< Whether the game also describes much that the crowd does not use.
};

/// Times are the server's mean for a tick, in the median run.
struct Figures {
    double cpu_ms = 0;
    double wall_ms = 0;
    double cpu_ms_beside_clients = 0;  ///< With all the clients in its process and its caches.
    double join_ms = 0;                ///< The longest tick after all clients have joined at once.
    double critical_ms = 0;            ///< With threads: the serial part and the busiest of them.
    double threaded_wall_ms = 0;       ///< With oneTBB's threads.
    double bytes_per_update = 0;
    double updates_per_client_tick = 0;
    double kb_per_client = 0;
    std::int64_t checksum = 0;
    bool verified = false;
};

/// Plays the crowd on a server and its clients, in virtual time.
ft::Result<Figures> measure(const Workload& workload);
