#pragma once

#include <chrono>
#include <cstdint>

#include "foretick/session/test_bed.hpp"

/// Half of the round trip in both cases.
inline constexpr ft::Duration one_way = std::chrono::milliseconds(50);

/// A client joins 5,000 actors of 40 bytes, over 2 Mbit/s with 5% loss and a queue of 100 ms.
struct JoinFigures {
    double seconds = 0;         ///< From its first datagram until it shows every actor.
    double dropped = 0;         ///< The share of the server's packets that the queue dropped.
    double nearest_first = 0;   ///< The rank correlation of distance and order of arrival.
    double progress_rises = 0;  ///< How many times `Client::progress` rose, and how many it fell.
    double progress_falls = 0;
};

ft::Result<JoinFigures> measure_join(std::uint64_t seed);

/// A link with a queue of one second carries a quarter of what a moving world wants to send.
struct SqueezeFigures {
    double queue_ms = 0;   ///< The mean wait of the server's packets.
    double link_used = 0;  ///< The share of the bandwidth.
    /// How far the classes' update rates are from the proportion of their priorities, as a share.
    double rate_error = 0;
    double own_updates = 0;  ///< The share of ticks for which the player's own actors were shown.
};

ft::Result<SqueezeFigures> measure_squeeze(std::uint64_t seed);
