#pragma once

#include <optional>

#include "foretick/core/time.hpp"

namespace ft::detail {

/// A client's place on the timeline that it shares with the server. All times are in ticks.
///
/// From the packets it learns which of the server's ticks is arriving now. It predicts far enough
/// ahead of that for its inputs to be on time, and draws other actors far enough behind that the
/// next sample has usually arrived. Both clocks reach their targets by running slightly faster or
/// slower, and jump only after a stall.
class Timeline {
public:
    Timeline(int tick_rate, std::optional<Duration> interpolation_delay)
        : tick_rate_(tick_rate), fixed_delay_(interpolation_delay) {}

    /// `newest` is the newest tick that has arrived by `now`.
    void advance(Time now, Tick newest, Duration round_trip, Duration round_trip_jitter);

    [[nodiscard]] Tick predicted() const;
    [[nodiscard]] double drawn() const { return drawn_; }

    /// The first tick for which an input that is made now is worth using.
    [[nodiscard]] Tick first_timely() const;

    /// The first tick for which an input that is sent now might still arrive in time.
    [[nodiscard]] Tick first_hopeful() const;

    /// From the tick that is arriving to the predicted one, and back to the drawn one.
    [[nodiscard]] Duration lead() const { return duration(predicted_ - arriving_); }
    [[nodiscard]] Duration delay() const { return duration(arriving_ - drawn_); }

private:
    [[nodiscard]] double ticks(Duration duration) const {
        return to_seconds(duration) * tick_rate_;
    }
    [[nodiscard]] Duration duration(double ticks) const { return from_seconds(ticks / tick_rate_); }
    void hear(Tick newest);
    bool follow(double& clock, double target, double elapsed, double most_behind) const;

    double tick_rate_;
    std::optional<Duration> fixed_delay_;
    std::optional<Time> updated_at_;
    Tick newest_;
    int samples_ = 0;
    int outliers_ = 0;
    double arriving_ = 0;
    double jitter_ = 0;
    double frame_ = 0;
    double last_frame_ = 0;

    double predicted_ = 0;
    double drawn_ = 0;
    double deadline_ = 0;  // The tick that the server is at when a packet sent now reaches it.
    double doubt_ = 0;     // How far off that may be.
    Tick jumped_to_;
};

}  // namespace ft::detail
