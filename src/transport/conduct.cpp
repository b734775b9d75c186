#include "transport/conduct.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ft::transport {

Duration patience(Duration timeout) {
    constexpr Duration margin = std::chrono::seconds(30);
    // A token's timeout may be decades, or for ever.
    return timeout < Duration::max() / 4 ? 2 * timeout + margin : Duration::max();
}

bool Allowance::take(Time now) {
    if (now > earned_at_) {
        const double earned = to_seconds(now - std::exchange(earned_at_, now)) * rate_.per_second;
        left_ = std::max(std::min<double>(left_ + earned, rate_.burst), earned);
    }
    if (left_ < 1) return false;
    --left_;
    return true;
}

Conduct::Conduct(Duration timeout, int tick_rate, Time now)
    : datagrams_(flood_rate(tick_rate), now),
      acks_(patience(timeout), now),
      fragments_(patience(timeout), now) {}

std::optional<Disconnect> Conduct::count_datagram(Time now) {
    if (datagrams_.take(now)) return std::nullopt;
    return Disconnect{
        DisconnectReason::protocol_error,
        fmt::format("a flood of over {} packets a second", datagrams_.rate().per_second)};
}

// An outage in one direction looks the same as either, so they are timeouts and it may come back.
std::optional<Disconnect> Conduct::review(const Connection& connection, Time now) {
    if (connection.settled() >= acks_owed_) {
        acks_owed_ = connection.awaited();
        acks_.broken(now);
    }
    if (acks_.too_long(now))
        return Disconnect{DisconnectReason::timed_out, "packets were left unacknowledged"};

    const std::optional<std::uint64_t> missing = connection.missing_fragment();
    if (std::exchange(fragment_owed_, missing) != missing || !missing) fragments_.broken(now);
    if (fragments_.too_long(now))
        return Disconnect{DisconnectReason::timed_out, "a message was left unfinished"};
    return std::nullopt;
}

}  // namespace ft::transport
