#include <fmt/format.h>

#include "arena/game/rules.hpp"
#include "arena/hosting/audit.hpp"
#include "arena/hosting/tape.hpp"
#include "arena/modes.hpp"
#include "arena/report.hpp"
#include "arena/window/match_window.hpp"

namespace arena {
namespace {

/// Only opening a session reads the address, and the other flags were checked before.
int fail_to_open(const ft::Error& error, const Options& options) {
    if (error.code == ft::ErrorCode::bad_description) return fail(error.message, exit_bad_input);
    if (error.code != ft::ErrorCode::bad_argument) return fail(error.message, exit_failed);
    return fail((options.connect ? "--connect: " : "--listen: ") + error.message, exit_bad_input);
}

/// Until the match has settled, or its player leaves. Nothing in that case.
std::optional<int> run_match(Session& session, MatchWindow* window, Report& report) {
    ft::Result<bool> going = true;
    bool staying = true;
    const bool finished = ft::run_loop([&](ft::Time now) {
        going = session.update(now);
        report.progress(now, session.stage(), session.tally());
        staying = window == nullptr || window->update(now);
        return staying && going.value_or(false);
    });
    if (!finished) return fail("interrupted", exit_interrupted);
    if (!staying) {
        report.summary(session.tally(), std::nullopt);
        return std::nullopt;
    }
    const ft::Result<> outcome = going.and_then([&](bool) { return session.convergence(); });
    const int status = outcome ? 0 : fail(outcome.error().message, exit_failed);
    if (session.stage() != Stage::waiting) report.summary(session.tally(), outcome.has_value());
    return status;
}

int play_in(Session& session, const ft::Game& game, const Options& options) {
    std::optional<MatchWindow> window;
    if (options.window) {
        ft::Result<std::unique_ptr<Display>> display = Display::open();
        if (!display) return fail(display.error().message, exit_failed);
        window.emplace(std::move(*display), session, options);
    }
    ft::Result<Tape> tape = Tape::start(session.world(), options);
    if (!tape) return fail("--record: " + tape.error().message, exit_bad_input);
    Report report(options, session.address());
    if (options.listen) report.listening();

    const std::optional<int> status = run_match(session, window ? &*window : nullptr, report);
    const ft::Result<std::string> taped = tape->finish(game);
    if (taped && !taped->empty()) say_aside(*taped);
    const int tape_status = taped ? 0 : fail(taped.error().message, exit_failed);
    session.close();
    if (status == 0 && options.lingers)
        ft::run_loop([&](ft::Time now) { return window->update(now); });
    return status.value_or(0) != 0 ? *status : tape_status;
}

}  // namespace

int play(const Options& options) {
    const ft::LoadedRules loaded = options.connect ? ft::LoadedRules{} : load_rules(options.rules);
    for (const ft::Diagnostic& error : loaded.errors) say_aside(error.text());
    if (!loaded.ok()) return exit_bad_input;
    for (const ft::Diagnostic& warning : loaded.warnings) say_aside(warning.text());
    ft::Game game = audited_game(loaded.rules);
    Sparks::listen_to(game);
    ft::Result<Session> session = Session::open(game, options);
    return session ? play_in(*session, game, options) : fail_to_open(session.error(), options);
}

}  // namespace arena
