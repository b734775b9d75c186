#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "foretick/core/time.hpp"

namespace ft {

using Seconds = std::chrono::duration<double>;

/// What recent acks say about the route: how much gets through, how soon, and how steadily.
/// It keeps them in slices of about 30 ms, so that a span holds as much at any packet rate.
class RouteMeter {
public:
    /// Takes each packet whose fate became known, with no bytes for a lost one.
    void settle(std::size_t delivered_bytes, Time sent_at);

    /// Follows the `settle` calls of one packet's acks. True if that completed a slice and there
    /// is an earlier one. The questions below need that to have happened once.
    bool measure(Seconds round_trip, Time now);

    /// The bytes a second that arrived over about the last `span`.
    [[nodiscard]] double delivery(Seconds span) const;

    /// The shortest round trip in the last `span`, or in the last slice.
    [[nodiscard]] Seconds shortest(Seconds span) const;

    /// How much the round trip varies from slice to slice. A growing queue does not count.
    [[nodiscard]] Seconds jitter() const { return jitter_; }

    /// The usual time between acks. Ends that read once a tick add up to this to a round trip.
    [[nodiscard]] Seconds tick() const { return tick_; }

    [[nodiscard]] Seconds last_slice() const { return ago(0).ended - ago(1).ended; }
    [[nodiscard]] Time newest_sent() const { return open_.newest_sent; }

private:
    struct Slice {
        Time ended;
        Time newest_sent;
        std::uint64_t delivered = 0;  // Since the connection began.
        Seconds shortest = Seconds::max();
    };
    static constexpr std::size_t kept = 16;

    [[nodiscard]] const Slice& ago(std::size_t count) const {
        return slices_[(closed_ - 1 - count) % kept];
    }

    Slice open_;
    Time measured_ = Time::min();  // When the packet of the last sample was sent.
    std::uint64_t closed_ = 0;
    std::uint64_t ticks_ = 0;
    Seconds jitter_{};
    Seconds tick_{};
    std::array<Slice, kept> slices_;
};

}  // namespace ft
