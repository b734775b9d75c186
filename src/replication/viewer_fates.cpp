#include "replication/viewer.hpp"

// What a viewer learns from the fates of its packets.

namespace ft::detail {

void Viewer::settle(Fate fate) {
    require(!in_flight_.empty() && in_flight_.front().sequence == fate.sequence,
            "a fate came out of order");
    const SentNote& note = in_flight_.front();
    const auto items = items_in_flight_.view(items_in_flight_.begin(), note.items);
    fate.delivered ? delivered(note, items) : lost(note, items);
    items_in_flight_.pop(items.size());
    in_flight_.pop();
}

void Viewer::delivered(const SentNote& note, std::span<const PacketItem> items) {
    for (const PacketItem& item : items) prefetch(slots_.data() + item.slot);
    if (note.group) group_.acknowledge(note.tick);
    const Part part = note.part.value_or(Part{});
    if (note.part) {
        const bool whole = parts_.delivered(part);
        if (whole && part.slot == group_slot) group_.acknowledge(part.tick);
        if (!whole || part.slot == group_slot) items = items.subspan(1);
    }
    ledger_.enter(note, items);
    for (const PacketItem& item : items) delivered(item, item.late ? part.tick : note.tick);
    if (note.loading && note.tick >= loading_.since) loading_.level_acked = true;
}

void Viewer::delivered(const PacketItem& item, Tick tick) {
    Slot& slot = slots_[item.slot];
    if (slot.state == Slot::State::vacant || tick <= slot.acked) return;  // About an earlier actor.
    if (item.ends) {
        vacate(item.slot);
        return;
    }
    slot.acked = tick;
    if (receipts_.any(item.slot)) receipts_.acknowledge(item.slot, tick);
    if (item.announces_hot) slot.streamed = item.hot != 0;
    if (slot.state != Slot::State::open) return;
    if (!private_.empty()) forget_empty_lists(item.slot);
    slot.sendable &= slot.allowed & ~(slot.member ? mirrors_[slot.actor].layout->predicted : 0);
    slot.spawn_acked = true;
    set_awaited(slot, false);
    if (now() - tick <= slot.forced_at.age(now())) {
        slot.forced = 0;
        slot.announce_hot = false;
    }
    if (!slot.settled()) return;
    dirty_.erase(item.slot);
    parts_.drop(item.slot);
    if (slot.streamed) ledger_.make_plain(item.slot, mirrors_[slot.actor]);
}

void Viewer::lost(const SentNote& note, std::span<const PacketItem> items) {
    if (note.part) parts_.lost(*note.part);
    for (const PacketItem& item : items.subspan(note.part ? 1 : 0)) lost(item, note.tick);
}

void Viewer::lost(const PacketItem& item, Tick tick) {
    Slot& slot = slots_[item.slot];
    if (slot.state == Slot::State::vacant || slot.sent_at != tick || slot.settled()) return;
    slot.waiting_since = slot.acked;
    dirty_.insert(item.slot);
}

void Viewer::forget_empty_lists(SlotIndex index) {
    const auto lists = private_.find(index);
    if (lists == private_.end()) return;
    const auto large = large_.find(index);
    lists->second.acknowledge(slots_[index].acked,
                              large != large_.end() ? large->second.pending : 0);
    if (lists->second.empty()) private_.erase(lists);
}

}  // namespace ft::detail
