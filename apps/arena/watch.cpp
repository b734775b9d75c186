#include <fmt/format.h>

#include "arena/hosting/audit.hpp"
#include "arena/modes.hpp"
#include "arena/report.hpp"
#include "arena/window/replay_window.hpp"

namespace arena {
namespace {

int show(ft::Replay& replay) {
    ft::Result<std::unique_ptr<Display>> display = Display::open();
    if (!display) return fail(display.error().message, exit_failed);
    ReplayWindow window(std::move(*display), replay);
    const bool closed = ft::run_loop([&](ft::Time now) {
        replay.update(now);
        return window.update(now) && !replay.error();
    });
    return closed ? 0 : fail("interrupted", exit_interrupted);
}

}  // namespace

int watch(const Options& options) {
    ft::Game game = audited_game();
    Sparks::listen_to(game);
    ft::Result<ft::Replay> replay = ft::Replay::open(game, *options.replay);
    if (!replay) return fail(replay.error().message, exit_bad_input);
    if (replay->info().game != game.options().name) {
        return fail(fmt::format("{} is a replay of '{}', and not of the arena", *options.replay,
                                replay->info().game),
                    exit_bad_input);
    }
    if (replay->info().cut_short) say_aside("arena: the replay was cut short");
    for (const std::string& difference : replay->differences()) say_aside("arena: " + difference);

    const Report report(options, {});
    if (options.window) {
        if (const int status = show(*replay); status != 0) return status;
    } else {
        if (options.lacks_display) report.note("There is no display, so this is only the result.");
        while (replay->step()) {
        }
    }
    if (replay->error()) return fail(replay->error()->message, exit_bad_input);
    report.playback(*replay);
    return 0;
}

}  // namespace arena
