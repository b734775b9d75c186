#include "transport/congestion.hpp"

#include <algorithm>

#include "transport/pacer.hpp"

namespace ft {
namespace {

constexpr double initial_rate = 96'000;
constexpr double min_rate = 16'000;
constexpr double max_rate = 4'000'000;
constexpr double max_loss = 0.2;
constexpr unsigned enough_packets = 32;
constexpr Duration min_round = std::chrono::milliseconds(200);
constexpr Duration max_queue = std::chrono::milliseconds(100);

}  // namespace

Congestion::Congestion(Time now)
    : rate_(initial_rate), round_{.began = now}, newest_sent_(now), changed_at_(now) {}

void Congestion::settle(std::size_t size, Time sent_at, bool delivered) {
    newest_sent_ = sent_at;
    ++round_.packets;
    if (delivered)
        round_.delivered += static_cast<double>(size + packet_overhead);
    else
        ++round_.lost;
}

void Congestion::measure(Duration round_trip, Time now) {
    base_ = std::min(base_, round_trip);
    round_.shortest = std::min(round_.shortest, round_trip);
    if (now - round_.began < min_round || newest_sent_ < changed_at_) return;
    const double delivery = round_.delivered / to_seconds(now - round_.began);
    const bool lossy = round_.packets >= enough_packets && round_.lost > max_loss * round_.packets;
    if (lossy || round_.shortest - base_ > max_queue)
        rate_ = std::min(rate_, delivery * (1 - max_loss));
    else
        rate_ = std::max(rate_, 2 * delivery);
    rate_ = std::clamp(rate_, min_rate, max_rate);
    changed_at_ = now;
    round_ = {.began = now};
}

}  // namespace ft
