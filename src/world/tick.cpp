#include "world/tick.hpp"

#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

/// Runs `action` on the chosen actors of a set, in the order of their ids: the same on both sides.
void run_each(WorldState& world, const BitSet& set, const auto& chosen, const auto& action) {
    std::vector<Actor>& due = world.due;
    due.clear();
    set.each([&](std::uint32_t index) {
        if (chosen(*world.actors[index])) due.push_back(handle(*world.actors[index]));
    });
    if (world.side == Side::client) std::ranges::sort(due, {}, &Actor::id);
    for (const Actor& actor : due) {
        // An earlier actor may have stopped it.
        ActorRecord* record = living(actor);
        if (record != nullptr && set.contains(record->index) && chosen(*record)) action(*record);
    }
}

/// The same on both sides, as a predicted spawn's id is not at first.
std::uint32_t identity_of(const ActorRecord& actor) {
    const std::uint64_t key = actor.spawn_key.current;
    return actor.spawn_key ? static_cast<std::uint32_t>((key * 0x9e3779b97f4a7c15) >> 34)
                           : actor.id.index;
}

/// What `on_tick` goes by. A predicted spawn goes by its age, because a late command moves it in
/// time.
std::int64_t clock_of(const ActorRecord& actor) {
    return actor.spawn_key ? actor.world->tick - actor.born : actor.world->tick.number;
}

/// What a predicted actor does by itself in a phase follows from the stamp of that tick's input.
void run_predictably(ActorRecord& actor, Phase phase, const TickHooks& hooks, const auto& action) {
    WorldState& world = *actor.world;
    if (actor.predictor != nullptr || actor.controller != nullptr ||
        actor.role == Role::autonomous_proxy) {
        // A press keeps its keys when it runs late, and they differ from those that its own tick
        // then had without it.
        const bool pressed = phase == Phase::movement && actor.press;
        const Tick input_tick = pressed ? *actor.press : world.tick;
        const auto stamp = static_cast<std::uint32_t>(phase == Phase::timers ? clock_of(actor)
                                                                             : input_tick.number);
        world.window = {PredictionKey::root(PredictionKey::Origin::input, stamp)
                            .dependent(identity_of(actor))
                            .dependent(static_cast<std::uint32_t>(phase) + (pressed ? 1 : 0))};
    }
    world.acting = &actor;
    if (world.on_side_effect) hooks.window_opened();
    action();
    if (world.on_side_effect) hooks.window_closed();
    world.acting = nullptr;
    world.window = {};
}

bool tick_is_due(const ActorRecord& actor) {
    return actor.header().ticking &&
           (clock_of(actor) + identity_of(actor)) % actor.layout->tick_interval == 0;
}

void run_timers(WorldState& world) {
    while (!world.expiries.empty() && world.expiries.begin()->first <= world.tick) {
        ActorRecord& actor = *world.actors[world.expiries.begin()->second];
        set_lifespan(actor, {});
        handle(actor).destroy();
    }
    while (!world.timers.empty() && world.timers.begin()->first <= world.tick) {
        world.timers.extract(world.timers.begin()).mapped()(world.step);
    }
}

void run_on_tick(WorldState& world, const TickHooks& hooks) {
    const auto chosen = [](const ActorRecord& actor) {
        return is_simulated(actor) && tick_is_due(actor);
    };
    run_each(world, world.ticking, chosen, [&](ActorRecord& actor) {
        run_predictably(actor, Phase::timers, hooks,
                        [&] { actor.layout->info->on_tick(handle(actor), world.step); });
    });
}

void run_on_input(WorldState& world, const TickHooks& hooks) {
    run_each(world, world.driven, is_simulated, [&](ActorRecord& actor) {
        run_predictably(actor, Phase::movement, hooks, [&] {
            actor.layout->info->on_input.run(handle(actor), actor.input.at(), world.step);
        });
    });
}

void run_systems(WorldState& world, Phase phase) {
    for (const SystemInfo& system : world.catalog->description.systems) {
        if (system.phase == phase) system.run(world.step);
    }
}

}  // namespace

bool is_simulated(const ActorRecord& actor) {
    if (actor.role == Role::authority) return actor.world->mode != Mode::resimulating;
    return actor.role == Role::autonomous_proxy;
}

void run_tick(WorldState& world, Tick tick, Mode mode, const TickHooks& hooks) {
    world.tick = tick;
    world.mode = mode;
    if (mode != Mode::resimulating) run_timers(world);
    run_on_tick(world, hooks);
    run_systems(world, Phase::timers);
    if (world.side == Side::server) {
        hooks.server();
        run_systems(world, Phase::server);
    }
    hooks.commands();
    run_systems(world, Phase::commands);
    run_systems(world, Phase::abilities);
    run_on_input(world, hooks);
    run_systems(world, Phase::movement);
    world.mode = Mode::idle;
}

void rebase(WorldState& world, Tick tick) {
    const std::int64_t shift = tick - std::exchange(world.tick, tick);
    for (auto& [due, action] : std::exchange(world.timers, {}))
        world.timers.emplace(due + shift, std::move(action));
    for (const auto& [due, index] : std::exchange(world.expiries, {})) {
        world.expiries.insert({due + shift, index});
        world.actors[index]->expiry = due + shift;
    }
}

bool carries_on(const ActorRecord& actor) {
    return actor.role == Role::simulated_proxy && actor.layout->info->tick.simulated &&
           actor.layout->info->on_tick && actor.header().ticking;
}

void run_simulated_tick(ActorRecord& actor, Tick tick) {
    WorldState& world = *actor.world;
    const Tick predicted = std::exchange(world.tick, tick);
    if (actor.alive() && carries_on(actor) && tick_is_due(actor))
        actor.layout->info->on_tick(handle(actor), world.step);
    world.tick = predicted;
}

void run_simulated_tick(WorldState& world, Tick tick) {
    run_each(world, world.ticking, carries_on,
             [&](ActorRecord& actor) { run_simulated_tick(actor, tick); });
}

}  // namespace ft::detail
