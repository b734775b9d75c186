// The arena. The game is in game/ and rules.toml, and its server and clients in hosting/.

#include <fmt/format.h>

#include <algorithm>

#include "arena/game/rules.hpp"
#include "arena/hosting/audit.hpp"
#include "arena/hosting/session.hpp"
#include "arena/report.hpp"

namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_flag = 2;
constexpr int exit_interrupted = 130;

/// The message may quote the command line, and must stay one line of text.
int fail(std::string message, int status = exit_failed) {
    std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
    fmt::print(stderr, "arena: {}\n", message);
    return status;
}

/// Only opening a session reads the address, and the other flags were checked before.
int fail_to_open(const ft::Error& error, const arena::Options& options) {
    if (error.code != ft::ErrorCode::bad_argument) return fail(error.message);
    return fail((options.connect ? "--connect: " : "--listen: ") + error.message, exit_bad_flag);
}

int play(arena::Session& session, const arena::Options& options) {
    arena::Report report(options, session.address());
    if (options.listen) report.listening();
    ft::Result<bool> going = true;
    const bool finished = ft::run_loop([&](ft::Time now) {
        going = session.update(now);
        report.progress(now, session.stage(), session.tally());
        return going.value_or(false);
    });
    if (!finished) return fail("interrupted", exit_interrupted);

    const ft::Result<> outcome = going.and_then([&](bool) { return session.convergence(); });
    const int status = outcome ? 0 : fail(outcome.error().message);
    if (session.stage() != arena::Stage::waiting)
        report.summary(session.tally(), outcome.has_value());
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    const auto options = arena::parse_options(argc, argv, [] { return false; });
    if (!options) return fail(options.error().message, exit_bad_flag);
    if (!*options) return 0;

    const ft::LoadedRules rules =
        (*options)->connect ? ft::LoadedRules{} : arena::load_rules((*options)->rules);
    for (const ft::Diagnostic& error : rules.errors) fmt::print(stderr, "{}\n", error.text());
    if (!rules.ok()) return exit_bad_flag;
    ft::Result<arena::Session> session =
        arena::Session::open(arena::audited_game(rules.rules), **options);
    if (!session) return fail_to_open(session.error(), **options);
    const int status = play(*session, **options);
    session->close();
    return status;
}
