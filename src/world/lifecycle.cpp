#include "world/lifecycle.hpp"

#include <fmt/format.h>

#include "world/notifications.hpp"
#include "world/ownership.hpp"

namespace ft::detail {
namespace {

/// With one more, a generation would wrap around and repeat an id.
constexpr std::uint32_t last_life = (1U << 30) - 1;

ActorRecord& take_record(WorldState& world) {
    if (world.free_actors.empty()) {
        ActorRecord& record = *world.actors.emplace_back(std::make_unique<ActorRecord>());
        record.world = &world;
        record.index = static_cast<std::uint32_t>(world.actors.size() - 1);
        return record;
    }
    const std::uint32_t index = world.free_actors.back();
    world.free_actors.pop_back();
    return *world.actors[index];
}

ActorId new_id(const ActorRecord& record) {
    return record.world->side == Side::server ? ActorId{record.index, 2 * record.life - 1}
                                              : client_id(record);
}

/// The spawn that the first simulation of this tick made, if a resimulation is asking again.
Actor earlier_spawn(const WorldState& world, PredictionKey key) {
    for (const Actor& actor : world.keyed_spawns) {
        ActorRecord* record = living(actor);
        if (record == nullptr || record->spawn_key != key) continue;
        record->born = world.tick;
        return actor;
    }
    return {};
}

bool can_be_predicted(const ClassLayout& layout) {
    const ClassOptions& options = layout.options();
    return options.remote_role != Role::none && !options.server_only && !options.send_once;
}

/// `on_begin` and `on_end` run at other moments on a client than on the server, and not in a
/// resimulation. So they must not take keys from the window that they happen to run in, nor
/// add to its side effects.
void run_in_window(WorldState& world, PredictionKey key, const auto& action) {
    const Window outer = std::exchange(world.window, {key, 0, world.window.foreseen});
    auto listener = std::exchange(world.on_side_effect, nullptr);
    action();
    world.on_side_effect = std::move(listener);
    world.window = outer;
}

void free_record(ActorRecord& actor) {
    WorldState& world = *actor.world;
    if (actor.life < last_life) world.free_actors.push_back(actor.index);
    actor = {.world = &world, .life = actor.life + 1, .index = actor.index};
}

}  // namespace

ActorRecord* allocate_actor(WorldState& world, const ClassLayout& layout, Role role, ActorId id) {
    if (world.free_actors.empty() && world.actors.size() == max_actors) {
        world.report(ErrorCode::over_limit,
                     fmt::format("cannot spawn {}: a world holds at most {} actors", layout.name(),
                                 max_actors));
        return nullptr;
    }
    ActorRecord& actor = take_record(world);
    actor.layout = &layout;
    actor.block = layout.defaults;
    actor.stage = ActorRecord::Stage::alive;
    actor.role = role;
    actor.id = id ? id : new_id(actor);
    if (id) world.by_id[key_of(id)] = &actor;
    if (layout.input != nullptr) actor.input = layout.input->defaults;
    return &actor;
}

void assign_initial(ActorRecord& actor, std::span<const Initial> initial) {
    for (const Initial& each : initial) {
        const std::uint32_t index = actor.layout->component_index(each.type);
        const ValuePart& component = actor.layout->components[index];
        component.type.assign(actor.block.at(component.offset), each.value);
        actor.header().absent[index] = false;
    }
}

void begin_actor(ActorRecord& actor) {
    WorldState& world = *actor.world;
    const ClassInfo& info = *actor.layout->info;
    start_notifying(actor);
    touch(actor, 0);
    world.population_changed = true;
    world.ticking.set(actor.index, info.on_tick != nullptr);
    if (info.rewound) world.rewound.insert(actor.index);
    if (!world.game_state && info.name == world.catalog->options().game_state)
        world.game_state = handle(actor);
    if (actor.role == Role::authority) set_lifespan(actor, info.options.lifespan);
    if (info.on_begin) run_in_window(world, actor.spawn_key, [&] { info.on_begin(handle(actor)); });
}

Actor spawn_ended(WorldState& world, const ClassLayout& layout, std::span<const Initial> initial) {
    ActorRecord* actor = allocate_actor(world, layout, Role::authority);
    if (actor == nullptr) return {};
    assign_initial(*actor, initial);
    actor->stage = ActorRecord::Stage::ended;
    world.ended.push_back(actor);
    return handle(*actor);
}

Actor spawn_actor(WorldState& world, std::string_view class_name,
                  std::span<const Initial> initial) {
    const ClassLayout* layout = world.catalog->find_class(class_name);
    const auto foreign = [&](const Initial& each) {
        return layout->component_index(each.type) == 0;
    };
    if (layout == nullptr || std::ranges::any_of(initial, foreign)) {
        world.report(ErrorCode::bad_argument,
                     fmt::format("cannot spawn {}: {}", class_name,
                                 layout == nullptr ? "there is no such class"
                                                   : "it was given a component that it lacks"));
        return {};
    }
    if (!layout->options().server_only) world.step.note("spawn", layout->name());
    const PredictionKey key = world.window.next_dependent();
    const bool on_behalf = key && world.acting != nullptr &&
                           world.acting->header().owner != PlayerId::none &&
                           can_be_predicted(*layout);
    if (on_behalf && world.acting->role == Role::autonomous_proxy)
        return world.predict_spawn(*layout, key, initial);
    if (world.mode == Mode::resimulating) {
        if (!key) return spawn_ended(world, *layout, initial);
        if (const Actor earlier = earlier_spawn(world, key)) return earlier;
    }
    ActorRecord* actor = allocate_actor(world, *layout, Role::authority);
    if (actor == nullptr) return {};
    assign_initial(*actor, initial);
    actor->spawn_key = key;
    actor->born = world.tick;
    if (on_behalf && world.side == Side::server) {
        if (world.acting->predictor != nullptr && world.window.foreseen)
            actor->unconfirmed_since = world.tick;
        set_owning_actor(*actor, &spawner_of(*world.acting));
    }
    const bool undecided = world.side == Side::client || world.stamp;
    if (key && undecided) world.keyed_spawns.push_back(handle(*actor));
    begin_actor(*actor);
    return handle(*actor);
}

void end_actor(ActorRecord& actor, EndReason reason) {
    if (actor.stage == ActorRecord::Stage::ended) return;
    WorldState& world = *actor.world;
    if (actor.role == Role::autonomous_proxy && world.mode != Mode::idle)
        return suspend_actor(actor, reason);
    const bool was_alive = actor.alive();
    actor.stage = ActorRecord::Stage::ended;
    actor.end_reason = reason;
    world.ended.push_back(&actor);
    world.population_changed = true;
    world.ticking.erase(actor.index);
    world.driven.erase(actor.index);
    world.by_id.erase(key_of(actor.id));
    set_lifespan(actor, {});
    if (was_alive && actor.layout->info->on_end)
        run_in_window(world, {}, [&] { actor.layout->info->on_end(handle(actor), reason); });
    for (ActorRecord* sub_object : unlink(actor)) end_actor(*sub_object, reason);
}

void suspend_actor(ActorRecord& actor, EndReason reason) {
    if (!actor.alive()) return;
    actor.stage = ActorRecord::Stage::suspended;
    actor.end_reason = reason;
    actor.world->population_changed = true;
}

void revive_actor(ActorRecord& actor) {
    actor.world->population_changed |= !actor.alive();
    actor.stage = ActorRecord::Stage::alive;
    actor.unnotified = false;
    touch(actor, 0);
}

void set_lifespan(ActorRecord& actor, Duration lifespan) {
    WorldState& world = *actor.world;
    if (actor.expiry) world.expiries.erase({*actor.expiry, actor.index});
    actor.expiry.reset();
    if (lifespan <= Duration{}) return;
    actor.expiry = world.tick + std::max<std::int64_t>(1, world.catalog->ticks(lifespan));
    world.expiries.insert({*actor.expiry, actor.index});
}

void take_proxy_role(ActorRecord& actor) {
    actor.role = std::clamp(actor.header().remote_role, Role::dumb_proxy, Role::simulated_proxy);
    actor.world->driven.erase(actor.index);
}

void adopt(ActorRecord& actor) {
    actor.world->driven.erase(actor.index);
    actor.role = Role::authority;
    actor.torn_off = true;
    // From now on this machine must end it with its parent.
    if (ActorRecord* parent = find_actor(*actor.world, actor.header().parent))
        set_parent(actor, parent);
    set_lifespan(actor, actor.layout->options().lifespan);
}

void settle_spawns(WorldState& world, const std::function<bool(const ActorRecord&)>& decided,
                   Verdict verdict) {
    std::vector<Actor> settled;
    std::erase_if(world.keyed_spawns, [&](const Actor& actor) {
        const ActorRecord* record = Access::record(actor);
        if (record != nullptr && !decided(*record)) return false;
        settled.push_back(actor);
        return true;
    });
    for (const Actor& actor : settled) {
        ActorRecord* record = living(actor);
        if (record != nullptr && verdict != Verdict::accepted)
            end_actor(*record, EndReason::rejected);
    }
}

void retire(WorldState& world) {
    for (ActorRecord* actor : world.touched) actor->touched = 0;
    for (ActorRecord* actor : world.ended) free_record(*actor);
    world.touched.clear();
    world.ended.clear();
    world.discarded_edits.clear();
}

}  // namespace ft::detail
