#include "replication/ledger.hpp"

#include <algorithm>

namespace ft::detail {

void PacketNote::reset(Tick packet_tick) {
    tick = packet_tick;
    items.clear();
    streamed_span = 0;
}

void PacketNote::set_streamed(SlotIndex first, SlotIndex last) {
    first_streamed = first;
    streamed_span = last - first + 1;
}

void Ledger::enter(const PacketNote& note) {
    const unsigned shift = shift_to(note.tick);
    newest_ = note.tick;
    const SlotIndex first = note.first_streamed;
    const SlotIndex span = note.streamed_span;
    const Sequence settled = note.settled;
    for (Entry& entry : entries_) {
        const unsigned streamed =
            unsigned{entry.slot - first < span} & unsigned{entry.since < settled};
        entry.versions =
            static_cast<std::uint32_t>(std::uint64_t{entry.versions} << shift) | streamed;
    }
    for (const PacketNote::Item& item : note.items) enter(item, note.sequence);
}

void Ledger::enter(const PacketNote::Item& item, Sequence sequence) {
    auto entry = std::ranges::lower_bound(entries_, item.slot, {}, &Entry::slot);
    const bool streamed = entry != entries_.end() && entry->slot == item.slot;
    if (item.ends || (item.announces_hot && item.hot == 0)) {
        if (streamed) entries_.erase(entry);
        return;
    }
    if (!streamed && !item.announces_hot) return;
    if (!streamed)
        entry = entries_.insert(entry, {item.slot, 0, 0, MotionHistory::nowhere, sequence});
    if (item.announces_hot) {
        // A new lane may have been hidden until now, and then the client lacks its earlier values.
        if ((item.hot & ~entry->lanes) != 0) entry->versions = 0;
        entry->lanes = item.hot;
    }
    entry->versions |= 1;
}

Ledger::Entry* Ledger::find(SlotIndex slot) {
    const auto entry = std::ranges::lower_bound(entries_, slot, {}, &Entry::slot);
    return entry != entries_.end() && entry->slot == slot ? &*entry : nullptr;
}

}  // namespace ft::detail
