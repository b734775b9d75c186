#include "abilities/ticks.hpp"

#include <utility>

#include "abilities/attributes.hpp"
#include "abilities/effects.hpp"
#include "abilities/runner.hpp"
#include "abilities/show.hpp"

namespace ft::detail::abilities {
namespace {

/// Runs `action` on each actor that may have something due, in the order of their ids.
void run_each_due(Step& step, void (*action)(Operation&)) {
    Runtime& runtime = *step.world().context<Runtime>();
    std::vector<Actor>& due = runtime.due;
    due.clear();
    if (!step.resimulating()) runtime.schedule.take_due(step.tick(), due);
    for (const Actor& actor : step.predicted()) {
        if (actor.has<Abilities>()) due.push_back(actor);
    }
    for (const Actor& actor : due) {
        if (!actor) continue;
        Operation operation(runtime, actor, actor.edit<Abilities>());
        action(operation);
        conclude(operation);
    }
}

void cancel_all(Runner& runner) {
    for (const RunHandle run : oldest_first(runner.own.runs, [](const RunState&) { return true; }))
        runner.finish(run, AbilityEnding::cancelled);
}

}  // namespace

void with_locals(const Actor& actor, const std::function<void(Runner&)>& action) {
    World& world = actor.world();
    const bool ours = actor.owned_here() || actor.owner() == PlayerId::none;
    if (!ours || actor.role() < Role::autonomous_proxy || world.step().resimulating()) return;
    Runtime& runtime = runtime_of(actor);
    Operation operation(runtime, actor, actor.edit<Abilities>());
    // Like a command, it counts from the next tick.
    if (!world.in_tick() && !operation.authority) operation.clock = operation.now + 1;
    const ScopedPredictionWindow unkeyed(world.step(), PredictionKey{}, actor);
    Runner runner(operation, runtime.locals[actor.id()]);
    action(runner);
    runner.settle_all();
    if (!operation.stage_changed || !actor.owned_here()) return;
    runtime.deferred.emplace_back([avatar = avatar_of(actor, operation.state)] {
        if (avatar) show_stage(avatar);
    });
}

void run_timers_phase(Step& step) { run_each_due(step, run_effect_timers); }

void run_abilities_phase(Step& step) {
    run_each_due(step, [](Operation& operation) { Runner(operation).run_due(operation.now); });
    Runtime& runtime = *step.world().context<Runtime>();
    runtime.due.clear();
    for (const auto& [id, state] : runtime.locals) {
        if (!state.runs.empty() || state.montage.serial != 0)
            runtime.due.push_back(step.world().find(id));
    }
    for (const Actor& actor : runtime.due) {
        if (actor) with_locals(actor, [&](Runner& runner) { runner.run_due(step.tick()); });
    }
}

void run_deferred(Step& step) {
    Runtime& runtime = *step.world().context<Runtime>();
    if (step.resimulating()) return;
    for (const std::function<void()>& action : std::exchange(runtime.deferred, {})) action();
    if (step.world().find(step.world().local_player())) show_secrets_to_host(runtime);
}

void begin_system(Actor actor) {
    if (actor.role() != Role::authority || !actor.has<Abilities>()) return;
    Operation operation(runtime_of(actor), actor, actor.edit<Abilities>());
    State& state = operation.state;
    // It may be a copy of another actor's.
    state.alarm = no_tick;
    state.last_alarm = {};
    state.seed = static_cast<std::uint32_t>(operation.world.secret_roll() * 0x1p32);
    for (const Id attribute : operation.book.derived_by_code) mark_stale(operation, attribute);
    steady(operation);
    drive_mover(operation);
    conclude(operation);
}

void end_system(Actor actor) {
    Runtime& runtime = runtime_of(actor);
    if (actor.role() == Role::authority && actor.has<Abilities>()) {
        Operation operation(runtime, actor, actor.edit<Abilities>());
        Runner runner(operation);
        cancel_all(runner);
        conclude(operation);
    }
    tell_of_departure(actor);
    if (runtime.locals.contains(actor.id())) {
        with_locals(actor, cancel_all);
        // Not at once, since one of their steps may be what ended the actor.
        runtime.deferred.emplace_back([&runtime, id = actor.id()] { runtime.locals.erase(id); });
    }
    runtime.followers.erase(actor.id());
    show_stage(actor);
}

}  // namespace ft::detail::abilities
