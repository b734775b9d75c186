#pragma once

#include <cstddef>
#include <optional>

#include "foretick/core/time.hpp"

namespace ft {

/// Finds the rate that the route can carry, from the fates and round trips of packets.
class Congestion {
public:
    explicit Congestion(Time now);

    /// In bytes a second, with the overhead of each packet.
    [[nodiscard]] double rate() const { return rate_; }

    void settle(std::size_t size, Time sent_at, bool delivered);

    /// Follows the `settle` calls of one packet's acks.
    void measure(Duration round_trip, Time now);

private:
    struct Round {
        Time began;
        double delivered = 0;
        unsigned packets = 0;
        unsigned lost = 0;
        Duration shortest = Duration::max();
    };

    double rate_;
    Round round_;
    Duration base_ = Duration::max();
    Time newest_sent_;
    Time changed_at_;
};

}  // namespace ft
