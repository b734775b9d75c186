#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace ft {

/// Any `std::chrono` duration of whole units converts to it.
using Duration = std::chrono::nanoseconds;

/// A moment on a steady clock. Only differences matter, so virtual time may start anywhere.
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// The same time as a real number of seconds, and back, to the nearest nanosecond.
[[nodiscard]] constexpr double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

/// It stops at about 127 years either way, and what is not a number gives the least.
[[nodiscard]] constexpr Duration from_seconds(double seconds) {
    constexpr double most = 4e9;  // The sum of two still fits.
    if (!(seconds >= -most && seconds <= most)) seconds = seconds > 0 ? most : -most;
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// One step of the timeline that a server and its clients share. It never wraps around.
struct Tick {
    std::int64_t number = 0;

    friend constexpr auto operator<=>(Tick, Tick) = default;
    friend constexpr Tick operator+(Tick tick, std::int64_t steps) { return {tick.number + steps}; }
    friend constexpr Tick operator-(Tick tick, std::int64_t steps) { return {tick.number - steps}; }
    friend constexpr std::int64_t operator-(Tick a, Tick b) { return a.number - b.number; }
    constexpr Tick& operator++() { return *this = *this + 1; }
};

}  // namespace ft
