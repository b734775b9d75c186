#pragma once

#include <algorithm>

#include "transport/connection_pair.hpp"

namespace ft::test {

/// The packet that a game writes on every tick, whatever the allowance.
inline constexpr std::size_t tick_payload = 20;

inline double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
}

/// Makes the server want `rate` payload bytes a second, and adds what it may not send to `refused`.
inline void play(ConnectionPair& pair, double rate, std::size_t& refused) {
    pair.client.on_tick = [](ConnectionEnd& end) { end.send(tick_payload); };
    pair.server.on_tick = [rate, &refused](ConnectionEnd& end) {
        const auto wanted = static_cast<std::size_t>(rate * to_seconds(end.tick)) - tick_payload;
        end.send(tick_payload);
        refused += wanted - end.fill(wanted);
    };
}

struct Join {
    double seconds;
    double dropped;  ///< The share of packets that the queue dropped.
};

/// Delivers `size` bytes of payload as fast as allowed, and sends again what is lost.
inline Join join(const Faults& faults, std::size_t size, std::uint64_t seed, double tick_rate) {
    ConnectionPair pair(faults, seed, tick_rate);
    std::vector<std::size_t> sizes;  // Of each payload's part of the whole.
    std::size_t unsent = size;
    std::size_t seen = 0;
    pair.client.on_tick = [](ConnectionEnd& end) { end.send(tick_payload); };
    pair.server.on_tick = [&](ConnectionEnd& end) {
        for (; seen < end.fates.size(); ++seen)
            if (!end.fates[seen].delivered) unsent += sizes[seen];
        end.send(tick_payload);
        sizes.push_back(0);
        while (const std::size_t sent = end.fill(std::min(unsent, max_payload_size))) {
            sizes.push_back(sent);
            unsent -= sent;
        }
    };
    std::size_t arrived = 0;
    std::size_t counted = 0;
    const auto complete = [&] {
        const auto& written = pair.server.payloads_written;
        for (; counted < pair.client.payloads_read.size(); ++counted) {
            const Sequence sequence = pair.client.payloads_read[counted].sequence;
            arrived += sizes[std::ranges::lower_bound(written, sequence) - written.begin()];
        }
        return arrived == size;
    };
    pair.run_until(complete, std::chrono::seconds(60));
    const FaultStats& stats = pair.route->outgoing_stats();
    return {to_seconds(pair.now - Time{}), share(stats.overflowed, stats.offered)};
}

struct Saturation {
    double queue_ms;
    double link_used;
};

/// Runs a pair on for `duration`, and measures a link of `bits_per_second` over that time.
inline Saturation measure_link(ConnectionPair& pair, double bits_per_second, Duration duration) {
    const FaultStats before = pair.route->outgoing_stats();
    pair.run(duration);
    const FaultStats& after = pair.route->outgoing_stats();
    const auto packets = static_cast<double>(after.delivered - before.delivered);
    const auto bits = 8 * static_cast<double>(after.bytes_delivered - before.bytes_delivered);
    return {1000 * to_seconds(after.queued - before.queued) / packets,
            bits / (bits_per_second * to_seconds(duration))};
}

/// From the first packet on, the server wants four times what the link carries.
inline Saturation saturate(const Faults& faults, Duration duration, std::uint64_t seed,
                           double tick_rate) {
    ConnectionPair pair(faults, seed, tick_rate);
    std::size_t refused = 0;
    play(pair, 4 * faults.bits_per_second / 8, refused);
    return measure_link(pair, faults.bits_per_second, duration);
}

}  // namespace ft::test
