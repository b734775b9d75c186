#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "foretick/session/server.hpp"

namespace ft::fleet {

/// Counts of times, by the first bound that is not below each.
struct Histogram {
    using Bounds = std::array<double, 10>;  ///< In seconds.

    Bounds bounds;
    std::array<std::uint64_t, Bounds().size() + 1> counts{};
    double sum = 0;

    /// Adds `count` times that together took `total`.
    void add(Duration total, std::int64_t count = 1);
};

/// All that is served as metrics. Copying it allocates nothing.
struct Figures {
    static constexpr auto reasons = static_cast<std::size_t>(DisconnectReason::protocol_error) + 1;
    using ByReason = std::array<std::uint64_t, reasons>;

    std::uint64_t players = 0;
    std::uint64_t max_players = 0;
    bool allocated = false;
    bool draining = false;
    bool agones_reachable = false;
    std::uint64_t joins = 0;
    ByReason leaves{};
    ByReason refusals{};
    DropStats drops;
    PlayerStats traffic;  ///< Summed over every connection so far.
    Histogram ticks{{0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1}};
    Histogram round_trips{{0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5}};

    /// Adds what one connection has done between two readings.
    void add_traffic(const PlayerStats& before, const PlayerStats& now);

    /// In Prometheus's text format.
    [[nodiscard]] std::string to_text() const;
};

inline constexpr const char* metrics_content_type = "text/plain; version=0.0.4; charset=utf-8";

}  // namespace ft::fleet
