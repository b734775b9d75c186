#include "options.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

#include <CLI/CLI.hpp>

#include "game.hpp"

namespace arena {
namespace {

constexpr double default_local_round_trip = 150;

/// The flags, in the units in which they are written.
struct Flags {
    Options options;
    double seconds = 5;
    double timeout = 10;
    int bots = 4;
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
std::string check_not_empty(const std::string& text) {
    return text.empty() ? "expected an address, but got nothing" : "";
}

void describe_links(CLI::App& app, Flags& flags, CLI::Option* listen) {
    app.add_option("--rtt", flags.round_trip,
                   "Added round trip of each bot: 150ms by default, but none with --connect")
        ->transform(quantity(0, 2000, "ms"))
        ->excludes(listen);
    app.add_option("--jitter", flags.jitter, "How far each one-way delay may vary")
        ->transform(quantity(0, 1000, "ms"))
        ->excludes(listen);
    app.add_option("--loss", flags.loss, "Datagrams that are lost, each way")
        ->transform(quantity(0, 100, "%"))
        ->excludes(listen);
    app.add_option("--timeout", flags.timeout, "How long the other side may stay silent")
        ->transform(quantity(0.25, 3600, "s"));
}

void describe(CLI::App& app, Flags& flags) {
    app.option_defaults()->always_capture_default();
    CLI::Option* listen =
        app.add_option("--listen", flags.options.listen, "Be only the server, as in :7777")
            ->type_name("ADDRESS")
            ->check(check_not_empty);
    CLI::Option* connect = app.add_option("--connect", flags.options.connect, "Be only the bots")
                               ->type_name("HOST:PORT")
                               ->check(check_not_empty)
                               ->excludes(listen);
    app.add_option("--seconds", flags.seconds, "The length of the match")
        ->transform(quantity(0.1, 86400, "s"))
        ->excludes(connect);
    app.add_option("--bots", flags.bots, "Players, each with a connection of its own")
        ->check(quantity(1, max_heroes, ""))
        ->excludes(listen);
    describe_links(app, flags, listen);
    app.add_option("--seed", flags.seed, "For the bots, the sentry and the faults");
    app.add_flag("--headless")->description("Open no window, as is always the case for now");
    app.add_flag("--json", flags.options.json, "Print one line of JSON instead of text");
}

Options options_from(const Flags& flags) {
    Options options = flags.options;
    const double round_trip =
        flags.round_trip.value_or(options.connect ? 0 : default_local_round_trip);
    options.length = ft::from_seconds(flags.seconds);
    options.timeout = ft::from_seconds(flags.timeout);
    options.bots = options.listen ? 0 : flags.bots;
    options.faults = {.latency = ft::from_seconds(round_trip / 2 / 1000),
                      .jitter = ft::from_seconds(flags.jitter / 1000),
                      .loss = flags.loss / 100};
    options.seed = flags.seed;
    return options;
}

}  // namespace

ft::Result<std::optional<Options>> parse_options(int argc, char** argv) {
    Flags flags;
    CLI::App app("Plays a match between bots over encrypted UDP, and checks that all agree on it.",
                 "arena");
    describe(app, flags);
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return std::optional<Options>();
    } catch (const CLI::ParseError& error) {
        return ft::failure(ft::ErrorCode::bad_argument, error.what());
    }
    const Options options = options_from(flags);
    return ft::check(options.faults).map([&] { return std::optional(options); });
}

}  // namespace arena
