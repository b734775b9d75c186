#include "prediction/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ft::detail {
namespace {

using namespace std::chrono_literals;

constexpr double smoothing = 0.03;
constexpr Duration stall = 250ms;
/// A clock that is this far ahead, as after a stall of the server, goes back rather than wait.
constexpr Duration long_stall = 500ms;
constexpr int stalled_after_outliers = 4;

/// Mean deviations of margin. For jitter that is spread evenly, two cover all of it.
constexpr double deviations = 2;
/// A round trip crosses the link twice, and deviates about this much more than one way does.
constexpr double round_trip_deviations = 4.0 / 3;

/// An input is sent often enough before its tick that about this share misses it.
constexpr double missed_inputs = 1.5e-4;
constexpr double most_spare_sends = 6;
/// Loss is judged over this many packets.
constexpr double remembered_packets = 2000;

/// One to have the next sample, and one to survive its loss.
constexpr double spare_samples = 2;
constexpr Duration most_delay = 500ms;

constexpr Duration time_to_converge = 500ms;
constexpr double most_speed_change = 0.05;
constexpr double speed_when_far_ahead = 0.5;

Tick tick_at(double time) { return {static_cast<std::int64_t>(std::floor(time))}; }

}  // namespace

Timeline::Timeline(const Settings& settings)
    : tick_rate_(settings.tick_rate),
      fixed_delay_(settings.interpolation_delay),
      input_delay_(std::round(ticks(settings.input_delay))),
      uplink_interval_(
          settings.send_rate > 0
              ? std::max<std::int64_t>(1, std::llround(tick_rate_ / settings.send_rate))
              : 1) {}

void Timeline::advance(Time now, Tick newest, std::int64_t send_interval,
                       const ConnectionStats& link) {
    const bool first = !updated_at_;
    const double elapsed = first ? 0 : std::max(0.0, ticks(now - *updated_at_));
    updated_at_ = now;
    arriving_ += elapsed;
    // A slow frame counts at once and is forgotten slowly, since the next one may be as slow.
    if (elapsed < ticks(stall)) frame_ = std::max(elapsed, std::lerp(frame_, elapsed, smoothing));
    if (first || newest > newest_) hear(newest);
    learn_loss(link);

    deadline_ = arriving_ + ticks(link.round_trip);
    doubt_ = deviations * std::max(jitter_, ticks(link.jitter) / round_trip_deviations);
    const auto interval = static_cast<double>(uplink_interval_);
    const double margin = (interval - 1) + interval * spare_sends() + frame_ + doubt_;
    const double natural_delay =
        spare_samples * static_cast<double>(send_interval) + deviations * jitter_;
    const double delay =
        fixed_delay_ ? ticks(*fixed_delay_)
                     : std::min(natural_delay,
                                std::max(ticks(most_delay), static_cast<double>(send_interval)));
    if (first) {
        input_ = deadline_ + margin;
        drawn_ = arriving_ - delay;
    }
    // One slow frame is a hitch. After two, the lead must last through the next.
    const double next_frame = std::min({elapsed, std::exchange(last_frame_, elapsed), frame_});
    if (follow(input_, deadline_ + margin, elapsed, margin - next_frame) || first)
        jumped_to_ = input_tick();
    follow(drawn_, arriving_ - delay, elapsed, ticks(stall));
    // However long the input delay, there must be a prediction for each tick before it arrives.
    const double held_back =
        std::max(input_ - input_delay_, std::min(input_, arriving_ + doubt_ + 1));
    predicted_ = first ? held_back : std::min(std::max(predicted_, held_back), input_);
}

void Timeline::learn_loss(const ConnectionStats& link) {
    packets_ +=
        static_cast<double>(link.packets_sent - std::exchange(packets_counted_, link.packets_sent));
    losses_ +=
        static_cast<double>(link.packets_lost - std::exchange(losses_counted_, link.packets_lost));
    const double kept = std::min(1.0, remembered_packets / packets_);
    packets_ *= kept;
    losses_ *= kept;
}

/// Never less than one, which also covers a machine that is briefly busy.
double Timeline::spare_sends() const {
    const double loss = std::clamp(losses_ / packets_, missed_inputs, 0.5);
    return std::clamp(std::log(missed_inputs) / std::log(loss) - 1, 1.0, most_spare_sends);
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
    if (behind > most_behind || behind < -ticks(long_stall)) {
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

Tick Timeline::input_tick() const { return tick_at(input_); }

Tick Timeline::predicted() const { return tick_at(predicted_); }

double Timeline::predicted_fraction() const { return predicted_ - std::floor(predicted_); }

Tick Timeline::first_timely() const { return std::max(jumped_to_, tick_at(deadline_) + 1); }

Tick Timeline::first_hopeful() const { return tick_at(deadline_ - doubt_); }

}  // namespace ft::detail
