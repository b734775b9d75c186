#include "data/replay/stage.hpp"

#include "prediction/events.hpp"
#include "world/calls.hpp"
#include "world/levels.hpp"
#include "world/lifecycle.hpp"
#include "world/notifications.hpp"
#include "world/tick.hpp"

namespace ft::detail::replay {
namespace {

void end_each(WorldState& world, EndReason reason, const auto& chosen) {
    // NOLINTNEXTLINE(modernize-loop-convert): `on_end` may spawn more.
    for (std::size_t i = 0, count = world.actors.size(); i < count; ++i) {
        ActorRecord& actor = *world.actors[i];
        if (actor.alive() && chosen(actor)) end_actor(actor, reason);
    }
}

}  // namespace

ActorRecord* Stage::actor_in(Slot slot) const {
    return slot < actors_.size() ? living(actors_[slot]) : nullptr;
}

/// A placed actor's id holds its place in the level's list, which a later build may have changed.
ActorId Stage::translate(ActorId id) const {
    const LevelVisit visit = scene_.level();
    if (visit.serial == 0 || id != placed_id(visit, id.index)) return id;
    const auto& ordinals = cast_.levels[visit.index].ordinals;
    return id.index < ordinals.size() && ordinals[id.index] ? placed_id(visit, *ordinals[id.index])
                                                            : ActorId{};
}

bool Stage::carry_on() {
    const auto simulates = [](const Cast::Class& type) {
        return type.layout != nullptr && type.layout->info->tick.simulated;
    };
    if (std::ranges::none_of(cast_.classes, simulates)) return true;
    run_simulated_tick(world_, world_.tick);
    for (Slot slot = 0; slot < actors_.size(); ++slot) {
        const ActorRecord* actor = actor_in(slot);
        if (actor == nullptr || !actor->layout->info->tick.simulated) continue;
        if (!write_fields(slot, known_fields(scene_.actors()[slot]))) return false;
    }
    return true;
}

bool Stage::show(const Entry& entry) {
    switch (entry.op) {
        case Op::level: enter_level(); break;
        case Op::spawn: spawn(entry.subject); break;
        case Op::change:
        case Op::unset: return write_fields(entry.subject, entry.fields);
        case Op::call: return run(entry);
        case Op::end: remove(entry.subject, entry.exit); break;
        case Op::tick:
        case Op::correction: break;
    }
    return true;
}

void Stage::settle() {
    if (std::exchange(new_level_, false)) remove_destroyed();
    // Only now, so that actors that arrive together can find each other.
    for (const Actor& arrival : arrivals_) {
        if (ActorRecord* actor = living(arrival)) begin_actor(*actor);
    }
    arrivals_.clear();
    notify(world_);
}

void Stage::clear() {
    end_each(world_, EndReason::out_of_relevancy, [](const ActorRecord&) { return true; });
    world_.level = {};
    actors_.clear();
}

bool Stage::fill() {
    if (scene_.level().serial != 0) enter_level();
    for (Slot slot = 0; slot < scene_.actors().size(); ++slot) {
        const SceneActor& actor = scene_.actors()[slot];
        if (actor.type == nullptr) continue;
        spawn(slot);
        if (!write_fields(slot, known_fields(actor))) return false;
    }
    return true;
}

void Stage::enter_level() {
    const LevelVisit visit = scene_.level();
    const std::optional<std::uint32_t> index = cast_.levels[visit.index].index;
    new_level_ = index.has_value();
    if (index) return detail::enter_level(world_, {visit.serial, *index}, {});
    end_each(world_, EndReason::level_change,
             [](const ActorRecord& actor) { return actor.placement.has_value(); });
    world_.level = {};
}

/// Those of the level's actors that the scene lacks had been destroyed by then.
void Stage::remove_destroyed() {
    BitSet present;
    for (const Actor& actor : actors_) {
        if (const ActorRecord* record = living(actor)) present.insert(record->index);
    }
    for (const std::optional<std::uint32_t>& ordinal :
         cast_.levels[scene_.level().index].ordinals) {
        ActorRecord* actor =
            ordinal ? find_actor(world_, placed_id(world_.level, *ordinal)) : nullptr;
        if (actor != nullptr && actor->placement == Placement::destructible &&
            !present.contains(actor->index))
            end_actor(*actor, EndReason::destroyed);
    }
}

void Stage::spawn(Slot slot) {
    const SceneActor& recorded = scene_.actors()[slot];
    const Cast::Class& type = cast_.classes[scene_.type_of(recorded)];
    if (slot >= actors_.size()) actors_.resize(slot + 1);
    actors_[slot] = {};
    if (type.layout == nullptr) return;

    ActorRecord* actor = find_actor(world_, translate(recorded.id));
    if (source_of(recorded.id) == IdSource::server) {
        // A client may lose an actor and get it again within one frame.
        if (actor != nullptr) end_actor(*actor, EndReason::out_of_relevancy);
        actor = allocate_actor(world_, *type.layout, Role::simulated_proxy, recorded.id);
        arrivals_.push_back(handle(actor));
    }
    if (actor == nullptr || actor->layout != type.layout || actor->role == Role::authority) return;
    each_bit(type.always_present, [&](std::uint32_t i) { actor->header().absent[i] = false; });
    actors_[slot] = handle(*actor);
}

bool Stage::write_fields(Slot slot, FieldMask fields) {
    ActorRecord* actor = actor_in(slot);
    if (actor == nullptr) return true;
    const SceneActor& recorded = scene_.actors()[slot];
    const Cast::Class& type = cast_.classes[scene_.type_of(recorded)];
    bool possible = true;
    each_bit(fields, [&](std::uint32_t index) {
        const auto& [field, binding] = type.fields[index];
        if (field == nullptr) return;
        Cursor in(recorded.fields[index].value);
        if (in.left() > 0) {
            binding.read(in, actor->block.at(field->offset), translate_);
            possible &= in.done();
        } else {
            const Value placed = actor->placement ? placed_state(*actor) : Value();
            const Value& first = placed ? placed : actor->layout->defaults;
            field->info.type.assign(actor->block.at(field->offset), first.at(field->offset));
        }
    });
    take_proxy_role(*actor);
    touch(*actor, 0);
    return possible;
}

bool Stage::run(const Entry& call) {
    settle();
    const Cast::Message& message = cast_.messages[call.message];
    ActorRecord* actor = actor_in(call.subject);
    if (actor == nullptr || message.layout == nullptr) return true;
    Value arguments(message.layout->part);
    Cursor in(call.bytes);
    message.binding.read(in, arguments.at(), translate_);
    if (!in.done()) return false;
    message.event ? play_event(*actor, *message.layout, arguments.at(), confirmed({}))
                  : run_call(*actor, *message.layout, arguments.at(), {});
    return true;
}

void Stage::remove(Slot slot, Exit exit) {
    settle();
    ActorRecord* actor = actor_in(slot);
    if (actor == nullptr) return;
    actors_[slot] = {};
    exit == Exit::torn_off ? adopt(*actor) : end_actor(*actor, static_cast<EndReason>(exit));
}

}  // namespace ft::detail::replay
