#include <algorithm>

#include "replication/presenter.hpp"
#include "world/calls.hpp"
#include "world/notifications.hpp"

// The presenter's calls, events and large fields, each of which waits for its actor's state.

namespace ft::detail {
namespace {

constexpr std::size_t max_waiting_bytes = std::size_t{32} << 20;
constexpr std::size_t max_waiting_unreliable = 4096;
constexpr std::size_t looks_in_a_sample = 16;
constexpr Duration unreliable_patience = std::chrono::seconds(1);

/// Whether all of the actor's state is of that tick or a later one.
bool shows_tick(const Replica& replica, const ActorRecord* actor, Tick tick) {
    return replica.shown_at >= tick &&
           (actor == nullptr || std::max(replica.whole_at, actor->predicted_until) >= tick);
}

}  // namespace

bool Presenter::add_message(MessageKind kind, Channel channel, BitReader& in) {
    Call call{kind, Subject::read(in)};
    if (kind == MessageKind::event) call.key = read_event_key(in);
    if (kind != MessageKind::field) {
        read_buffer(call.update.bytes, in);
        if (channel == Channel::unreliable) call.follows = in.read_number();
    } else if (call.reset = !in.read_flag(); !call.reset) {
        read_packed_update(call.update, in);
    }
    if (!in.ok() || !is_possible(call, channel)) return false;
    call.played = call.key && hooks.played(call.subject, call.key);
    if (channel == Channel::unreliable) {
        const bool room = unreliable_.size() < max_waiting_unreliable &&
                          call.update.bytes.size() <= max_unreliable_call_bytes;
        if (room) unreliable_.push_back(std::move(call));
        return true;
    }
    waiting_bytes_ += call.memory();
    reliable_.push_back(std::move(call));
    return waiting_bytes_ <= max_waiting_bytes;
}

bool Presenter::is_possible(const Call& call, Channel channel) const {
    const Catalog& catalog = *world_.catalog;
    const std::uint32_t index = call.subject.index;
    if (call.kind == MessageKind::field) return channel == Channel::reliable;
    if (call.kind == MessageKind::event)
        return index < catalog.events.size() && (channel == Channel::reliable || !call.key);
    return index < catalog.rpcs.size() && catalog.rpcs[index].info->rpc.to != To::server;
}

/// The group's state is shown as it arrives, so its events need not wait for the drawn tick.
void Presenter::play_own_events() {
    if (world_.catalog->events.empty()) return;
    for (std::deque<Call>* calls : {&reliable_, &unreliable_}) {
        for (Call& call : *calls) {
            if (call.kind != MessageKind::event || call.played) continue;
            ActorRecord* actor = find_actor(world_, call.subject.id);
            call.played = actor != nullptr && actor->role == Role::autonomous_proxy &&
                          actor->predicted_until >= call.subject.tick;
            if (call.played) play(call, *actor);
        }
    }
}

void Presenter::play(const Call& event, ActorRecord& actor) {
    const MessageLayout& layout = world_.catalog->events[event.subject.index];
    const Value arguments = decode_message(layout, event.update.bytes);
    malformed_ |= !arguments;
    if (arguments) hooks.play(actor, layout, arguments.at(), event.key);
}

void Presenter::run_calls() {
    Replica* replica = nullptr;
    while (!reliable_.empty() && has_time() && is_ready(reliable_.front().subject, replica)) {
        run(reliable_.front(), replica);
        waiting_bytes_ -= reliable_.front().memory();
        reliable_.pop_front();
        ++reliable_calls_run_;
    }
    std::erase_if(unreliable_, [&](const Call& call) {
        if (!has_time()) return false;
        if (call.follows > reliable_calls_run_ || !is_ready(call.subject, replica))
            return drawn_ - call.subject.tick > world_.catalog->ticks(unreliable_patience);
        run(call, replica);
        return true;
    });
}

bool Presenter::is_ready(const Subject& subject, Replica*& replica) {
    if (subject.slot >= receiver_.slots_.size()) return false;
    const Receiver::Slot& slot = receiver_.slots_[subject.slot];
    replica = slot.replica && !slot.replica->ended_at ? slot.replica.get() : nullptr;
    if (subject.tick <= slot.ended_at) {
        const auto departing = std::ranges::find_if(receiver_.departing_, [&](const auto& each) {
            return each->slot == subject.slot && each->id == subject.id && !each->done &&
                   subject.tick <= *each->ended_at;
        });
        work_ +=
            static_cast<std::size_t>(departing - receiver_.departing_.begin()) / looks_in_a_sample;
        replica = departing != receiver_.departing_.end() ? departing->get() : nullptr;
        if (replica == nullptr) return true;
    }
    return replica != nullptr &&
           (replica->ending ||
            shows_tick(*replica, find_even_suspended(world_, replica->id), subject.tick));
}

void Presenter::run(const Call& call, Replica* replica) {
    if (replica == nullptr || call.played) return;
    if (call.kind == MessageKind::field) return apply_field(call, *replica);
    ActorRecord* actor = find_even_suspended(world_, call.subject.id);
    if (actor == nullptr) return;
    // Only a concealment can have kept the state back. The actor may be in a later stay by now.
    if (actor->replica <= replica->serial && !shows_tick(*replica, actor, call.subject.tick))
        return;
    if (call.kind == MessageKind::event) return play(call, *actor);
    const MessageLayout& rpc = world_.catalog->rpcs[call.subject.index];
    const Value arguments = decode_message(rpc, call.update.bytes);
    malformed_ |= !arguments;
    if (arguments) run_call(*actor, rpc, arguments.at(), {});
}

void Presenter::apply_field(const Call& call, Replica& replica) {
    const ClassLayout& layout = *replica.layout;
    const std::uint32_t index = call.subject.index;
    malformed_ |= index >= layout.fields.size() || !layout.fields[index].packed();
    if (malformed_) return;
    const FieldLayout& field = layout.fields[index];
    const FieldMask bit = field_bit(index);
    replica.known = call.reset ? replica.known & ~bit : replica.known | bit;
    if (!call.reset) take_in(call.update, field, replica);
    work_ += receiver_.slots_.size() / looks_in_a_sample;
    // The actor of a later stay may no longer be allowed this, and would never be told so.
    ActorRecord* actor = has_later_stay(replica) ? nullptr : living(replica.actor);
    replica.behind |= actor == nullptr;
    if (actor == nullptr) return;
    write_fields(replica, *actor, call.reset ? 0 : bit, call.reset ? bit : 0, nullptr);
    notify(world_);
}

}  // namespace ft::detail
