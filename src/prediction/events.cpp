#include "prediction/events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "foretick/prediction/events.hpp"
#include "world/calls.hpp"
#include "world/witness.hpp"

namespace ft::detail {
namespace {

Result<Buffer> encode_event(WorldState& world, const MessageLayout* layout, const void* event) {
    if (layout == nullptr) {
        return failure(ErrorCode::bad_argument,
                       "this type is no event; describe it with game.event");
    }
    if (world.outbox.size() == max_calls_in_a_tick) {
        return failure(ErrorCode::over_limit,
                       fmt::format("cannot emit {}: the limit is {} calls and events in a tick",
                                   layout->name(), max_calls_in_a_tick));
    }
    return encode_message(world, *layout, event, max_event_bytes);
}

/// Whether the server will emit this too. A client's own commands have keys of a server's kind.
bool is_prediction(const ActorRecord& actor, PredictionKey key) {
    return key && (actor.role != Role::authority || key.origin() != PredictionKey::Origin::server);
}

void narrow(WorldState& world, std::optional<std::vector<PlayerId>>& players,
            const std::function<bool(Player)>& audience) {
    if (!players) {
        players.emplace();
        for (const Player& player : world.facade.players()) players->push_back(player.id());
        if (world.facade.find(recording_viewer)) players->push_back(recording_viewer);
    }
    std::erase_if(*players, [&](PlayerId id) { return !audience(world.facade.find(id)); });
}

}  // namespace

PlayerId predicting_player(const ActorRecord& subject) {
    const WorldState& world = *subject.world;
    if (!world.window.key) return PlayerId::none;
    const ActorRecord& acting = world.acting != nullptr ? *world.acting : subject;
    // One that has just ended has left its group, but its player has predicted this far.
    if (!acting.alive()) return acting.header().owner;
    return acting.predictor != nullptr ? acting.predictor->id : PlayerId::none;
}

void emit_event(Actor actor, TypeKey type, const void* event,
                const std::function<bool(Player)>& audience) {
    ActorRecord* record = Access::record(actor);
    if (record == nullptr) return;
    WorldState& world = *record->world;
    const PredictionKey key = world.window.next_dependent();
    const MessageLayout* layout = find_message(world.catalog->events, type);
    Result<Buffer> bytes = encode_event(world, layout, event);
    if (!bytes) return world.report(bytes.error().code, bytes.error().message);

    OutgoingCall emitted{.actor = handle(*record),
                         .rpc = layout,
                         .arguments = std::move(*bytes),
                         .kind = OutgoingCall::Kind::event,
                         .key = key,
                         .tick = world.tick};
    if (world.side == Side::server) {
        emitted.audience = audience_of(*record, *layout);
        if (audience) narrow(world, emitted.audience, audience);
        emitted.predictor = predicting_player(*record);
    } else if (is_prediction(*record, key)) {
        emitted.predictor = world.local_player;
    } else if (record->role != Role::authority || world.mode == Mode::resimulating) {
        return;
    }
    if (emitted.is_for(emitted.predictor)) world.step.note("event", layout->name());
    world.outbox.push_back(std::move(emitted));
}

void play_event(ActorRecord& actor, const MessageLayout& layout, const void* event,
                const Prediction& outcome) {
    if (Witness* witness = clients_witness(*actor.world)) witness->note_run(actor, layout, event);
    if (const auto* handler = find_handler(actor.layout->info->on_event, layout.part.type.key))
        (*handler)(handle(actor), event, outcome);
}

void play_event(const OutgoingCall& event, const Prediction& outcome) {
    ActorRecord* actor = Access::record(event.actor);
    const Value arguments = decode_message(*event.rpc, event.arguments);
    if (actor != nullptr && arguments) play_event(*actor, *event.rpc, arguments.at(), outcome);
}

Prediction confirmed(PredictionKey key) { return Prediction::decided(Verdict::accepted, key); }

void discard_events(WorldState& world, std::size_t size) {
    const auto is_event = [](const OutgoingCall& each) {
        return each.kind == OutgoingCall::Kind::event;
    };
    const auto first = world.outbox.begin() + static_cast<std::ptrdiff_t>(size);
    world.outbox.erase(std::remove_if(first, world.outbox.end(), is_event), world.outbox.end());
}

void play_for_host(WorldState& world, std::size_t& next) {
    if (!world.shows()) return;
    // By index, since a handler may add to the outbox.
    for (; next < world.outbox.size(); ++next) {
        if (world.outbox[next].kind != OutgoingCall::Kind::event) continue;
        const OutgoingCall event = world.outbox[next];
        ActorRecord* actor = Access::record(event.actor);
        if (actor != nullptr && runs_on_server(*actor, event))
            play_event(event, confirmed(event.key));
    }
}

}  // namespace ft::detail
