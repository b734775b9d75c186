// The replay benchmark: the size of an hour of the arena, and how long a seek in it takes.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <random>
#include <stdexcept>

#include "../clock.hpp"
#include "../report.hpp"
#include "arena/game/bot.hpp"
#include "arena/game/game.hpp"
#include "arena/game/match.hpp"
#include "arena/game/rules.hpp"
#include "foretick/data/recording.hpp"
#include "foretick/data/replay.hpp"

namespace {

constexpr std::uint32_t bots = 8;
constexpr int seeks = 100;

struct Settings {
    int minutes = 60;
    std::uint64_t seed = 1;
    bool verify = false;
    std::string keep;
};

template <class T>
T value_of(ft::Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Plays the match in virtual time, and returns the CPU time of a tick in microseconds.
double play(const ft::Game& game, const Settings& settings, const auto& start_recording) {
    ft::TestBed bed(game, {.seed = settings.seed, .updates_per_tick = 1});
    const ft::Duration length = std::chrono::minutes(settings.minutes);
    value_of(arena::open_arena(bed.world()));
    for (std::uint32_t bot = 0; bot < bots; ++bot)
        arena::add_server_bot(bed.world(), bot, settings.seed);
    arena::start_match(bed.world(), length);
    start_recording(bed.world());
    const std::int64_t ticks = bed.world().ticks(length);
    const double start = cpu_ms();
    bed.run_ticks(ticks);
    return 1000 * (cpu_ms() - start) / static_cast<double>(ticks);
}

/// Each seek must end on its tick, with every bot's row of the scoreboard.
double slowest_seek_ms(ft::Replay& replay, std::uint64_t seed) {
    ft::Random random(seed);
    double slowest = 0;
    for (int seek = 0; seek < seeks; ++seek) {
        const ft::Tick tick = replay.info().first_tick +
                              random.below(static_cast<std::uint32_t>(replay.info().ticks));
        const double start = wall_ms();
        replay.seek(tick);
        slowest = std::max(slowest, wall_ms() - start);
        if (replay.error() || replay.world().tick() != tick ||
            replay.world().actors<arena::Contender>().count() != bots)
            throw std::runtime_error(fmt::format("the seek to tick {} went wrong", tick.number));
    }
    return slowest;
}

int measure(const Settings& settings, const std::filesystem::path& file, bool json) {
    const ft::Game game = arena::game(arena::load_rules().rules);
    std::optional<ft::Recording> recording;
    const double plain_us = play(game, settings, [](ft::World& /*world*/) {});
    const double recorded_us = play(game, settings, [&](ft::World& world) {
        recording = value_of(ft::Recording::start(world, file, {.audited = settings.verify}));
    });
    value_of(recording->stop());

    const double start = wall_ms();
    ft::Replay replay = value_of(ft::Replay::open(game, file));
    const double open_ms = wall_ms() - start;
    const ft::ReplayInfo& info = replay.info();
    if (info.seconds() != 60.0 * settings.minutes) throw std::runtime_error("ticks are missing");
    const double seek_ms = slowest_seek_ms(replay, settings.seed);
    if (settings.verify) value_of(compare(*recording, replay));

    const auto bytes = static_cast<double>(info.bytes);
    if (!json) {
        fmt::print("replay: {} bots, {} ticks at {} Hz, {:.1f} bytes a tick{}\n", bots, info.ticks,
                   info.tick_rate, bytes / static_cast<double>(info.ticks),
                   settings.verify ? ", equal in playback on every tick" : "");
        fmt::print("  a tick takes {:.1f} us, and {:.1f} us recorded; opening takes {:.1f} ms\n",
                   plain_us, recorded_us, open_ms);
    }
    return report("replay",
                  {{"mb_per_hour", bytes / 1e6 * 60 / settings.minutes, Bound::under, 20},
                   {"slowest_seek_ms", seek_ms, Bound::under, 100}},
                  json);
}

}  // namespace

int main(int argc, char** argv) {
    BenchmarkApp app("replay", "Records the arena on its server, and seeks in the file.");
    Settings settings;
    app.add_option("--minutes", settings.minutes, "The match's length")->check(CLI::Range(1, 600));
    app.add_option("--seed", settings.seed, "For the bots and the seeks");
    app.add_flag("--verify", settings.verify, "Compare playback with the match on every tick");
    app.add_option("--keep", settings.keep, "Write the replay to this new file, and leave it");
    CLI11_PARSE(app, argc, argv);

    const std::filesystem::path scratch = std::filesystem::temp_directory_path() /
                                          fmt::format("foretick-{:x}.ftr", std::random_device{}());
    int status = 1;
    try {
        status =
            measure(settings, settings.keep.empty() ? scratch.string() : settings.keep, app.json);
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "replay: {}\n", error.what());
    }
    std::filesystem::remove(scratch);
    return status;
}
