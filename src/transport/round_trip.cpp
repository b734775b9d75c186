#include "transport/round_trip.hpp"

#include <algorithm>

namespace ft {
namespace {

constexpr Duration memory = std::chrono::milliseconds(250);

// Samples that arrive together still count for something.
constexpr Duration min_spacing = std::chrono::milliseconds(2);

Duration blend(Duration old, Duration sample, double weight) {
    return old + std::chrono::duration_cast<Duration>((sample - old) * weight);
}

}  // namespace

void RoundTrip::add(Duration sample, Time now) {
    if (sampled_at_) {
        const Duration spacing = std::max(now - *sampled_at_, min_spacing);
        const double weight = to_seconds(spacing) / to_seconds(spacing + memory);
        deviation_ = blend(deviation_, std::chrono::abs(sample - smoothed_), weight / 2);
        smoothed_ = blend(smoothed_, sample, weight);
    } else {
        smoothed_ = sample;
    }
    sampled_at_ = now;
}

}  // namespace ft
