#include <algorithm>

#include "replication/presenter.hpp"
#include "world/calls.hpp"
#include "world/notifications.hpp"

// The presenter's calls and large fields, each of which waits for its actor's state.

namespace ft::detail {
namespace {

constexpr std::size_t max_waiting_bytes = std::size_t{32} << 20;
constexpr std::size_t max_waiting_unreliable = 4096;
constexpr Duration unreliable_patience = std::chrono::seconds(1);

/// Whether all of the actor's state is of that tick or a later one.
bool shows_tick(const Replica& replica, const ActorRecord* actor, Tick tick) {
    return replica.shown_at >= tick &&
           (actor == nullptr || std::max(replica.whole_at, actor->predicted_until) >= tick);
}

}  // namespace

bool Presenter::add_message(MessageKind kind, Channel channel, BitReader& in) {
    Call call{kind, Subject::read(in)};
    if (kind == MessageKind::call) {
        read_buffer(call.update.bytes, in);
        if (channel == Channel::unreliable) call.follows = in.read_number();
    } else if (call.reset = !in.read_flag(); !call.reset) {
        read_packed_update(call.update, in);
    }
    const Messages& rpcs = world_.catalog->rpcs;
    const bool known = kind == MessageKind::field
                           ? channel == Channel::reliable
                           : call.subject.index < rpcs.size() &&
                                 rpcs[call.subject.index].info->rpc.to != To::server;
    if (!in.ok() || !known) return false;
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

void Presenter::run_calls() {
    Replica* replica = nullptr;
    while (!reliable_.empty() && is_ready(reliable_.front().subject, replica)) {
        run(reliable_.front(), replica);
        waiting_bytes_ -= reliable_.front().memory();
        reliable_.pop_front();
        ++reliable_calls_run_;
    }
    std::erase_if(unreliable_, [&](const Call& call) {
        if (call.follows > reliable_calls_run_ || !is_ready(call.subject, replica))
            return drawn_ - call.subject.tick > world_.catalog->ticks(unreliable_patience);
        run(call, replica);
        return true;
    });
}

bool Presenter::is_ready(const Subject& subject, Replica*& replica) const {
    if (subject.slot >= receiver_.slots_.size()) return false;
    const Receiver::Slot& slot = receiver_.slots_[subject.slot];
    replica = slot.replica && !slot.replica->ended_at ? slot.replica.get() : nullptr;
    if (subject.tick <= slot.ended_at) {
        const auto departing = std::ranges::find_if(receiver_.departing_, [&](const auto& each) {
            return each->slot == subject.slot && each->id == subject.id && !each->done &&
                   subject.tick <= *each->ended_at;
        });
        replica = departing != receiver_.departing_.end() ? departing->get() : nullptr;
        if (replica == nullptr) return true;
    }
    return replica != nullptr &&
           (replica->ending || shows_tick(*replica, living(replica->actor), subject.tick));
}

void Presenter::run(const Call& call, Replica* replica) {
    if (replica == nullptr) return;
    if (call.kind == MessageKind::field) return apply_field(call, *replica);
    ActorRecord* actor = find_actor(world_, call.subject.id);
    if (actor == nullptr) return;
    // Only a concealment can have kept the state back. The actor may be in a later stay by now.
    if (actor->replica <= replica->serial && !shows_tick(*replica, actor, call.subject.tick))
        return;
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
    malformed_ |= !call.reset && !apply_packed_update(field.format(), call.update,
                                                      replica.packed[field.packed_index]);
    ActorRecord* actor = living(replica.actor);
    replica.behind |= actor == nullptr;
    if (actor == nullptr) return;
    write_fields(replica, *actor, call.reset ? 0 : bit, call.reset ? bit : 0, nullptr);
    notify(world_);
}

}  // namespace ft::detail
