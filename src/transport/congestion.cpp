#include "transport/congestion.hpp"

#include <algorithm>
#include <cmath>

namespace ft {
namespace {

using namespace std::chrono_literals;

// A queue is the shortest round trip of a moment, less the base, once that is beyond the noise.
// A sender that leaves some of its allowance unused is less likely to be the cause.
constexpr Seconds standing_span = 60ms;
constexpr double jitter_factor = 3;
constexpr Seconds queue_margin = 15ms;
constexpr Seconds idle_queue_margin = 75ms;
constexpr Duration exhaustion_memory = 100ms;
constexpr double harmless_rate = 2 * min_send_rate;

// Doubling. The window lets it overshoot by less than a typical router's queue of 100 ms, or on a
// long route by a share of the round trip.
constexpr double headroom = 2;
constexpr Seconds growth_span = 220ms;
constexpr Seconds window_slack = 90ms;
constexpr double window_gain = 1.4;
constexpr double window_creep = 0.015;

// Draining, as shares of the capacity.
constexpr Seconds capacity_span = 500ms;
constexpr Seconds drain_time = 250ms;
constexpr double min_drain_share = 0.25;
constexpr double max_drain_share = 0.8;
constexpr double resume_share = 0.92;
constexpr Seconds drained_queue = 5ms;
constexpr Seconds min_progress = 10ms;
constexpr Seconds drain_patience = 400ms;

// After strain the rate grows each second by this share for each second that has passed since.
constexpr double acceleration = 0.04;
constexpr Duration strain_memory = 20s;

// Loss counts when it is above the limit by twice what chance would explain.
constexpr double max_loss = 0.2;
constexpr double loss_margin = 0.8;
constexpr unsigned min_loss_packets = 32;
constexpr Duration min_loss_span = 250ms;

}  // namespace

double Congestion::pace(Seconds elapsed, double credit) const {
    if (!window_ || !exhausted() || rate_ <= initial_send_rate) return rate_;
    const double room = *window_ - static_cast<double>(in_flight_) - std::max(credit, 0.0);
    return std::clamp(room / elapsed.count(), initial_send_rate, rate_);
}

void Congestion::settle(std::size_t size, Time sent_at, bool delivered) {
    in_flight_ -= size + packet_overhead;
    meter_.settle(delivered ? size + packet_overhead : 0, sent_at);
    if (sent_at < changed_at_) return;
    ++loss_.packets;
    if (!delivered) ++loss_.lost;
}

void Congestion::measure(Seconds round_trip, Time now) {
    base_ = std::min(base_, round_trip);
    if (!meter_.measure(round_trip, now)) return;
    const Seconds standing = meter_.shortest(standing_span + jitter_factor * meter_.jitter());

    if (!drain_ && queue_builds(standing)) {
        drain_ = Drain{.rate_before = rate_, .strained_before = strained_at_};
        back_off(rate_, now);
    }
    if (drain_) {
        drain(*drain_, standing, now);
    } else if (loss_is_heavy(now)) {
        const double fits = resume_share * meter_.delivery(capacity_span);
        back_off(std::min(rate_, std::max({fits, rate_ / 2, min_lossy_send_rate})), now);
    } else {
        grow(standing, now);
    }
    rate_ = std::clamp(rate_, min_send_rate, max_send_rate);
}

Seconds Congestion::noise() const { return meter_.tick() + jitter_factor * meter_.jitter(); }

bool Congestion::exhausted() const {
    return exhausted_at_ + exhaustion_memory >= meter_.newest_sent();
}

bool Congestion::queue_builds(Seconds standing) const {
    const Seconds margin = exhausted() ? queue_margin : idle_queue_margin;
    if (standing - base_ <= margin + noise() || meter_.newest_sent() <= changed_at_) return false;
    // A trickle whose acks are late is waiting behind the other direction's traffic.
    return exhausted() || meter_.delivery(capacity_span) > harmless_rate;
}

bool Congestion::loss_is_heavy(Time now) {
    if (loss_.packets < min_loss_packets || now < loss_.since + min_loss_span) return false;
    const double excess = loss_.lost - max_loss * loss_.packets;
    if (excess <= 0) loss_ = {.since = now};
    return excess > 0 && excess > loss_margin * std::sqrt(loss_.packets);
}

void Congestion::grow(Seconds standing, Time now) {
    const double delivery = meter_.delivery(growth_span);
    double target = headroom * delivery;
    best_delivery_ = std::max(best_delivery_, delivery);
    if (strained_at_ && now - *strained_at_ < strain_memory) {
        const double per_second = acceleration * to_seconds(now - *strained_at_);
        target = std::min(target, rate_ * (1 + per_second * meter_.last_slice().count()));
    } else {
        // The window must not settle on a rate by itself: it widens until the route shows strain.
        const bool widens = window_ && exhausted();
        unloaded_ = widens ? unloaded_ + window_creep * meter_.last_slice() : standing;
        const Seconds span = std::max(unloaded_ * window_gain, unloaded_ + window_slack);
        window_ = best_delivery_ * span.count();
    }
    rate_ = std::max(rate_, target);
}

void Congestion::drain(Drain& state, Seconds standing, Time now) {
    const bool in_effect = meter_.newest_sent() > changed_at_;
    if (!in_effect) {
        // These packets met a busy link, so the rate at which they got through is its capacity.
        state.capacity = std::max(meter_.delivery(capacity_span), min_send_rate);
        state.peak = standing;
        const double share = 1 - (standing - base_) / drain_time;
        rate_ = state.capacity * std::clamp(share, min_drain_share, max_drain_share);
    }
    if (!in_effect || standing < state.lowest - min_progress) {
        state.lowest = standing;
        state.lowest_at = now;
    }

    // Acks show the queue of a round trip ago. If it was draining then, it has drained further.
    const bool moved = std::chrono::abs(standing - state.peak) > noise() + min_progress;
    Seconds queue = meter_.shortest({}) - base_;
    if (moved && standing < state.peak)
        queue -= (1 - rate_ / state.capacity) * Seconds(now - meter_.newest_sent());
    const bool stuck = now - state.lowest_at > drain_patience + 2 * noise();
    if (queue < drained_queue || stuck) resume(state, stuck && !moved, now);

    // What sending less cannot remove is not our queue, but a longer route.
    if (stuck) base_ = standing;
}

void Congestion::resume(const Drain& state, bool false_alarm, Time now) {
    // The coarser the ticks, the later the next queue shows, so the more room it leaves.
    const double share = resume_share - meter_.tick() / 1s;
    back_off(false_alarm ? state.rate_before : share * state.capacity, now);
    if (false_alarm) strained_at_ = state.strained_before;
    drain_.reset();
}

void Congestion::back_off(double rate, Time now) {
    rate_ = rate;
    strained_at_ = now;
    changed_at_ = now;
    loss_ = {.since = now};
    window_.reset();
    best_delivery_ = 0;
}

}  // namespace ft
