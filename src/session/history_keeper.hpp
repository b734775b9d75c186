#pragma once

#include <optional>

#include "foretick/session/history.hpp"
#include "prediction/key_log.hpp"
#include "prediction/uplink_meter.hpp"
#include "replication/downlink_meter.hpp"
#include "transport/connection.hpp"

namespace ft::detail {

/// One direction of a connection. A message is queued long before its last byte has gone, and is
/// read after its first has come, so bytes count as pieces until a message claims them.
class Traffic {
public:
    void claim(const CostKey& key, std::size_t bytes) { claims_.push({key, bytes}); }
    /// Counts what the transport has carried around the payloads since the last call.
    void catch_up(const Carried& carried);
    /// The same, uncounted.
    void skip(const Carried& carried) { seen_ = carried; }
    void drop_claims() { claims_.clear(); }

    CostTable costs;

private:
    struct Claim {
        CostKey key;
        std::uint64_t bytes = 0;
    };

    Ring<Claim> claims_;
    Carried seen_;
    std::uint64_t unclaimed_ = 0;
};

/// Says when readings are due.
class ReadingClock {
public:
    /// The time since the last reading, if the next is due.
    std::optional<Duration> advance(Time now);

private:
    std::optional<Time> last_;
};

/// What `Reading` takes from the transport.
Reading reading_between(const ConnectionStats& before, const ConnectionStats& now, Duration time);
double rate_between(std::uint64_t before, std::uint64_t now, Duration time);

/// The history of one end of one connection. It exists only while one is kept.
class HistoryKeeper {
public:
    HistoryKeeper(const WorldState& world, Downlink downlink);
    HistoryKeeper(const HistoryKeeper&) = delete;
    HistoryKeeper& operator=(const HistoryKeeper&) = delete;
    ~HistoryKeeper() = default;

    void count_downlink(Bytes payload) { downlink_.count(payload); }
    void count_uplink(Bytes payload) { uplink_.count(payload); }
    void count_downlink_message(Bytes bytes) {
        down_.claim(downlink_.purpose(bytes), bytes.size());
    }
    void count_uplink_message(Bytes bytes) { up_.claim(uplink_.purpose(bytes), bytes.size()); }

    /// Leaves out all that the connection has carried so far.
    void skip(const Connection& connection);
    void catch_up(const Connection& connection);

    /// Stamps it, and takes it as the end of that much time.
    Reading add(Reading reading, Time now, Duration time);

    [[nodiscard]] KeyLog& keys() { return keys_; }
    [[nodiscard]] Traffic& sent() { return world_.side == Side::server ? down_ : up_; }
    [[nodiscard]] Traffic& received() { return world_.side == Side::server ? up_ : down_; }
    [[nodiscard]] History copy();

private:
    const WorldState& world_;
    Traffic down_;
    Traffic up_;
    DownlinkMeter downlink_;
    UplinkMeter uplink_;
    KeyLog keys_{max_history_entries};
    Newest<Reading> readings_{max_history_readings};
    Duration period_{};  // Of the costs' rates, so far.
};

/// One in which nothing has happened.
History empty_history(const WorldState& world);

}  // namespace ft::detail
