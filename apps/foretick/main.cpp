// The foretick command. This file has every subcommand's flags, and each one's work is in a file
// of its own.

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <system_error>

#include <CLI/CLI.hpp>

#include "check.hpp"
#include "foretick/core/version.hpp"
#include "inspect.hpp"
#include "keys.hpp"
#include "new_game.hpp"
#include "output.hpp"
#include "sim.hpp"

namespace command {
namespace {

template <class Choice>
void add_choice(CLI::App& app, const std::string& flag, Choice& choice,
                const std::map<std::string, Choice>& words, const std::string& help) {
    app.add_option_function<std::string>(
           flag, [&choice, words](const std::string& word) { choice = words.at(word); }, help)
        ->check(CLI::IsMember(words));
}

CLI::App* add_check(CLI::App& parent, CheckFlags& flags) {
    CLI::App& app = *parent.add_subcommand(
        "check", "Read rule files or Unreal's files, and report what is wrong");
    ft::ImportOptions& options = flags.options;
    app.add_option("PATH", flags.paths, "Files, or the folder of an Unreal project")->required();
    app.add_flag("--json", flags.json, "Print the tags, redirects, curves and attributes as JSON");
    add_choice(app, "--decimal", options.decimal,
               {{"point", ft::DecimalMark::point}, {"comma", ft::DecimalMark::comma}},
               "The decimal mark of CSV files that do not show theirs");
    app.add_option("--prefix", options.prefix, "Name the curves of tables PREFIX.Row");
    app.add_flag("--bounds", options.enforce_bounds, "Enforce the bounds in attribute tables");
    add_choice(app, "--interpolation", options.interpolation,
               {{"constant", ft::Interpolation::constant},
                {"linear", ft::Interpolation::linear},
                {"cubic", ft::Interpolation::cubic}},
               "Between the keys of curve tables; linear by default");
    CLI::Option* group = app.add_option("--defaults", options.defaults_group,
                                        "Take attributes from the curves named GROUP.Set.Attribute")
                             ->type_name("GROUP");
    app.add_option("--level", options.defaults_level, "Where to read those curves; 1 by default")
        ->needs(group);
    return &app;
}

/// A number from `least` to `most` of the first of `units`, which is also that of a bare number.
void add_quantity(CLI::App& app, const std::string& flag, double least, double most,
                  const std::vector<std::pair<std::string, double>>& units,
                  const std::function<void(double)>& take, const std::string& help) {
    const auto read = [=](const std::string& text) {
        char* end = nullptr;
        const double number = std::strtod(text.c_str(), &end);
        const std::string unit = *end == '\0' ? units[0].first : end;
        for (const auto& [name, size] : units) {
            if (end != text.c_str() && unit == name && number * size >= least &&
                number * size <= most)
                return take(number * size);
        }
        throw CLI::ValidationError(flag, fmt::format("expected {} to {}{}, but got '{}'", least,
                                                     most, units[0].first, text));
    };
    app.add_option_function<std::string>(flag, read, help)->type_name("NUMBER");
}

template <class Whole>
void add_whole(CLI::App& app, const std::string& flag, std::optional<Whole>& number,
               const std::string& help) {
    const auto read = [&number, flag](const std::string& text) {
        const bool is_hex = text.starts_with("0x");
        const auto [end, error] =
            std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(),
                            number.emplace(), is_hex ? 16 : 10);
        if (error != std::errc{} || *end != '\0')
            throw CLI::ValidationError(flag, "expected a whole number, but got '" + text + "'");
    };
    app.add_option_function<std::string>(flag, read, help)->type_name("NUMBER");
}

CLI::Option* add_page(CLI::App& app, NewFile& page, const std::string& help) {
    const auto take = [&page](const std::string& path) {
        if (path.empty()) throw CLI::ValidationError("--html", "expected the name of a file");
        page.path = path;
    };
    CLI::Option* html = app.add_option_function<std::string>("--html", take, help);
    app.add_flag("--overwrite", page.overwrite, "Replace OUT if it exists")->needs(html);
    return html->type_name("OUT");
}

CLI::App* add_sim(CLI::App& parent, SimFlags& flags) {
    CLI::App& app = *parent.add_subcommand("sim", "Run a scenario on a simulated network");
    ft::ScenarioOptions& options = flags.options;
    app.add_option("FILE", flags.path, "A scenario")->required();
    add_quantity(
        app, "--rtt", 0, ft::to_seconds(ft::max_scenario_round_trip) * 1000,
        {{"ms", 1}, {"s", 1000}},
        [&](double ms) { options.round_trip = ft::from_seconds(ms / 1000); },
        "The round trip, such as 400ms, in place of the file's");
    add_quantity(
        app, "--loss", 0, 100, {{"%", 1}}, [&](double percent) { options.loss = percent / 100; },
        "The loss each way, such as 5%, in place of the file's");
    add_whole(app, "--seed", options.seed, "For the faults and the rolls");
    app.add_flag("--check-prediction", options.check_prediction,
                 "Warn of what is not rolled back, or happens on one side only");
    app.add_flag("--json", flags.json, "Print the timeline and the result as one line of JSON");
    app.add_flag("--quiet", flags.quiet, "Leave the timeline out");
    add_page(app, flags.page, "Also draw the run, as one HTML page");
    return &app;
}

CLI::App* add_inspect(CLI::App& parent, InspectFlags& flags) {
    CLI::App& app = *parent.add_subcommand("inspect", "Show a replay's summary, or one tick of it");
    app.add_option("FILE", flags.path, "A replay")->required();
    add_whole(app, "--tick", flags.tick, "Show the state at this tick, in place of the summary");
    app.add_flag("--json", flags.json, "Print it as one line of JSON");
    add_page(app, flags.page, "Also plot the summary, as one HTML page")->excludes("--tick");
    return &app;
}

CLI::App* add_keygen(CLI::App& parent, NewFile& file) {
    CLI::App& app = *parent.add_subcommand("keygen", "Make a key for a backend and its servers");
    const auto take = [&file](const std::string& path) { file.path = path; };
    app.add_option_function<std::string>("FILE", take, "Only you may read it")->required();
    app.add_flag("--overwrite", file.overwrite, "Replace the file if it exists");
    return &app;
}

CLI::App* add_token(CLI::App& parent, TokenFlags& flags) {
    CLI::App& app = *parent.add_subcommand("token", "Print a connect token for one client");
    ft::TokenOptions& options = flags.options;
    app.add_option("--key-file", flags.key_file, "The key that the backend shares with its servers")
        ->required();
    app.add_option("--server", flags.server, "Its public address, as HOST:PORT")->required();
    add_whole(app, "--client-id", flags.client_id, "Who the client is");
    app.get_option("--client-id")->required();
    app.add_option("--user-data", flags.user_data, "Text for the server, at most 256 bytes");
    const auto add_seconds = [&](const char* flag, std::chrono::seconds& time, const char* help) {
        const auto take = [&time](double seconds) {
            time = std::chrono::ceil<std::chrono::seconds>(ft::from_seconds(seconds));
        };
        add_quantity(app, flag, 1, 86'400, {{"s", 1}}, take, help);
    };
    add_seconds("--lifetime", options.lifetime,
                "Seconds to connect in, as on the server; 30 by default");
    add_seconds("--timeout", options.timeout,
                "Seconds that either side may be silent; 10 by default");
    add_whole(app, "--protocol-id", flags.protocol_id, "The game's, if it sets one");
    return &app;
}

int run(int argc, char** argv) {
    CLI::App app("Works with Foretick's files.", "foretick");
    app.set_version_flag("--version", fmt::format("foretick {} (wire {}, replays {})", ft::version,
                                                  ft::wire_version, ft::replay_version));
    app.require_subcommand(0, 1);
    std::string game_folder;
    CLI::App* wants_new = app.add_subcommand("new", "Write a small working game into a new folder");
    wants_new->add_option("NAME", game_folder, "Of the folder, and of the game")->required();
    CheckFlags check_flags;
    const CLI::App* wants_check = add_check(app, check_flags);
    SimFlags sim_flags;
    const CLI::App* wants_sim = add_sim(app, sim_flags);
    InspectFlags inspect_flags;
    const CLI::App* wants_inspect = add_inspect(app, inspect_flags);
    NewFile key_file;
    const CLI::App* wants_keygen = add_keygen(app, key_file);
    TokenFlags token_flags;
    const CLI::App* wants_token = add_token(app, token_flags);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "foretick: {}\n", printable(error.what()));
        return exit_bad_input;
    }
    if (wants_new->parsed()) return new_game(game_folder);
    if (wants_check->parsed()) return check(check_flags);
    if (wants_sim->parsed()) return sim(sim_flags);
    if (wants_inspect->parsed()) return inspect(inspect_flags);
    if (wants_keygen->parsed()) return keygen(key_file);
    if (wants_token->parsed()) return token(token_flags);
    fmt::print(stderr, "{}", app.help());
    return exit_bad_input;
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) {
    try {
        const int status = command::run(argc, argv);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    } catch (const std::system_error& error) {  // fmt throws the same when a write fails.
        return command::refuse({ft::ErrorCode::system, error.what()});
    }
}
