#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "foretick/core/time.hpp"
#include "foretick/transport/status.hpp"

namespace ft::detail {

/// A client's place on the timeline that it shares with the server. All times are in ticks.
///
/// From the packets it learns which of the server's ticks is arriving now. It makes inputs just far
/// enough ahead of that for them to be on time, and draws other actors far enough behind that the
/// next sample has usually arrived. Both clocks reach their targets by running slightly faster or
/// slower, and jump only after a stall.
class Timeline {
public:
    struct Settings {
        int tick_rate = 0;
        std::optional<Duration> interpolation_delay;
        Duration input_delay{};
        double send_rate = 0;
    };

    explicit Timeline(const Settings& settings);

    void set_input_delay(Duration delay) { input_delay_ = std::round(ticks(delay)); }
    void set_interpolation_delay(std::optional<Duration> delay) { fixed_delay_ = delay; }

    /// `newest` is the newest tick that has arrived by `now`, from a server that sends at least
    /// once in `send_interval` ticks.
    void advance(Time now, Tick newest, std::int64_t send_interval, const ConnectionStats& link);

    /// The tick that an input made now is for, and the one to simulate, which an input delay keeps
    /// back.
    [[nodiscard]] Tick input_tick() const;
    [[nodiscard]] Tick predicted() const;
    [[nodiscard]] double predicted_fraction() const;
    [[nodiscard]] bool delays_input() const { return input_delay_ > 0; }
    [[nodiscard]] double drawn() const { return drawn_; }

    /// The first tick for which an input that is made now is worth using.
    [[nodiscard]] Tick first_timely() const;

    /// The first tick for which an input that is sent now might still arrive in time.
    [[nodiscard]] Tick first_hopeful() const;
    [[nodiscard]] std::int64_t uplink_interval() const { return uplink_interval_; }

    /// From the tick that is arriving to the predicted one, and back to the drawn one.
    [[nodiscard]] Duration lead() const { return duration(predicted_ - arriving_); }
    [[nodiscard]] Duration delay() const { return duration(arriving_ - drawn_); }

    [[nodiscard]] double ticks(Duration duration) const {
        return to_seconds(duration) * tick_rate_;
    }
    [[nodiscard]] Duration duration(double ticks) const { return from_seconds(ticks / tick_rate_); }

private:
    void hear(Tick newest);
    void learn_loss(const ConnectionStats& link);
    [[nodiscard]] double spare_sends() const;
    bool follow(double& clock, double target, double elapsed, double most_behind) const;

    double tick_rate_;
    std::optional<Duration> fixed_delay_;
    double input_delay_;
    std::int64_t uplink_interval_;

    std::optional<Time> updated_at_;
    Tick newest_;
    int samples_ = 0;
    int outliers_ = 0;
    double arriving_ = 0;
    double jitter_ = 0;
    double frame_ = 0;
    double last_frame_ = 0;
    // Recent packets and how many were lost, at first a guess that errs on the safe side.
    double packets_ = 1000;
    double losses_ = 50;
    std::uint64_t packets_counted_ = 0;
    std::uint64_t losses_counted_ = 0;

    double input_ = 0;
    double predicted_ = 0;
    double drawn_ = 0;
    double deadline_ = 0;  // The tick that the server is at when a packet sent now reaches it.
    double doubt_ = 0;     // How far off that may be.
    Tick jumped_to_;
};

}  // namespace ft::detail
