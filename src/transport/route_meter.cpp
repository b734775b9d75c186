#include "transport/route_meter.hpp"

#include <algorithm>
#include <utility>

namespace ft {
namespace {

using namespace std::chrono_literals;

constexpr Duration min_slice = 30ms;
constexpr Seconds max_tick = 70ms;

// A larger fall in the round trip is a queue that drains or a new route.
constexpr Seconds max_jitter_step = 80ms;

// Means are over this many samples. The first few of jitter count as though it began at zero.
constexpr std::uint64_t mean_samples = 64;
constexpr std::uint64_t min_jitter_samples = 8;

}  // namespace

void RouteMeter::settle(std::size_t delivered_bytes, Time sent_at) {
    open_.delivered += delivered_bytes;
    open_.newest_sent = sent_at;
}

bool RouteMeter::measure(Seconds round_trip, Time now) {
    // The later packets of a burst waited behind its first, which is no fault of the route.
    if (std::exchange(measured_, open_.newest_sent) == open_.newest_sent) return false;
    if (closed_ > 0 && now > open_.ended) {
        const Seconds interval = std::min<Seconds>(now - open_.ended, max_tick);
        tick_ += (interval - tick_) / static_cast<double>(std::min(++ticks_, mean_samples));
    }
    open_.ended = now;
    open_.shortest = std::min(open_.shortest, round_trip);
    if (closed_ > 0 && now - ago(0).ended < min_slice) return false;

    slices_[closed_++ % kept] = open_;
    open_.shortest = Seconds::max();
    if (closed_ == 1) return false;

    // Jitter falls as often as it rises, so twice the falls are all of it.
    const Seconds fall = std::clamp(ago(1).shortest - ago(0).shortest, Seconds{}, max_jitter_step);
    const std::uint64_t samples = std::clamp(closed_, min_jitter_samples, mean_samples);
    jitter_ += (2 * fall - jitter_) / static_cast<double>(samples);
    return true;
}

double RouteMeter::delivery(Seconds span) const {
    const Slice& last = ago(0);
    const Duration wanted = std::chrono::duration_cast<Duration>(span);
    const auto age = [&](std::size_t count) { return last.ended - ago(count).ended; };
    const auto oldest = static_cast<std::size_t>(std::min<std::uint64_t>(closed_, kept) - 1);
    std::size_t count = 1;
    // It stops short of a silence, which says nothing about the route.
    while (count < oldest && age(count) < wanted && age(count + 1) < 2 * wanted) ++count;

    // Acks that bunch up must not make the route look faster than the packets were sent.
    const Slice& first = ago(count);
    const Duration elapsed = std::max(age(count), last.newest_sent - first.newest_sent);
    return static_cast<double>(last.delivered - first.delivered) / to_seconds(elapsed);
}

Seconds RouteMeter::shortest(Seconds span) const {
    const Time since = ago(0).ended - std::chrono::duration_cast<Duration>(span);
    const auto known = static_cast<std::size_t>(std::min<std::uint64_t>(closed_, kept));
    Seconds least = ago(0).shortest;
    for (std::size_t count = 1; count < known && ago(count).ended > since; ++count)
        least = std::min(least, ago(count).shortest);
    return least;
}

}  // namespace ft
