#include "data/replay/audit.hpp"

#include <fmt/core.h>

#include "data/replay/blocks.hpp"
#include "foretick/data/replay.hpp"

namespace ft::detail::replay {
namespace {

std::uint32_t hash_field(const FieldLayout& field, const Value& block) {
    BitWriter out;
    write_value(field.format(), block.at(field.offset), out, Precision::exact);
    return checksum(out.bytes());
}

void pass_through_wire(const FieldLayout& field, Value& block) {
    BitWriter out;
    write_value(field.format(), block.at(field.offset), out);
    BitReader in(out.bytes());
    read_value(field.format(), block.at(field.offset), in);
}

Result<> differs(Tick tick, std::string_view what) {
    return failure(ErrorCode::malformed, fmt::format("on tick {}, {}", tick.number, what));
}

}  // namespace

void Audit::note(WorldState& world, const RecorderSight& sight, Tick tick) {
    Frame& frame = frames_.emplace_back(Frame{tick});
    for (const auto& actor : world.actors) {
        if (!actor->alive() || sight.lets_go_of(*actor)) continue;
        const FieldMask fields = sight.fields(*actor);
        if (fields == 0 && !RecorderSight::always_has(*actor)) continue;
        frame.actors.push_back({actor->id, actor->layout->index, fields});
        Value block = shown_block(*actor, world.side == Side::client);
        each_bit(fields, [&](std::uint32_t index) {
            const FieldLayout& field = actor->layout->fields[index];
            erase_items(sight.denied(field, *actor), field, block);
            pass_through_wire(field, block);
            frame.hashes.push_back(hash_field(field, block));
        });
    }
}

Result<> Audit::compare(Replay& replay) const {
    const World& world = replay.world();
    replay.seek(replay.info().first_tick);
    for (const Frame& frame : frames_) {
        while (world.tick() < frame.tick && replay.step()) continue;
        if (replay.error()) return tl::unexpected(*replay.error());
        if (world.tick() != frame.tick) return differs(frame.tick, "the replay has nothing");
        if (Result<> same = compare(frame, Access::state(world)); !same) return same;
    }
    return replay.finished() ? Result<>{} : differs(world.tick() + 1, "nothing was recorded");
}

Result<> Audit::compare(const Frame& frame, const WorldState& world) {
    auto hash = frame.hashes.begin();
    for (const Sighting& seen : frame.actors) {
        const auto difference = [&](std::string_view what) {
            return differs(frame.tick,
                           fmt::format("actor {}.{} {}", seen.id.index, seen.id.generation, what));
        };
        const ActorRecord* actor = find_actor(world, seen.id);
        if (actor == nullptr) return difference("is missing");
        const ClassLayout& layout = *actor->layout;
        if (layout.index != seen.type || (seen.fields & ~layout.all_fields()) != 0)
            return difference("is of another class");
        for (std::size_t i = 0; i < layout.fields.size(); ++i) {
            if ((seen.fields & field_bit(i)) == 0) continue;
            if (*hash++ != hash_field(layout.fields[i], actor->block))
                return difference("differs in " + layout.fields[i].name);
        }
    }
    const auto is_proxy = [](const auto& actor) {
        return actor->alive() && actor->role != Role::authority;
    };
    if (std::ranges::count_if(world.actors, is_proxy) == std::ssize(frame.actors)) return {};
    return differs(frame.tick, "the replay has an actor that it should not");
}

}  // namespace ft::detail::replay
