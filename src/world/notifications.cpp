#include "world/notifications.hpp"

#include "core/scalar.hpp"

namespace ft::detail {
namespace {

/// Brings `seen` up to date, in which a reference that does not resolve is empty.
FieldMask catch_up(ActorRecord& actor, Value& old) {
    const ClassLayout& layout = *actor.layout;
    FieldMask changed = 0;
    const FieldMask suspects =
        (std::exchange(actor.unseen, 0) & layout.notifying) | layout.references;
    each_bit(suspects, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        const ActorId unresolved;
        const void* now = actor.block.at(field.offset);
        const bool reference = (layout.references & field_bit(index)) != 0;
        if (reference && find_actor(*actor.world, load<ActorId>(now)) == nullptr) now = &unresolved;
        if (same_value(field.format(), now, actor.seen.at(field.offset), 0, actor.world->scratch))
            return;
        if (!old) old = Value(layout.components);
        layout.copy_fields(field_bit(index), old, actor.seen);
        field.info.type.assign(actor.seen.at(field.offset), now);
        changed |= field_bit(index);
    });
    return changed;
}

void notify(ActorRecord& actor) {
    actor.unnotified = false;
    WorldState& world = *actor.world;
    const std::uint32_t class_index = actor.layout->index;
    world.old_values.resize(world.catalog->classes.size());
    Value old = std::move(world.old_values[class_index]);
    each_bit(catch_up(actor, old), [&](std::uint32_t index) {
        const FieldLayout& field = actor.layout->fields[index];
        if (!actor.alive() || actor.header().absent[field.guard]) return;
        field.info.on_change(handle(actor), old.at(field.offset));
    });
    world.old_values[class_index] = std::move(old);
}

}  // namespace

void start_notifying(ActorRecord& actor) {
    if (actor.layout->notifying == 0 || !actor.world->shows()) return;
    actor.seen = actor.layout->defaults;
    if (actor.layout->references != 0) actor.world->referrers.push_back(handle(actor));
}

void notify(WorldState& world) {
    if (std::exchange(world.population_changed, false)) {
        std::erase_if(world.referrers, [](const Actor& actor) { return !actor; });
        world.unnotified.insert(world.unnotified.end(), world.referrers.begin(),
                                world.referrers.end());
    }
    const std::size_t count = world.unnotified.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (ActorRecord* actor = living(world.unnotified[i])) notify(*actor);
    }
    world.unnotified.erase(world.unnotified.begin(),
                           world.unnotified.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace ft::detail
