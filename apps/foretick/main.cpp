// The foretick command. This file has every subcommand's flags, and each one's work is in a file
// of its own.

#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <string>

#include <CLI/CLI.hpp>

#include "check.hpp"
#include "output.hpp"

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

}  // namespace
}  // namespace command

int main(int argc, char** argv) {
    CLI::App app("Works with Foretick's files.", "foretick");
    app.require_subcommand(0, 1);
    command::CheckFlags check_flags;
    const CLI::App* check = command::add_check(app, check_flags);
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "foretick: {}\n", command::printable(error.what()));
        return command::exit_bad_input;
    }
    if (check->parsed()) return command::check(check_flags);
    fmt::print(stderr, "{}", app.help());
    return command::exit_bad_input;
}
