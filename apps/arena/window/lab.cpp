#include "arena/window/lab.hpp"

#include <fmt/format.h>

#include "arena/window/display.hpp"
#include "arena/window/widgets.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

double in_milliseconds(ft::Duration duration) { return ft::to_seconds(duration) * 1000; }

}  // namespace

Lab::Lab(Guest& guest, const ft::Faults& faults)
    : guest_(guest),
      round_trip_(2 * in_milliseconds(faults.latency)),
      jitter_(in_milliseconds(faults.jitter)),
      loss_(faults.loss * 100) {}

void Lab::hear(const SDL_Event& event) {
    prediction = prediction != is_press(event, SDL_SCANCODE_1);
    interpolation = interpolation != is_press(event, SDL_SCANCODE_2);
    lag_compensation = lag_compensation != is_press(event, SDL_SCANCODE_3);
    ghosts = ghosts != is_press(event, SDL_SCANCODE_4);
}

void Lab::draw() {
    draw_link();
    draw_switches();
    draw_figures();
}

void Lab::draw_link() {
    heading("YOUR LINK");
    bool changed = slider("Latency, round trip", round_trip_, 600, " ms");
    changed |= slider("Jitter", jitter_, 100, " ms");
    changed |= slider("Loss, each way", loss_, 50, "%");
    if (!changed) return;
    const ft::Faults faults{.latency = ft::from_seconds(round_trip_ / 2 / 1000),
                            .jitter = ft::from_seconds(jitter_ / 1000),
                            .loss = loss_ / 100};
    guest_.link->set_faults(faults, faults);
}

void Lab::draw_switches() {
    heading("SWITCH ONE OFF");
    toggle("Prediction", "1", prediction ? "You act at once" : "You wait for the server",
           prediction);
    toggle("Interpolation", "2",
           interpolation ? "Others glide between packets" : "Others jump with each packet",
           interpolation);
    toggle("Lag compensation", "3",
           lag_compensation ? "Shots hit what you see" : "Shots must lead their target",
           lag_compensation);
    toggle("Ghosts", "4", "Where the server has a hero", ghosts);
    // With the longest delay, the client runs no further than the server's state that is arriving.
    (void)guest_.client.set_input_delay(prediction ? 0s : 1s);
    (void)guest_.client.set_interpolation_delay(interpolation ? std::nullopt
                                                              : std::optional<ft::Duration>(0s));
}

void Lab::draw_figures() const {
    const ft::ClientStats stats = guest_.client.stats();
    heading("MEASURED",
            fmt::format("ping {:.0f} ms", in_milliseconds(stats.connection.round_trip)));
    figure("Predicted ahead", fmt::format("{:.0f} ms", in_milliseconds(stats.lead)));
    figure("Corrections", std::to_string(stats.corrections));
    figure("Rejections", fmt::format("{} of {}", stats.commands_rejected, stats.commands_sent));
}

}  // namespace arena
