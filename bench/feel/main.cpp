// The feel benchmark: how a shooter plays over a slow and lossy link.

#include "feel.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <string_view>
#include <vector>

#include "../report.hpp"

namespace {

using namespace std::chrono_literals;

constexpr ft::Faults lossy(ft::Duration round_trip, double burst = 1) {
    return {.latency = round_trip / 2, .jitter = 20ms, .loss = 0.05, .burst = burst};
}

constexpr double full_rate = 120;  // Shots a minute.

struct Case {
    std::string_view name;
    Play play;
};

// The first four have targets.
constexpr std::array cases{Case{"200 ms", {lossy(200ms)}},
                           Case{"200 ms, latency only", {{.latency = 100ms}}},
                           Case{"200 ms, no compensation", {lossy(200ms), false}},
                           Case{"400 ms", {lossy(400ms)}},
                           Case{"100 ms", {lossy(100ms)}},
                           Case{"50 ms", {lossy(50ms)}},
                           Case{"200 ms, bursts of 4", {lossy(200ms, 4)}}};

/// Prints each row as it is measured.
ft::Result<std::vector<PlayFigures>> play_cases(double minutes, std::uint64_t seed) {
    fmt::print("feel: 8 players for {} minutes, with 20 ms of jitter and 5% loss each way\n",
               minutes);
    fmt::print("  {:<32}{:>16}{:>8}{:>10}{:>12}{:>9}\n", "round trip", "corrections/min", "shots",
               "hit rate", "bytes up/s", "lead ms");
    std::vector<PlayFigures> plays;
    for (const Case& each : cases) {
        fmt::print("  {}/{}  {:<27}", plays.size() + 1, cases.size(), each.name);
        (void)std::fflush(stdout);
        const auto play = measure_play(each.play, ft::from_seconds(60 * minutes), seed);
        if (!play) return tl::unexpected(play.error());
        fmt::print("{:>16.2f}{:>8}{:>10.4f}{:>12.0f}{:>9.1f}\n", play->corrections_per_minute,
                   play->shots, play->hit_rate, play->bytes_up_per_s, play->lead_ms);
        plays.push_back(*play);
    }
    return plays;
}

/// The shots of the case that was furthest from 120 a minute, and the rejections of all.
ft::Result<FireFigures> fire_cases(double minutes, std::uint64_t seed) {
    fmt::print("\n  {:<32}{:>16}{:>12}\n", "a held trigger", "shots/min", "rejections");
    const auto error_of = [&](double shots) { return std::abs(shots - full_rate * minutes); };
    FireFigures worst{.shots = full_rate * minutes};
    for (const bool blackouts : {false, true}) {
        for (const std::chrono::milliseconds round_trip : {50ms, 100ms, 200ms, 300ms, 400ms}) {
            ft::Faults link = lossy(round_trip);
            if (blackouts) {
                link.blackout = 200ms;
                link.blackout_every = 10s;
            }
            const auto fire = measure_fire(link, ft::from_seconds(60 * minutes), seed);
            if (!fire) return fire;
            fmt::print("  {:<32}{:>16.2f}{:>12}\n",
                       fmt::format("{} ms{}", round_trip.count(), blackouts ? ", blackouts" : ""),
                       fire->shots / minutes, fire->rejections);
            if (error_of(fire->shots) > error_of(worst.shots)) worst.shots = fire->shots;
            worst.rejections += fire->rejections;
        }
    }
    return worst;
}

ft::Result<std::vector<Figure>> measure(double minutes, std::uint64_t seed) {
    const ft::Result<std::vector<PlayFigures>> plays = play_cases(minutes, seed);
    if (!plays) return tl::unexpected(plays.error());
    const ft::Result<FireFigures> fire = fire_cases(minutes, seed);
    if (!fire) return tl::unexpected(fire.error());
    const ft::Result<double> replay_us = measure_replay(Subject::mover, lossy(200ms), seed);
    if (!replay_us) return tl::unexpected(replay_us.error());
    const ft::Result<double> hero_us = measure_replay(Subject::hero, lossy(200ms), seed);
    if (!hero_us) return tl::unexpected(hero_us.error());
    const PlayFigures& usual = plays->at(0);
    const PlayFigures& clean = plays->at(1);
    const PlayFigures& uncompensated = plays->at(2);
    const PlayFigures& distant = plays->at(3);
    using enum Bound;
    return std::vector<Figure>{
        {"corrections_clean", clean.corrections, exactly, 0},
        {"corrections_per_minute", usual.corrections_per_minute, under, 1},
        {"hit_rate", usual.hit_rate, at_least, 0.99},
        {"hit_rate_400ms", distant.hit_rate, at_least, 0.99},
        {"hit_rate_off", uncompensated.hit_rate, under, 0.3},
        {"bytes_up_per_s", usual.bytes_up_per_s, under, 4000},
        {"lead_ms", usual.lead_ms, under, 60},
        {"replay_us", *replay_us, under, 100},
        {"hero_replay_us", *hero_us, under, 200},
        {"shots_per_minute", fire->shots / minutes, within, full_rate, 1 / minutes},
        {"shots_rejected", fire->rejections, exactly, 0}};
}

}  // namespace

int main(int argc, char** argv) {
    double minutes = 10;
    unsigned seed = 1;
    BenchmarkApp app("feel", "Measures how a shooter plays over a slow and lossy link.");
    app.add_option("--minutes", minutes, "How long each case plays, in virtual time")
        ->check(CLI::Range(0.1, 600.0))
        ->capture_default_str();
    app.add_option("--seed", seed, "For the players and the link")->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    if (std::isnan(minutes))
        return app.exit(CLI::ValidationError("--minutes", "expected a number"));

    const ft::Result<std::vector<Figure>> figures = measure(minutes, seed);
    if (!figures) {
        fmt::print(stderr, "feel: {}\n", figures.error().message);
        return 1;
    }
    fmt::print("\n");
    return report("feel", *figures, app.json);
}
