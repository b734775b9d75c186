#include "data/replay/recorder.hpp"

#include "foretick/prediction/correction.hpp"
#include "world/calls.hpp"
#include "world/ownership.hpp"

namespace ft::detail::replay {
namespace {

static_assert(static_cast<Exit>(EndReason::level_change) == Exit::level_change);

/// It takes no player's id, so a match runs the same with and without it.
PlayerRecord* add_viewer(WorldState& world) {
    if (world.side == Side::client) return nullptr;
    PlayerRecord& viewer = add_player(world, false);
    world.players_by_id.erase(std::exchange(viewer.id, recording_viewer));
    --world.players_so_far;
    viewer.recorder = true;
    return world.players_by_id[recording_viewer] = &viewer;
}

bool has_ended(const ActorRecord& actor) {
    return actor.stage == ActorRecord::Stage::ended || actor.stage == ActorRecord::Stage::free;
}

}  // namespace

Recorder::Recorder(WorldState& world, WitnessStand& stand, std::unique_ptr<Tape> tape, bool audited)
    : world_(world), stand_(&stand), tape_(std::move(tape)), sight_(add_viewer(world)) {
    stand.witness = this;
    if (audited) audit_.emplace();
}

void Recorder::dismiss() {
    if (stand_ == nullptr) return;
    std::exchange(stand_, nullptr)->witness = nullptr;
    if (sight_.viewer() != nullptr) remove_player(*sight_.viewer());
    sight_ = RecorderSight(nullptr);
    tape_->finish();
}

void Recorder::report_failure() {
    if (!tape_->error()) return;
    dismiss();
    world_.report(tape_->error()->code, "the recording has stopped: " + tape_->error()->message);
}

Recorder::Track& Recorder::track_of(const ActorRecord& actor) {
    if (actor.index >= tracks_.size()) tracks_.resize(world_.actors.size());
    Track& track = tracks_[actor.index];
    if (track.life != actor.life) track = {actor.life};
    return track;
}

void Recorder::review(ActorRecord& actor, bool drawn) {
    if (track_of(actor).let_go) return;
    const FieldMask fields = sight_.fields(actor);
    Track& track = track_of(actor);
    if (fields == 0 && !RecorderSight::always_has(actor))
        return leave(track, actor.alive() ? EndReason::out_of_relevancy : actor.end_reason);
    capture(actor, fields, drawn);
    if (!sight_.lets_go_of(actor)) return;
    track.let_go = true;
    tape_->end(*track.slot, Exit::torn_off);
    let_go_.push_back(handle(actor));
}

void Recorder::capture(ActorRecord& actor, FieldMask fields, bool drawn) {
    const ClassLayout& layout = *actor.layout;
    Track& track = track_of(actor);
    tape_->set_level(world_.level);
    if (!track.slot) track = {actor.life, tape_->spawn(layout.index, actor.id)};
    const FieldMask stale = ~std::exchange(track.shown, fields) |
                            std::exchange(track.restricted, 0) | sight_.edited(actor);
    const Value& block = shown_block(actor, drawn);
    tape_->change(*track.slot, fields & stale, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        const void* value = block.at(field.offset);
        if (!sight_.restricts(field, actor)) return encoder_.encode(field.format(), value);
        track.restricted |= field_bit(index);
        return encoder_.encode(field.format(), value, sight_.denied(field, actor));
    });
    tape_->unset(*track.slot, layout.resetting & ~fields);
}

void Recorder::leave(Track& track, EndReason reason) {
    if (track.slot && !track.let_go) tape_->end(*track.slot, static_cast<Exit>(reason));
    track.slot.reset();
    track.restricted = 0;
}

void Recorder::note_sent(const OutgoingCall& call) {
    ActorRecord* actor = Access::record(call.actor);
    if (actor == nullptr || call.rpc == nullptr || !call.is_for(recording_viewer)) return;
    // Its leader has ended with it, and nothing tells any more whether that was concealed.
    const bool orphan =
        !actor->alive() && leader_id(*actor) && find_actor(world_, leader_id(*actor)) == nullptr;
    if (orphan && !track_of(*actor).slot) return;
    review(*actor);
    if (const Value value = decode_message(*call.rpc, call.arguments))
        add_call(track_of(*actor), *call.rpc, value.at());
}

void Recorder::note_run(ActorRecord& actor, const MessageLayout& message, const void* value) {
    // Whatever runs on a client's own actors will run again in playback.
    if (actor.role == Role::authority) return;
    // One whose end was predicted, such as a rocket, comes back just for the server's last calls.
    const bool gone =
        !track_of(actor).slot && !actor.alive() && source_of(actor.id) == IdSource::server;
    if (gone) capture(actor, actor.layout->all_fields(), false);
    if (!track_of(actor).slot) review(actor);
    add_call(track_of(actor), message, value);
    if (gone) leave(track_of(actor), actor.end_reason);
}

void Recorder::add_call(const Track& track, const MessageLayout& message, const void* value) {
    if (!track.slot || track.shown == 0) return;
    const Messages& rpcs = world_.catalog->rpcs;
    const bool is_rpc = message.index < rpcs.size() && &rpcs[message.index] == &message;
    tape_->call(*track.slot, static_cast<std::uint32_t>(message.index + (is_rpc ? 0 : rpcs.size())),
                encoder_.encode(message.format(), value));
}

void Recorder::note_correction(const Correction& correction) {
    tape_->correct({correction.tick, correction.actor.id(),
                    std::string(correction.actor.class_name()), correction.field,
                    correction.predicted, correction.server});
}

void Recorder::note_edits() {
    for (const ActorRecord* actor : world_.touched) due_.insert(actor->index);
    for (ActorRecord* actor : world_.ended) {
        if (!track_of(*actor).slot) continue;
        review(*actor);
        leave(track_of(*actor), actor->end_reason);
    }
}

void Recorder::review_due() {
    PlayerRecord* viewer = sight_.viewer();
    const bool all =
        !tape_->opened() || (viewer != nullptr && std::exchange(viewer->changed, false));
    if (all || viewer == nullptr) {
        for (const auto& actor : world_.actors) {
            if (!has_ended(*actor) && (all || sight_.must_watch(*actor))) due_.insert(actor->index);
        }
    }
    due_.each([&](std::uint32_t index) {
        ActorRecord& actor = *world_.actors[index];
        if (has_ended(actor)) return due_.erase(index);
        review(actor, viewer == nullptr);
        due_.set(index, sight_.must_watch(actor) || track_of(actor).restricted != 0);
    });
}

void Recorder::end_tick(Tick tick) {
    note_edits();
    tape_->set_level(world_.level);
    review_due();
    for (const Actor& actor : let_go_) {
        if (const ActorRecord* record = Access::record(actor)) track_of(*record).slot.reset();
    }
    let_go_.clear();
    if (!tape_->opened()) tape_->open(opening(tick));
    tape_->end_frame(tick);
    if (audit_) audit_->note(world_, sight_, tick);
    report_failure();
}

Opening Recorder::opening(Tick tick) const {
    const bool client = world_.side == Side::client;
    Opening opening{tick, client ? world_.local_player : PlayerId::none};
    const auto& contexts = world_.catalog->description.contexts;
    for (std::size_t i = 0; i < contexts.size(); ++i) {
        if (!contexts[i].write) continue;
        BitWriter out;
        client ? out.write_bytes(stand_->join_data[i])
               : contexts[i].write(contexts[i].object(), out);
        opening.data.push_back({contexts[i].name, {out.bytes().begin(), out.bytes().end()}});
    }
    return opening;
}

}  // namespace ft::detail::replay
