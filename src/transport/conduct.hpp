#pragma once

#include <cstdint>
#include <optional>

#include "foretick/transport/status.hpp"
#include "transport/connection.hpp"
#include "transport/silence.hpp"

namespace ft::transport {

struct PacketRate {
    int burst;
    int per_second;
};

/// What a client allows itself for messages and acks, besides a payload on each tick.
inline constexpr PacketRate client_message_rate{.burst = 256, .per_second = 200};

/// Over twice what a client sends, since a link may repeat all of it.
constexpr PacketRate flood_rate(int tick_rate) { return {4096, 1000 + 2 * tick_rate}; }

/// How long a client that can be heard may keep a server waiting. It spans an outage in each
/// direction, and then many tries on a slow link.
[[nodiscard]] Duration patience(Duration timeout);

/// Counts packets against a rate. A long pause earns more than the burst for one moment, since all
/// that was held back during it arrives at once.
class Allowance {
public:
    Allowance(PacketRate rate, Time now) : rate_(rate), left_(rate.burst), earned_at_(now) {}

    /// False if none is left.
    [[nodiscard]] bool take(Time now);
    [[nodiscard]] PacketRate rate() const { return rate_; }

private:
    PacketRate rate_;
    double left_;
    Time earned_at_;
};

/// A server's watch over one client, for what is well formed but can only do harm. Each function
/// gives the reason to end the connection, if there is one.
class Conduct {
public:
    Conduct(Duration timeout, int tick_rate, Time now);

    std::optional<Disconnect> count_datagram(Time now);
    std::optional<Disconnect> review(const Connection& connection, Time now);

private:
    Allowance datagrams_;
    Silence acks_;
    Sequence acks_owed_ = 0;  // All packets before this must be answered before `acks_` runs out.
    Silence fragments_;
    std::optional<std::uint64_t> fragment_owed_;
};

}  // namespace ft::transport
