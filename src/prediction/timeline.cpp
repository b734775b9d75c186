#include "prediction/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ft::detail {
namespace {

using namespace std::chrono_literals;

constexpr double smoothing = 0.03;
constexpr Duration stall = 250ms;
constexpr int stalled_after_outliers = 4;

/// Mean deviations of margin. For jitter that is spread evenly, two cover all of it.
constexpr double deviations = 2.5;
/// So that an input, or an actor's sample, survives the loss of a packet or two.
constexpr double spare_lead = 2;
constexpr double spare_delay = 2;
constexpr Duration most_delay = 500ms;

constexpr Duration time_to_converge = 500ms;
constexpr double most_speed_change = 0.05;
constexpr double speed_when_far_ahead = 0.5;

Tick tick_at(double time) { return {static_cast<std::int64_t>(std::floor(time))}; }

}  // namespace

void Timeline::advance(Time now, Tick newest, Duration round_trip, Duration round_trip_jitter) {
    const bool first = !updated_at_;
    const double elapsed = first ? 0 : std::max(0.0, ticks(now - *updated_at_));
    updated_at_ = now;
    arriving_ += elapsed;
    // A slow frame counts at once and is forgotten slowly, since the next one may be as slow.
    if (elapsed < ticks(stall)) frame_ = std::max(elapsed, std::lerp(frame_, elapsed, smoothing));
    if (first || newest > newest_) hear(newest);

    deadline_ = arriving_ + ticks(round_trip);
    doubt_ = deviations * std::max(jitter_, ticks(round_trip_jitter));
    const double margin = spare_lead + frame_ + doubt_;
    const double delay = fixed_delay_
                             ? ticks(*fixed_delay_)
                             : std::min(spare_delay + deviations * jitter_, ticks(most_delay));
    if (first) {
        predicted_ = deadline_ + margin;
        drawn_ = arriving_ - delay;
    }
    // One slow frame is a hitch. After two, the lead must last through the next.
    const double next_frame = std::min({elapsed, std::exchange(last_frame_, elapsed), frame_});
    if (follow(predicted_, deadline_ + margin, elapsed, margin - next_frame) || first)
        jumped_to_ = predicted();
    follow(drawn_, arriving_ - delay, elapsed, ticks(stall));
}

void Timeline::hear(Tick newest) {
    newest_ = newest;
    const double error = static_cast<double>(newest.number) - arriving_;
    // A packet can be late by chance, but not early.
    const bool outlier = std::abs(error) > ticks(stall);
    outliers_ = outlier ? outliers_ + 1 : 0;
    if (outlier && (error > 0 || outliers_ >= stalled_after_outliers)) samples_ = 0;
    if (outlier && samples_ > 0) return;
    samples_ = std::min(samples_ + 1, 1000);
    const double weight = std::max(smoothing, 1.0 / samples_);
    arriving_ += weight * error;
    if (samples_ > 1) jitter_ = std::lerp(jitter_, std::abs(error), weight);
}

/// Returns whether it jumped.
bool Timeline::follow(double& clock, double target, double elapsed, double most_behind) const {
    const double behind = target - (clock + elapsed);
    if (behind > most_behind) {
        clock = target;
        return true;
    }
    const double speed =
        1 + std::clamp(behind / ticks(time_to_converge), -most_speed_change, most_speed_change);
    const double step = elapsed * (behind < -ticks(stall) ? speed_when_far_ahead : speed);
    // After a long frame the correction must not overshoot.
    clock += std::clamp(step, elapsed + std::min(behind, 0.0), elapsed + std::max(behind, 0.0));
    return false;
}

Tick Timeline::predicted() const { return tick_at(predicted_); }

Tick Timeline::first_timely() const { return std::max(jumped_to_, tick_at(deadline_) + 1); }

Tick Timeline::first_hopeful() const { return tick_at(deadline_ - doubt_); }

}  // namespace ft::detail
