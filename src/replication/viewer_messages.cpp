#include <limits>

#include "replication/viewer.hpp"

// What a viewer is sent in messages and not in packets' records: calls, events and large fields.

namespace ft::detail {
namespace {

/// Large fields wait while this much is on its way, so that one that changes often skips versions.
constexpr std::size_t large_field_backlog = std::size_t{32} * 1024;
constexpr std::size_t any_backlog = std::numeric_limits<std::size_t>::max();

}  // namespace

void Viewer::queue_large_fields(SlotIndex index, FieldMask fields, FieldMask initial) {
    if (fields == 0) return;
    LargeFields& large = large_[index];
    large.pending |= fields;
    large.initial |= fields & initial;
}

void Viewer::send_about(SlotIndex index, Channel channel, const BitWriter& message) {
    outlet_.send_message(channel, message.bytes());
    Calls& calls = calls_[index];
    calls.last = now();
    if (channel == Channel::reliable) calls.reliable_before = ++reliable_calls_;
    slots_[index].sent = true;
    mark_dirty(index);
}

void Viewer::send(SlotIndex index, const OutgoingCall& call) {
    if (call.kind == OutgoingCall::Kind::receipt) {
        receipts_.add(index, receipt_for(call.key), now());
        return mark_dirty(index);
    }
    const bool event = call.kind == OutgoingCall::Kind::event;
    const bool keyed = call.predictor == player_.id;
    keyed_events_ += keyed ? 1 : 0;
    const bool reliable = keyed || call.rpc->info->rpc.reliable;
    // Large fields are state too, so they go first. An unreliable call is not worth a longer queue.
    std::uint64_t follows = 0;
    if (const auto large = large_.find(index); large != large_.end()) {
        send_large_fields(index, large->second, reliable ? any_backlog : large_field_backlog);
        if (large->second.pending != 0) return;
        follows = calls_[index].reliable_before;
    }
    BitWriter message;
    write_kind(event ? MessageKind::event : MessageKind::call, message);
    Subject{now(), index, call.actor.id(), call.rpc->index}.write(message);
    if (event) write_event_key(keyed ? call.key : PredictionKey{}, message);
    write_buffer(call.arguments, message);
    if (!reliable) message.write_number(follows);
    send_about(index, reliable ? Channel::reliable : Channel::unreliable, message);
}

void Viewer::send_large_fields() {
    if (large_.empty()) return;
    // Each tick starts somewhere else, so that a field that always changes cannot shut out the
    // rest.
    auto next = std::next(large_.begin(), now().number % std::ssize(large_));
    for (std::size_t left = large_.size(); left > 0; --left) {
        send_large_fields(next->first, next->second, large_field_backlog);
        if (++next == large_.end()) next = large_.begin();
    }
}

void Viewer::send_large_fields(SlotIndex index, LargeFields& large, std::size_t most_backlog) {
    while (large.pending != 0 && outlet_.backlog() < most_backlog) {
        const FieldMask ahead = large.pending & ~large.passed;
        const auto which =
            static_cast<std::uint32_t>(std::countr_zero(ahead != 0 ? ahead : large.pending));
        send_large_field(index, large, which);
        large.pending &= ~field_bit(which);
        large.initial &= ~field_bit(which);
        large.passed = 2 * field_bit(which) - 1;
    }
}

void Viewer::send_large_field(SlotIndex index, LargeFields& large, std::uint32_t which) {
    const Slot& slot = slots_[index];
    const Mirror& mirror = mirrors_[slot.actor];
    const FieldLayout& field = mirror.layout->fields[which];
    const auto earlier = large.sent_at.extract(which);
    const bool allowed = ((slot.allowed | large.initial) & field_bit(which)) != 0;
    if (!allowed && (mirror.layout->resetting & field_bit(which)) == 0) return;
    BitWriter message;
    write_kind(MessageKind::field, message);
    Subject{now(), index, mirror.actor->id, which}.write(message);
    if (message.write_flag(allowed)) {
        const PrivateLists* own = private_lists(index);
        mirror.packed[field.packed_index].write(field.format(), earlier ? earlier.mapped() : never,
                                                own != nullptr ? own->of(which) : nullptr, message);
        large.sent_at[which] = now();
    }
    send_about(index, Channel::reliable, message);
}

/// An actor that is torn off lives on, and so needs those that wait.
void Viewer::end_large_fields(SlotIndex index, Ending ending) {
    if (auto large = large_.extract(index); large && ending == Ending::torn_off)
        send_large_fields(index, large.mapped(), any_backlog);
}

}  // namespace ft::detail
