#include "arena/options.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

#include <CLI/CLI.hpp>

#include "arena/game/match.hpp"
#include "arena/game/rules.hpp"

namespace arena {
namespace {

/// The flags, in the units in which they are written.
struct Flags {
    Options options;
    bool headless = false;
    bool print_rules = false;
    std::optional<double> seconds;
    double timeout = 10;
    std::optional<double> send_rate;
    std::optional<int> bots;
    std::optional<double> round_trip;
    double jitter = 0;
    double loss = 0;
    std::uint32_t seed = 1;
};

/// A number in a range, which may be followed by its unit.
CLI::Validator quantity(double min, double max, const std::string& unit) {
    const auto strip_unit = [=](std::string& text) -> std::string {
        const std::string number =
            text.substr(0, text.size() - (text.ends_with(unit) ? unit.size() : 0));
        char* end = nullptr;
        const double value = std::strtod(number.c_str(), &end);
        if (number.empty() || *end != '\0' || !(value >= min && value <= max))
            return fmt::format("expected {}{} to {}{}, but got {:?}", min, unit, max, unit, text);
        text = number;
        return {};
    };
    return {strip_unit, fmt::format("{}{} to {}{}", min, unit, max, unit)};
}

/// CLI11 would take an empty value for a flag that was not given.
CLI::Validator not_empty(const std::string& what) {
    const auto check = [=](const std::string& text) {
        return text.empty() ? fmt::format("expected {}, but got nothing", what) : "";
    };
    return {check, ""};
}

std::string check_name(const std::string& name) {
    if (name.size() <= max_name_bytes) return {};
    return fmt::format("expected at most {} bytes, but got {}", max_name_bytes, name.size());
}

void describe_players(CLI::App& app, Flags& flags) {
    app.add_option("--connect,address", flags.options.connect, "Join another process's match")
        ->type_name("HOST:PORT")
        ->check(not_empty("an address"));
    app.add_option("--name", flags.options.name, "Yours, on the scoreboard")->check(check_name);
    app.add_option("--bots", flags.bots, "Bots, each with a connection of its own")
        ->check(quantity(0, max_heroes, ""));
    app.add_option("--rtt", flags.round_trip,
                   "Added round trip of each player here: 150ms, but none with --connect")
        ->transform(quantity(0, 2000, "ms"));
    app.add_option("--jitter", flags.jitter, "How far each one-way delay may vary")
        ->transform(quantity(0, 1000, "ms"));
    app.add_option("--loss", flags.loss, "Datagrams that are lost, each way")
        ->transform(quantity(0, 100, "%"));
    app.add_option("--timeout", flags.timeout, "How long the other side may stay silent")
        ->transform(quantity(0.25, 3600, "s"));
    app.add_option("--seed", flags.seed, "For the bots and the faults");
}

void describe_server(CLI::App& app, Flags& flags) {
    app.add_option("--listen", flags.options.listen, "Let others join there, as in :7777")
        ->type_name("ADDRESS")
        ->check(not_empty("an address"))
        ->excludes("--connect");
    app.add_option("--seconds", flags.seconds, "The match's length: 600s with a window, else 5s")
        ->transform(quantity(0.1, 86400, "s"))
        ->excludes("--connect");
    app.add_option("--send-rate", flags.send_rate, "The server's: 20Hz with a window, else 60Hz")
        ->transform(quantity(4, 60, "Hz"))
        ->excludes("--connect");
    app.add_option("--rules", flags.options.rules, "Play by these instead of the built-in rules")
        ->type_name("FILE")
        ->check(not_empty("a file"))
        ->excludes("--connect");
    app.add_flag("--print-rules", flags.print_rules, "Print the built-in rules, to edit a copy");
}

void describe_replays(CLI::App& app, Options& options) {
    app.add_option("--record", options.record, "Write a replay of the server, or else of a client")
        ->type_name("FILE")
        ->check(not_empty("a file"));
    app.add_flag("--overwrite", options.overwrite, "Replace that file")->needs("--record");
    app.add_flag("--verify", options.verify, "Play it back, and compare every tick")
        ->needs("--record");
    CLI::Option* replay = app.add_option("--replay", options.replay, "Watch a replay")
                              ->type_name("FILE")
                              ->check(not_empty("a file"));
    for (const char* flag : {"--record", "--connect", "--listen", "--rules", "--seconds", "--bots"})
        replay->excludes(flag);
}

void describe(CLI::App& app, Flags& flags) {
    app.option_defaults()->always_capture_default();
    app.add_flag("--headless", flags.headless, "Open no window");
    app.add_flag("--json", flags.options.json, "Print one line of JSON instead of text");
    describe_players(app, flags);
    describe_server(app, flags);
    describe_replays(app, flags.options);
}

/// A window makes a longer match, with sends seldom enough to show what interpolation does.
Options options_from(const Flags& flags, bool window) {
    Options options = flags.options;
    options.window = window;
    options.lacks_display = !flags.headless && !window;
    options.lingers = window && !flags.seconds;
    options.length = ft::from_seconds(flags.seconds.value_or(window ? 600 : 5));
    options.timeout = ft::from_seconds(flags.timeout);
    options.send_rate = flags.send_rate.value_or(window ? 20 : 60);
    const bool others_play = window ? options.connect.has_value() : options.listen.has_value();
    options.bots = flags.bots.value_or(others_play ? 0 : 4);
    const double round_trip = flags.round_trip.value_or(options.connect ? 0 : 150);
    options.faults = {.latency = ft::from_seconds(round_trip / 2 / 1000),
                      .jitter = ft::from_seconds(flags.jitter / 1000),
                      .loss = flags.loss / 100};
    options.seed = flags.seed;
    return options;
}

ft::Result<> check_players(const Options& options, const CLI::App& app) {
    const auto wrong = [](const std::string& why) {
        return ft::failure(ft::ErrorCode::bad_argument, why);
    };
    const int fewest = options.window || options.listen ? 0 : 1;
    const int most = options.window ? max_heroes - 1 : max_heroes;
    if (options.bots < fewest || options.bots > most)
        return wrong(
            fmt::format(R"(--bots: expected {} to {}, but got "{}")", fewest, most, options.bots));
    for (const char* flag : {"--rtt", "--jitter", "--loss"}) {
        if (options.players_here() == 0 && app.count(flag) > 0)
            return wrong(fmt::format("{} is for a player's link, and this is only a server", flag));
    }
    return ft::check(options.faults);
}

}  // namespace

ft::Result<std::optional<Options>> parse_options(int argc, char** argv, bool (*has_display)()) {
    Flags flags;
    CLI::App app("A match against bots, on a real server over encrypted UDP.", "arena");
    describe(app, flags);
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return std::optional<Options>();
    } catch (const CLI::ParseError& error) {
        return ft::failure(ft::ErrorCode::bad_argument, error.what());
    }
    if (flags.print_rules) {
        fmt::print("{}", built_in_rules());
        return std::optional<Options>();
    }
    const Options options = options_from(flags, !flags.headless && has_display());
    return check_players(options, app).map([&] { return std::optional(options); });
}

}  // namespace arena
