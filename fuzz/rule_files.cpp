// An input is a rule file or a scenario. One that loads is then played for a moment.

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <string>

#include "data/text.hpp"
#include "data/toml_file.hpp"
#include "edits.hpp"
#include "files.hpp"
#include "foretick/data/scenario.hpp"
#include "game.hpp"

namespace ft::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A scenario takes a hundred times as long to run as to read, so only one in this many is run.
constexpr std::size_t scenarios_for_each_run = 64;

Game without_rules() {
    Game game({.name = "rules", .tick_rate = 10});
    describe_mover(game);
    describe_abilities(game);
    game.actor<Mover, Abilities>("Hero").on_tick(
        [](Actor hero, Step& step) { move(hero, {}, step); });
    return game;
}

void try_out(const Rules& rules) {
    constexpr std::size_t most_of_each = 6;
    constexpr int ticks = 6;
    const auto some = [&](const auto& all) {
        return std::span(all).first(std::min(all.size(), most_of_each));
    };
    static const Game base = without_rules();
    Game game = base;
    describe_abilities(game).rules(rules);
    Result<Server> server =
        Server::create(game, nullptr, {.host = true}, repeatable_environment(1));
    if (!server) return;  // They name code.
    server->update({});
    const Actor hero = server->world().spawn("Hero");
    for (const AbilityRule& rule : some(rules.abilities)) {
        abilities(hero).grant(rule.name.text);
        abilities(hero).activate(rule.name.text, at(hero));
    }
    for (const EffectRule& rule : some(rules.effects))
        abilities(hero).apply(rule.name.text, {.instigator = hero, .stacks = 2});
    for (int tick = 1; tick <= ticks; ++tick) server->update(Time{} + tick * 100ms);
    look_at(server->view());
}

bool is_small_scenario(const std::string& bytes) {
    using namespace detail::data;
    SourceFile file("", {});
    const RuleFile read = read_rule_file(decode_text(bytes, file.findings).value_or(""), {file});
    return read.script && read.imports.empty() && read.script->cast.size() <= 3 &&
           read.script->tick_rate <= 60 && read.script->time_of(read.script->length) <= 10s;
}

void run_as_scenario(const std::string& bytes) {
    const fs::path file =
        fs::temp_directory_path() / fmt::format("foretick-fuzz-{:x}.toml", std::random_device()());
    std::ofstream(file, std::ios::binary) << bytes;
    (void)run_scenario(file, {.timeline = [](const TimelineEntry& /*entry*/) {}});
    fs::remove(file);
}

bool read_rules(Bytes input) {
    const std::optional<LoadedRules> loaded = load_and_check(input, "fuzzed.toml", {});
    if (!loaded || !loaded->ok()) return false;
    try_out(loaded->rules);
    const std::string bytes(input.begin(), input.end());
    if (bytes.size() % scenarios_for_each_run == 0 && is_small_scenario(bytes))
        run_as_scenario(bytes);
    return true;
}

std::vector<Blob> rule_seeds() {
    std::vector<Blob> seeds{Blob(rule_file().begin(), rule_file().end())};
    for (const fs::directory_entry& entry : fs::directory_iterator(scenario_folder())) {
        // That one loads only beside the code that it names.
        if (entry.path().extension() != ".toml" || entry.path().stem() == "code") continue;
        detail::data::Findings findings;
        std::string text = detail::data::read_bytes(entry.path(), findings).value_or("");
        text.append(scenarios_for_each_run - text.size() % scenarios_for_each_run, '\n');
        // Most mutations keep the length, so most seeds have one at which they are not run.
        if (entry.path().stem() != "movement") text += '\n';
        seeds.emplace_back(text.begin(), text.end());
    }
    std::ranges::sort(seeds);
    return seeds;
}

}  // namespace

Target rules_target() { return {"rules", read_rules, rule_seeds, 8192}; }

}  // namespace ft::fuzz
