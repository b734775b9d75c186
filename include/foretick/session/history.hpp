#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foretick/prediction/correction.hpp"
#include "foretick/prediction/key_life.hpp"
#include "foretick/replication/cost.hpp"

namespace ft {

/// A history keeps this many of the newest readings, and of the newest keys and rollbacks.
inline constexpr std::size_t max_history_readings = 300;
inline constexpr std::size_t max_history_entries = 256;
inline constexpr Duration reading_interval = std::chrono::milliseconds(100);

/// `ClientStats` or `PlayerStats` at one moment, with rates since the reading before. For a whole
/// server, the rates are sums and the rest are means over its connected players.
struct Reading {
    Time time;
    Tick tick;
    Duration round_trip{};
    Duration jitter{};
    /// A client's is `ClientStats::lead`. A server's is how long inputs waited for their ticks.
    Duration lead{};
    double loss = 0;
    double bytes_sent = 0;  ///< A second, like all that follow.
    double bytes_received = 0;
    double corrections = 0;     ///< On a client.
    double inputs_missing = 0;  ///< On the server.
};

/// A client restored the server's state of `from`, and ran the ticks up to `to` again.
struct Rollback {
    Tick from;
    Tick to;
    /// Nothing if the prediction was right, but its group had gained or lost actors or fields.
    std::optional<Correction> correction;
    std::string cause;  ///< One line for a person.
};

/// What has happened since `keep_history`. It is a copy, which later updates leave alone.
struct History {
    Tick tick;  ///< When it was taken.
    int tick_rate = 0;
    bool of_server = false;

    // Oldest first.
    std::vector<Reading> readings;
    std::vector<KeyLife> keys;
    std::vector<Rollback> rollbacks;  ///< On a client.

    /// Costliest first. Their bits add up to the bytes that `ConnectionStats` has counted.
    std::vector<Cost> sent;
    std::vector<Cost> received;
};

}  // namespace ft
