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
    if (shift == history_rows) {
        std::ranges::fill(versions_, 0);
    } else if (shift != 0) {
        for (Versions& versions : versions_) versions <<= shift;
    }
    std::erase_if(newcomers_, [&](const Newcomer& newcomer) {
        return newcomer.since < note.settled || !has(newcomer.slot);
    });
    if (note.streamed_span != 0) enter_stream(note);
    for (const PacketNote::Item& item : note.items) {
        if (item.announces_hot || has(item.slot)) enter(item, note.sequence);
    }
}

void Ledger::enter_stream(const PacketNote& note) {
    for (Newcomer& newcomer : newcomers_) newcomer.kept = versions_[rank_of(newcomer.slot)];
    const std::size_t end = rank_of(note.first_streamed + note.streamed_span);
    for (std::size_t rank = rank_of(note.first_streamed); rank < end; ++rank) versions_[rank] |= 1;
    for (const Newcomer& newcomer : newcomers_) versions_[rank_of(newcomer.slot)] = newcomer.kept;
}

void Ledger::enter(const PacketNote::Item& item, Sequence sequence) {
    const auto rank = static_cast<std::ptrdiff_t>(rank_of(item.slot));
    if (item.ends || (item.announces_hot && item.hot == 0)) {
        if (!has(item.slot)) return;
        slots_.erase(item.slot);
        entries_.erase(entries_.begin() + rank);
        versions_.erase(versions_.begin() + rank);
        return;
    }
    if (!has(item.slot)) {
        slots_.insert(item.slot);
        entries_.insert(entries_.begin() + rank, {item.slot});
        versions_.insert(versions_.begin() + rank, 0);
        newcomers_.push_back({item.slot, sequence});
    }
    if (item.announces_hot) {
        // A new lane may have been hidden until now, and then the client lacks its earlier values.
        if ((item.hot & ~entries_[rank].lanes) != 0) versions_[rank] = 0;
        entries_[rank].lanes = item.hot;
    }
    if (!item.late) versions_[rank] |= 1;
}

std::size_t Ledger::memory() const {
    return slots_.memory() + entries_.capacity() * sizeof(Entry) +
           versions_.capacity() * sizeof(Versions) + newcomers_.capacity() * sizeof(Newcomer);
}

}  // namespace ft::detail
