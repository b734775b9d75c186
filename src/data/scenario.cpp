#include "foretick/data/scenario.hpp"

#include <algorithm>
#include <utility>

#include "abilities/runtime.hpp"
#include "data/loader.hpp"
#include "data/scenario_game.hpp"
#include "data/scenario_stage.hpp"

namespace ft {
namespace {

using namespace detail::data;

std::vector<Diagnostic> check_options(const ScenarioOptions& options) {
    std::vector<Diagnostic> errors;
    const Duration round_trip = options.round_trip.value_or(Duration{});
    const double loss = options.loss.value_or(0);
    if (round_trip < Duration{} || round_trip > max_scenario_round_trip)
        errors.emplace_back().message = "the round trip must be from 0 to 2 seconds";
    if (!(loss >= 0 && loss <= 1)) errors.emplace_back().message = "the loss must be from 0 to 1";
    return errors;
}

void play(Script& script, Game& game, const ScenarioOptions& options, ScenarioResult& result) {
    script.seed = options.seed.value_or(script.seed);
    script.link = LinkChange{options.round_trip, {}, options.loss}.applied_to(script.link);
    describe_classes(game, script);
    result.errors = check_classes(game, script);
    Stage stage(script, game, options);
    if (const Result<> described = game.check(); !described)
        result.errors.push_back({script.where, described.error().message});
    if (result.errors.empty()) stage.run(result);
}

}  // namespace

ScenarioResult run_scenario(const std::filesystem::path& file, const ScenarioOptions& options) {
    ScenarioResult result{.errors = check_options(options)};
    if (!result.errors.empty()) return result;

    Loader loader;
    loader.load(file, {});
    Script* script = loader.scripts.empty() ? nullptr : loader.scripts.data();
    Game game(
        {.name = "scenario", .tick_rate = (script != nullptr ? *script : Script{}).tick_rate});
    if (options.describe) options.describe(game);
    LoadedRules loaded = loader.finish([&](Rules rules, std::vector<Diagnostic>& diagnostics) {
        describe_abilities(game).rules(std::move(rules));
        detail::abilities::Runtime trial = detail::abilities::runtime_of(game);
        make_rulebook(trial, diagnostics);
        return std::move(trial.book);
    });
    result.errors = std::move(loaded.errors);
    result.warnings = std::move(loaded.warnings);
    if (result.errors.empty() && (script == nullptr || script->cast.empty()))
        result.errors.push_back(
            {SourceFile(file, {}).where(0), "this is no scenario, since it has no [actors]"});
    if (result.errors.empty()) play(*script, game, options, result);
    return result;
}

}  // namespace ft
