#include <fmt/format.h>

#include <algorithm>

#include "foretick/session/test_bed.hpp"
#include "session/server_state.hpp"

namespace ft {

using namespace detail;

namespace {

/// Whether the client's value is the server's: as predicted, as quantised, or as both started.
bool agrees(const FieldLayout& field, const ActorRecord& ours, const ActorRecord& theirs,
            std::size_t their_offset, bool predicted) {
    const void* expected = ours.block.at(field.offset);
    const void* found = theirs.block.at(their_offset);
    if (predicted) return same_value(field.format(), expected, found, field.tolerance);
    BitWriter a;
    BitWriter b;
    write_value(field.format(), expected, a);
    write_value(field.format(), found, b);
    if (std::ranges::equal(a.bytes(), b.bytes())) return true;
    // A rotation, for one, need not quantise to the code that it was restored from.
    Value sent = ours.block;
    BitReader in(a.bytes());
    read_value(field.format(), sent.at(field.offset), in);
    return same_value(field.format(), sent.at(field.offset), found);
}

Result<> difference(const ActorRecord& actor, std::string_view what) {
    return failure(ErrorCode::malformed, fmt::format("{} {}.{}: {}", actor.layout->name(),
                                                     actor.id.index, actor.id.generation, what));
}

Result<> compare_actor(const ActorRecord& ours, const ActorRecord* theirs, const Mirror& mirror,
                       const Slot& slot, Role role) {
    if (theirs == nullptr) return difference(ours, "the client lacks it");
    if (theirs->layout->name() != ours.layout->name())
        return difference(ours, "the client has it as a " + theirs->layout->name());
    if (theirs->role != role) return difference(ours, "the client has it in another role");
    const FieldMask predicted = slot.member ? ours.layout->predicted & ~mirror.large : 0;
    for (std::size_t i = 0; i < ours.layout->fields.size(); ++i) {
        const FieldLayout& field = ours.layout->fields[i];
        if ((slot.allowed & field_bit(i)) == 0) continue;
        if (agrees(field, ours, *theirs, theirs->layout->fields[i].offset,
                   (predicted & field_bit(i)) != 0))
            continue;
        return difference(ours, "the client differs in " + field.name);
    }
    return {};
}

/// A level's actor that has never been sent must still be as both sides placed it.
Result<> compare_untouched(const Mirror* mirror, const WorldState& copy) {
    if (mirror == nullptr || !mirror->pristine || mirror->actor->placement == Placement::fixed)
        return {};
    const ActorRecord& ours = *mirror->actor;
    return compare_actor(
        ours, find_actor(copy, ours.id), *mirror, {.allowed = ours.layout->all_fields()},
        std::clamp(ours.header().remote_role, Role::dumb_proxy, Role::simulated_proxy));
}

}  // namespace

Result<> compare(const Server& server, const Client& client) {
    ServerState& state = ServerState::of(server);
    const WorldState& copy = Access::state(client.world());
    const Seat* seat = state.lobby ? state.lobby->seat_of(copy.local_player) : nullptr;
    if (seat == nullptr || !client.playing())
        return failure(ErrorCode::disconnected, "the client is not playing on this server");
    const auto observed = [&](const ActorRecord* actor) {
        const Mirror* mirror = state.replicator.mirror_of(actor);
        return mirror != nullptr ? mirror->observer(seat->viewer().index()) : nullptr;
    };
    for (const auto& actor : state.world.actors) {
        const Observer* observer = actor->alive() ? observed(actor.get()) : nullptr;
        if (Result<> same = compare_untouched(state.replicator.mirror_of(actor.get()), copy); !same)
            return same;
        if (observer == nullptr) continue;
        Result<> same = compare_actor(
            *actor, find_actor(copy, actor->id), *state.replicator.mirror_of(actor.get()),
            seat->viewer().slot(observer->slot), role_for(*actor, seat->player()));
        if (!same) return same;
    }
    for (const auto& actor : copy.actors) {
        if (!actor->alive() || actor->role == Role::authority) continue;
        const ActorRecord* original = find_actor(state.world, actor->id);
        if (actor->placement ? original == nullptr : observed(original) == nullptr)
            return difference(*actor, "the client should not have it");
    }
    return {};
}

}  // namespace ft
