#include "feel.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "kit.hpp"
#include "range.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int players = 8;
/// Packets are read within about a millisecond of arriving.
constexpr int updates_per_tick = 16;
constexpr ft::Duration time_for_last_shots = 2s;

constexpr std::uint64_t replay_ticks = 16;
constexpr std::size_t replay_samples = 2000;
constexpr ft::Duration longest_wait_for_samples = 30min;
constexpr ft::Duration between_shoves = 100ms;

ft::TestBedOptions options_for(const Play& play, std::uint64_t seed) {
    ft::TestBedOptions options{
        .seed = seed, .link = play.link, .encrypted = false, .updates_per_tick = updates_per_tick};
    if (!play.compensated) options.server.max_rewind = {};
    return options;
}

PlayFigures figures_of(Range& range, ft::Duration played) {
    PlayFigures figures;
    ft::Duration waited{};
    double inputs = 0;
    for (const Bot& bot : range.bots) {
        const ft::ClientStats client = bot.client().stats();
        const ft::PlayerStats server = range.bed.server().stats(range.bed.player(bot.client()));
        figures.corrections += static_cast<double>(client.corrections);
        figures.shots += static_cast<double>(bot.shots());
        figures.bytes_up_per_s =
            std::max(figures.bytes_up_per_s,
                     static_cast<double>(client.connection.bytes_sent) / ft::to_seconds(played));
        waited += server.input_wait;
        inputs += static_cast<double>(server.inputs_received);
    }
    figures.corrections_per_minute = figures.corrections / players / (ft::to_seconds(played) / 60);
    figures.hit_rate = static_cast<double>(range.hits()) / figures.shots;
    figures.lead_ms = 1000 * ft::to_seconds(waited) / inputs;
    return figures;
}

/// Updates a client that the bed has paused, and keeps the time if it resimulated 16 ticks.
void time_update(ft::Client& client, ft::Time now, std::vector<double>& microseconds) {
    const std::uint64_t before = client.stats().ticks_resimulated;
    const auto start = std::chrono::steady_clock::now();
    client.update(now);
    const auto end = std::chrono::steady_clock::now();
    if (client.stats().ticks_resimulated - before == replay_ticks)
        microseconds.push_back(1e6 * ft::to_seconds(end - start));
}

}  // namespace

ft::Result<PlayFigures> measure_play(const Play& play, ft::Duration length, std::uint64_t seed) {
    Range range(options_for(play, seed), players);
    return range.begin()
        .and_then([&] {
            range.bed.run(length);
            for (Bot& bot : range.bots) bot.hold_fire();
            range.bed.run(time_for_last_shots);
            return range.check();
        })
        .map([&] { return figures_of(range, length + time_for_last_shots); });
}

ft::Result<FireFigures> measure_fire(const ft::Faults& link, ft::Duration length,
                                     std::uint64_t seed) {
    Range range(options_for({link}, seed), 1);
    if (const ft::Result<> begun = range.begin(); !begun) return tl::unexpected(begun.error());
    ft::Client& client = range.bots.front().client();
    // In place of the bot's, so that every rejection is a shot's.
    bool held = false;
    client.sample<Input>([&](ft::Actor self) {
        if (held) ft::abilities(self).activate("Blast");
        return Input{};
    });
    range.bed.run(time_for_last_shots);
    const std::uint64_t rejected_before = client.stats().commands_rejected;
    held = true;
    range.bed.run(length);
    held = false;
    range.bed.run(time_for_last_shots);
    const ft::Actor player = range.bed.player(client).controlled().front();
    return range.check().map([&] {
        return FireFigures{static_cast<double>(player.get<Blasts>().fired),
                           static_cast<double>(client.stats().commands_rejected - rejected_before)};
    });
}

ft::Result<double> measure_replay(Subject subject, const ft::Faults& link, std::uint64_t seed) {
    Range range(options_for({link}, seed), 1);
    if (const ft::Result<> begun = range.begin(); !begun) return tl::unexpected(begun.error());
    ft::Client& client = range.bots.front().client();
    const ft::Actor mover = range.bed.player(client).controlled().front();
    if (subject == Subject::hero) make_hero(mover);
    range.bed.pause(client);

    std::vector<double> times;
    ft::Time next_shove = range.bed.now();
    const auto sample = [&] {
        if (range.bed.now() >= next_shove) {
            mover.edit<ft::Mover>().position.z += 0.01;
            mover.edit<ft::Mover>().velocity.x += 2;
            next_shove += between_shoves;
        }
        time_update(client, range.bed.now(), times);
        return times.size() == replay_samples;
    };
    if (!range.bed.run_until(sample, longest_wait_for_samples))
        return ft::failure(ft::ErrorCode::out_of_range, "too few resimulations had 16 ticks");
    std::ranges::sort(times);
    return range.check().map([&] { return times[times.size() / 2]; });
}
