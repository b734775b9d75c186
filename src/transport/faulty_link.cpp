#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "foretick/core/random.hpp"
#include "foretick/transport/sim_network.hpp"
#include "transport/datagram_queue.hpp"

namespace ft {
namespace {

constexpr Duration max_fault_duration = std::chrono::hours(24);
constexpr double min_bits_per_second = 1;
constexpr std::size_t ipv4_udp_header_size = 28;
constexpr std::size_t ipv6_udp_header_size = 48;

std::size_t wire_size(const Address& peer, Bytes bytes) {
    const bool ipv6 = peer.family == Address::Family::ipv6;
    return bytes.size() + (ipv6 ? ipv6_udp_header_size : ipv4_udp_header_size);
}

tl::unexpected<Error> bad_setting(std::string_view name, std::string_view range, double value) {
    return failure(ErrorCode::bad_argument,
                   fmt::format("the network's {} must be {}, not {}", name, range, value));
}

// One direction. A datagram meets loss, then the queue for bandwidth, then the delay of the route.
class Path {
public:
    Path(const Faults& faults, std::uint64_t seed) : random_(seed) { set_faults(faults); }

    void set_faults(const Faults& faults) {
        if (const Result<> valid = check(faults); !valid) detail::panic(valid.error().message);
        faults_ = faults;
        first_use_.reset();
    }

    void offer(const Address& peer, Bytes bytes, Time now) {
        ++stats_.offered;
        if (blacked_out(now) || draw_loss()) {
            ++stats_.lost;
            return;
        }
        carry(peer, bytes, now);
        if (random_.chance(faults_.duplicates)) carry(peer, bytes, now);
    }

    std::optional<Datagram> take(Time now) {
        const std::optional<Datagram> datagram = held_.pop(now);
        if (!datagram) return std::nullopt;
        ++stats_.delivered;
        stats_.bytes_delivered += wire_size(datagram->from, datagram->bytes);
        return datagram;
    }

    [[nodiscard]] const FaultStats& stats() const { return stats_; }

private:
    bool blacked_out(Time now) {
        if (faults_.blackout == Duration::zero()) return false;
        if (!first_use_) first_use_ = now;
        const Duration phase = (now - *first_use_) % faults_.blackout_every;
        return phase >= faults_.blackout_every - faults_.blackout;
    }

    // Two states, whose odds give the wanted share of losses and the wanted mean run.
    bool draw_loss() {
        if (faults_.loss == 0 || faults_.loss == 1) return faults_.loss == 1;
        const double stay = std::max(faults_.loss, 1 - 1 / faults_.burst);
        const double enter = faults_.loss * (1 - stay) / (1 - faults_.loss);
        losing_ = random_.chance(losing_ ? stay : enter);
        return losing_;
    }

    void carry(const Address& peer, Bytes bytes, Time now) {
        const bool capped = faults_.bits_per_second > 0;
        const Time start = capped ? std::max(now, busy_until_) : now;
        const double bits = 8 * static_cast<double>(wire_size(peer, bytes));
        const Time end = capped ? start + from_seconds(bits / faults_.bits_per_second) : start;
        if (start - now > faults_.queue || !held_.push(draw_arrival(end), peer, bytes)) {
            ++stats_.overflowed;
            return;
        }
        busy_until_ = end;
        stats_.queued += start - now;
    }

    Time draw_arrival(Time departure) {
        const Duration delay = faults_.latency + part_of(faults_.jitter, random_.between(-1, 1));
        last_arrival_ = std::max({last_arrival_, departure, departure + delay});
        if (!random_.chance(faults_.reordering)) return last_arrival_;
        return last_arrival_ + part_of(faults_.reorder_delay, random_.between(0, 1));
    }

    static Duration part_of(Duration whole, double share) {
        return std::chrono::duration_cast<Duration>(whole * share);
    }

    Faults faults_;
    FaultStats stats_;
    Random random_;
    DatagramQueue held_;
    std::optional<Time> first_use_;
    Time busy_until_ = Time::min();
    Time last_arrival_ = Time::min();
    bool losing_ = false;
};

}  // namespace

Result<> check(const Faults& faults) {
    for (const auto& [name, value] : {std::pair{"latency", faults.latency},
                                      {"jitter", faults.jitter},
                                      {"reorder_delay", faults.reorder_delay},
                                      {"queue", faults.queue},
                                      {"blackout", faults.blackout},
                                      {"blackout_every", faults.blackout_every}})
        if (value < Duration::zero() || value > max_fault_duration)
            return bad_setting(name, "from 0 to 86400 seconds", to_seconds(value));
    for (const auto& [name, value] : {std::pair{"loss", faults.loss},
                                      {"duplicates", faults.duplicates},
                                      {"reordering", faults.reordering}})
        if (std::isnan(value) || value < 0 || value > 1)
            return bad_setting(name, "a share from 0 to 1", value);
    if (!std::isfinite(faults.burst) || faults.burst < 1)
        return bad_setting("burst", "1 or more", faults.burst);
    const double rate = faults.bits_per_second;
    if (!std::isfinite(rate) || (rate != 0 && rate < min_bits_per_second))
        return bad_setting("bits_per_second", "0 (unlimited) or at least 1", rate);
    if (faults.blackout > faults.blackout_every)
        return bad_setting("blackout_every", "at least as long as its blackout",
                           to_seconds(faults.blackout_every));
    return {};
}

struct FaultyLink::State {
    std::unique_ptr<Link> inner;
    Path outgoing;
    Path incoming;

    // Returns whether any datagram left.
    bool release(Time now) {
        const std::uint64_t before = outgoing.stats().delivered;
        while (const auto due = outgoing.take(now)) inner->send(due->from, due->bytes, now);
        return outgoing.stats().delivered != before;
    }
};

FaultyLink::FaultyLink(std::unique_ptr<Link> inner, const Faults& each_way, std::uint64_t seed) {
    detail::require(inner != nullptr, "a FaultyLink needs a link to wrap");
    Random seeds(seed);
    state_ = std::make_unique<State>(
        State{std::move(inner), Path(each_way, seeds.next()), Path(each_way, seeds.next())});
}

FaultyLink::~FaultyLink() = default;

void FaultyLink::set_faults(const Faults& outgoing, const Faults& incoming) {
    state_->outgoing.set_faults(outgoing);
    state_->incoming.set_faults(incoming);
}

const FaultStats& FaultyLink::outgoing_stats() const { return state_->outgoing.stats(); }
const FaultStats& FaultyLink::incoming_stats() const { return state_->incoming.stats(); }

void FaultyLink::send(const Address& to, Bytes bytes, Time now) {
    state_->outgoing.offer(to, bytes, now);
    state_->release(now);
}

std::optional<Datagram> FaultyLink::receive(Time now) {
    if (state_->release(now)) state_->inner->flush(now);
    // Bounded, so that a flood on a real socket cannot keep the caller here.
    for (std::size_t pulled = 0; pulled < max_waiting_datagrams; ++pulled) {
        const std::optional<Datagram> datagram = state_->inner->receive(now);
        if (!datagram) break;
        state_->incoming.offer(datagram->from, datagram->bytes, now);
    }
    return state_->incoming.take(now);
}

void FaultyLink::flush(Time now) {
    state_->release(now);
    state_->inner->flush(now);
}

Address FaultyLink::address() const { return state_->inner->address(); }
bool FaultyLink::secure() const { return state_->inner->secure(); }

std::uint64_t FaultyLink::identity(const Address& peer) const {
    return state_->inner->identity(peer);
}

}  // namespace ft
