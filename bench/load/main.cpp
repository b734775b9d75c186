// A server in a process of its own, held for minutes by bots that come and go on loopback.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "../crowd/simulation.hpp"
#include "../report.hpp"
#include "load.hpp"

namespace {

int fail(std::string_view cause) {
    fmt::print(stderr, "load: {}\n", cause);
    return 1;
}

/// Each bot has a socket, and some systems start a process with 256 files.
void allow_more_files() {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8192));
    setrlimit(RLIMIT_NOFILE, &files);
}

int be_server(std::unique_ptr<ft::Link> link, const LoadOptions& options, int pipe) {
    const ft::Result<ServerFigures> figures = serve(std::move(link), options);
    if (!figures) return fail(figures.error().message);
    return write(pipe, &*figures, sizeof *figures) == sizeof *figures ? 0 : 1;
}

std::vector<Figure> figures_of(const ServerFigures& server, const BotFigures& bots,
                               const LoadOptions& options) {
    const auto count = [](auto number) { return static_cast<double>(number); };
    const double player_seconds = server.mean_players * options.seconds;
    return {
        {"seconds", count(options.seconds)},
        {"players", server.mean_players, Bound::at_least, 0.98 * options.clients},
        {"ticks_second", count(server.ticks) / options.seconds, Bound::at_least, 0.99 * tick_rate},
        {"joins", count(server.joins)},
        {"dropped", count(std::max(server.dropped, bots.dropped)), Bound::exactly, 0},
        {"tick_ms_median", server.tick_ms_median},
        {"tick_ms_p99", server.tick_ms_p99, Bound::under, 15},
        {"tick_ms_max", server.tick_ms_max},
        {"memory_mb", server.warm_mb},
        {"memory_growth_percent", 100 * (server.peak_mb / server.warm_mb - 1), Bound::under, 2},
        {"heroes_seen", bots.heroes_seen},
        {"activations_second", count(bots.activations) / player_seconds, Bound::over, 0}};
}

int measure(const LoadOptions& options, bool json) {
    const auto warn = [](const ft::Error& warning) { fail(warning.message); };
    auto link = ft::open_udp("127.0.0.1:0", {.on_warning = warn});
    if (!link) return fail(link.error().message);
    const ft::Address address = (*link)->address();
    std::array<int, 2> ends{};
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) return fail("cannot start the server's process");
    if (child == 0) return be_server(std::move(*link), options, ends[1]);

    link->reset();
    close(ends[1]);
    allow_more_files();
    const ft::Result<BotFigures> bots = play_bots(address, options);
    if (!bots) kill(child, SIGTERM);
    ServerFigures server;
    const bool heard = read(ends[0], &server, sizeof server) == sizeof server;
    waitpid(child, nullptr, 0);
    if (!bots) return fail(bots.error().message);
    if (!heard) return fail("the server's process ended without its figures");
    if (!server.filled) return fail("the bots did not all join in time");
    return report("load", figures_of(server, *bots, options), json);
}

}  // namespace

int main(int argc, char** argv) {
    LoadOptions options;
    BenchmarkApp app("load", "Holds a server with bots that come and go on loopback sockets.");
    app.option_defaults()->always_capture_default();
    app.add_option("--clients", options.clients, "How many play")->check(CLI::Range(1, 1024));
    app.add_option("--seconds", options.seconds, "How long, once all have joined")
        ->check(CLI::Range(2, 86'400));
    const CLI::Option* warm_up =
        app.add_option("--warm-up", options.warm_up,
                       "Seconds in which memory may grow; by default at most half of the run")
            ->check(CLI::Range(1, 86'400));
    app.add_option("--churn", options.churn, "Players a second who leave and are replaced")
        ->check(CLI::Range(0.0, 30.0));
    app.add_option("--side", options.side, "Of the square, in metres; a player sees 100")
        ->check(CLI::Range(10.0, 1000.0));
    CLI11_PARSE(app, argc, argv);
    if (warm_up->empty()) options.warm_up = std::min(options.warm_up, options.seconds / 2);
    if (options.warm_up >= options.seconds) return fail("--warm-up must be under --seconds");
    return measure(options, app.json);
}
