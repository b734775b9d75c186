#include <fmt/format.h>

#include <algorithm>

#include "foretick/session/test_bed.hpp"
#include "replication/censor.hpp"
#include "session/server_state.hpp"

namespace ft {

using namespace detail;

namespace {

/// Whether the client's value is the server's: as predicted, as quantised, or as both started.
bool agrees(const FieldLayout& field, const Value& ours, const void* found, bool predicted) {
    const void* expected = ours.at(field.offset);
    if (predicted) return same_value(field.format(), expected, found, field.tolerance);
    BitWriter a;
    BitWriter b;
    write_value(field.format(), expected, a);
    write_value(field.format(), found, b);
    if (std::ranges::equal(a.bytes(), b.bytes())) return true;
    // A rotation, for one, need not quantise to the code that it was restored from.
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it is read into by address.
    Value sent = ours;
    BitReader in(a.bytes());
    read_value(field.format(), sent.at(field.offset), in);
    return same_value(field.format(), sent.at(field.offset), found);
}

/// The same without the items that the viewer is denied, though its own predicted code may make
/// them.
bool agrees(std::size_t index, ActorRecord& ours, const ActorRecord& theirs, PlayerRecord& viewer,
            bool predicted) {
    const FieldLayout& field = ours.layout->fields[index];
    const FieldLayout& their_field = theirs.layout->fields[index];
    const Censor censor(field, ours, viewer);
    if (censor.idle())
        return agrees(field, ours.block, theirs.block.at(their_field.offset), predicted);
    Value expected = ours.block;
    Value found = theirs.block;
    censor.apply(field, expected);
    if (predicted) erase_items(censor.denied, their_field, found);
    return agrees(field, expected, found.at(their_field.offset), predicted);
}

Result<> difference(const ActorRecord& actor, std::string_view what) {
    return failure(ErrorCode::malformed, fmt::format("{} {}.{}: {}", actor.layout->name(),
                                                     actor.id.index, actor.id.generation, what));
}

Result<> compare_actor(const Mirror& mirror, const ActorRecord* theirs, PlayerRecord& viewer,
                       const Slot& slot, Role role) {
    ActorRecord& ours = *mirror.actor;
    if (theirs == nullptr) return difference(ours, "the client lacks it");
    if (theirs->layout->name() != ours.layout->name())
        return difference(ours, "the client has it as a " + theirs->layout->name());
    if (theirs->role != role) return difference(ours, "the client has it in another role");
    const FieldMask predicted = slot.member ? ours.layout->predicted & ~mirror.large : 0;
    for (std::size_t i = 0; i < ours.layout->fields.size(); ++i) {
        const FieldLayout& field = ours.layout->fields[i];
        if ((slot.allowed & field_bit(i)) == 0) continue;
        if (agrees(i, ours, *theirs, viewer, (predicted & field_bit(i)) != 0)) continue;
        return difference(ours, "the client differs in " + field.name);
    }
    return {};
}

/// A level's actor that has never been sent must still be as both sides placed it.
Result<> compare_untouched(const Mirror* mirror, const WorldState& copy, PlayerRecord& viewer) {
    if (mirror == nullptr || !mirror->pristine || mirror->actor->placement == Placement::fixed)
        return {};
    const ActorRecord& ours = *mirror->actor;
    return compare_actor(
        *mirror, find_actor(copy, ours.id), viewer, {.allowed = ours.layout->all_fields()},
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
        if (Result<> same =
                compare_untouched(state.replicator.mirror_of(actor.get()), copy, seat->player());
            !same)
            return same;
        if (observer == nullptr) continue;
        Result<> same = compare_actor(
            *state.replicator.mirror_of(actor.get()), find_actor(copy, actor->id), seat->player(),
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
