#include "session/history_keeper.hpp"

#include <algorithm>

namespace ft::detail {

void Traffic::catch_up(const Carried& carried) {
    const Carried before = std::exchange(seen_, carried);
    costs.add({CostKind::transport}, (carried.headers - before.headers) * 8, 0);
    costs.add({CostKind::pieces}, (carried.messages - before.messages) * 8, 0);
    unclaimed_ += carried.messages - before.messages;
    while (!claims_.empty() && unclaimed_ > 0) {
        Claim& claim = claims_.front();
        const std::uint64_t bytes = std::min(claim.bytes, unclaimed_);
        unclaimed_ -= bytes;
        claim.bytes -= bytes;
        costs.assemble(bytes * 8);
        costs.add(claim.key, bytes * 8, claim.bytes == 0 ? 1 : 0);
        if (claim.bytes == 0) claims_.pop();
    }
}

std::optional<Duration> ReadingClock::advance(Time now) {
    if (!last_) last_ = now;
    if (now - *last_ < reading_interval) return std::nullopt;
    return now - *std::exchange(last_, now);
}

double rate_between(std::uint64_t before, std::uint64_t now, Duration time) {
    return static_cast<double>(now - before) / to_seconds(time);
}

Reading reading_between(const ConnectionStats& before, const ConnectionStats& now, Duration time) {
    return {.round_trip = now.round_trip,
            .jitter = now.jitter,
            .loss = now.loss,
            .bytes_sent = rate_between(before.bytes_sent, now.bytes_sent, time),
            .bytes_received = rate_between(before.bytes_received, now.bytes_received, time)};
}

HistoryKeeper::HistoryKeeper(const WorldState& world, Downlink downlink)
    : world_(world),
      downlink_(*world.catalog, std::move(downlink), KeyMap().words().size(), down_.costs),
      uplink_(*world.catalog, up_.costs) {}

void HistoryKeeper::skip(const Connection& connection) {
    sent().skip(connection.carried_out());
    received().skip(connection.carried_in());
}

void HistoryKeeper::catch_up(const Connection& connection) {
    sent().catch_up(connection.carried_out());
    received().catch_up(connection.carried_in());
    // What these still lack came before the history began.
    received().drop_claims();
}

Reading HistoryKeeper::add(Reading reading, Time now, Duration time) {
    reading.time = now;
    reading.tick = world_.tick;
    readings_.add(reading);
    period_ += time;
    if (period_ >= std::chrono::seconds(1)) {
        down_.costs.end_period(period_);
        up_.costs.end_period(std::exchange(period_, {}));
    }
    return reading;
}

History HistoryKeeper::copy() {
    History history = empty_history(world_);
    history.readings = readings_.list();
    history.keys = keys_.lives().list();
    history.sent = sent().costs.list();
    history.received = received().costs.list();
    return history;
}

History empty_history(const WorldState& world) {
    return {.tick = world.tick,
            .tick_rate = world.catalog->options().tick_rate,
            .of_server = world.side == Side::server};
}

}  // namespace ft::detail
