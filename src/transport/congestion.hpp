#pragma once

#include <cstddef>
#include <optional>

#include "foretick/core/time.hpp"
#include "transport/route_meter.hpp"

namespace ft {

/// What IPv4, UDP and netcode add to a packet.
inline constexpr std::size_t packet_overhead = 48;

/// Rates are in bytes a second, with the overhead of each packet.
inline constexpr double initial_send_rate = 120'000;
inline constexpr double max_send_rate = 4'000'000;
inline constexpr double min_send_rate = 4'000;

/// Loss alone never takes the rate below this.
inline constexpr double min_lossy_send_rate = 16'000;

/// Finds the rate that the route can carry, from the fates and round trips of packets.
///
/// While the route shows no strain the rate is twice what gets through. When a queue builds up,
/// it drains the queue, resumes just under the capacity that it measured, and grows from there,
/// slowly at first.
class Congestion {
public:
    [[nodiscard]] double rate() const { return rate_; }

    /// The rate to earn credit at over the last `elapsed`, on top of `credit` unspent bytes. While
    /// `rate` doubles, this holds a greedy sender back if acks do not keep up.
    [[nodiscard]] double pace(Seconds elapsed, double credit) const;

    /// The sender has used all that it was allowed.
    void note_exhausted(Time now) { exhausted_at_ = now; }

    void send(std::size_t size) { in_flight_ += size + packet_overhead; }
    void settle(std::size_t size, Time sent_at, bool delivered);

    /// Follows the `settle` calls of one packet's acks.
    void measure(Seconds round_trip, Time now);

private:
    struct Drain {
        double capacity = 0;
        Seconds peak{};    // The round trip when the lower rate took effect.
        Seconds lowest{};  // And the least since.
        Time lowest_at{};

        // How things stood before, in case it is a false alarm.
        double rate_before = 0;
        std::optional<Time> strained_before;
    };

    struct LossCount {
        Time since = Time::min();
        unsigned packets = 0;
        unsigned lost = 0;
    };

    [[nodiscard]] Seconds noise() const;
    [[nodiscard]] bool exhausted() const;
    [[nodiscard]] bool queue_builds(Seconds standing) const;
    bool loss_is_heavy(Time now);
    void grow(Seconds standing, Time now);
    void drain(Drain& state, Seconds standing, Time now);
    void resume(const Drain& state, bool false_alarm, Time now);
    void back_off(double rate, Time now);

    double rate_ = initial_send_rate;
    std::size_t in_flight_ = 0;
    std::optional<double> window_;  // The most bytes in flight, while the rate doubles.
    Seconds unloaded_{};            // The round trip that the window is sized for.
    double best_delivery_ = 0;      // Since the last strain.

    Seconds base_ = Seconds::max();  // The round trip with no queue.
    std::optional<Time> strained_at_;
    Time changed_at_ = Time::min();  // Packets sent before this say nothing about the new rate.
    Time exhausted_at_ = Time::min();
    LossCount loss_;
    std::optional<Drain> drain_;
    RouteMeter meter_;
};

}  // namespace ft
