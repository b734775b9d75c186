#include "plan.hpp"

#include <fmt/format.h>

#include <array>

namespace soak {
namespace {

/// Usually a few seconds before a counter of some width runs over.
ft::Tick first_tick(Dice& dice, int tick_rate) {
    const int bits = dice.one_of({0, 16, 31, 32, 47});
    const std::int64_t before = dice.below(static_cast<std::uint32_t>(8 * tick_rate));
    return {bits == 0 ? 0 : (std::int64_t{1} << bits) - before};
}

}  // namespace

Plan::Plan(Dice dice)
    : climate(dice.one_of({Climate::calm, Climate::narrow, Climate::rough, Climate::rough,
                           Climate::rough, Climate::savage, Climate::savage})),
      tick_rate(dice.one_of({15, 15, 15, 20, 20, 20, 30, 30, 30, 60})),
      send_interval(dice.one_of({1, 1, 1, 1, 2, tick_rate >= 30 ? 4 : 1})),
      clients(dice.one_of({4U, 5U, 5U})),
      length(dice.chance(0.01) ? 80s : dice.time(10s, 12s)),
      timeout(dice.one_of({2500ms, 5000ms})),
      encrypted(dice.chance(0.25)),
      presses(dice.chance(0.5)),
      heartbeat(climate == Climate::narrow || (stormy() && dice.chance(0.1))),
      between_ticks(dice.chance(0.3)),
      long_blobs(dice.one_of({0.0, 0.1, 0.3})) {}

ft::ServerOptions Plan::server_options(Dice& dice) const {
    using enum ft::MotionStream;
    ft::ServerOptions options{.listen = {.timeout = timeout}};
    options.host = dice.chance(0.15);
    options.rejoin_window = dice.one_of({0s, 3s, 3s});
    options.command_lateness = dice.one_of({500ms, 500ms, 100ms, 2000ms});
    options.send_rate = static_cast<double>(tick_rate) / send_interval;
    options.motion_stream = dice.one_of({on, on, portable, off});
    options.first_tick = first_tick(dice, tick_rate);
    options.share_side_effects = true;
    options.check_edits = between_ticks;
    return options;
}

ft::ClientOptions Plan::client_options(Dice& dice) const {
    ft::ClientOptions options{.connect = {.timeout = timeout}};
    if (dice.chance(0.1)) options.interpolation_delay = dice.time(0ms, 400ms);
    if (dice.chance(0.1) && !calm()) options.input_delay = dice.time(0ms, 150ms);
    if (dice.chance(0.15)) options.send_rate = 10;
    options.check_prediction = dice.chance(0.15) && calm();
    return options;
}

std::string Plan::summary() const {
    constexpr std::array climates{"calm", "narrow", "rough", "savage"};
    return fmt::format("{}, {} Hz, a send in {} ticks, {} clients, {:.1f} s{}{}{}{}",
                       climates[static_cast<std::size_t>(climate)], tick_rate, send_interval,
                       clients, ft::to_seconds(length), encrypted ? ", encrypted" : "",
                       presses ? ", presses" : "", heartbeat ? ", heartbeat" : "",
                       between_ticks ? ", played between ticks" : "");
}

}  // namespace soak
