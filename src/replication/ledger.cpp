#include "replication/ledger.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

constexpr std::size_t few_newcomers = 16;

}  // namespace

void PacketHead::set_streamed(SlotIndex first, SlotIndex last) {
    first_streamed = first;
    streamed_span = last - first + 1;
}

void Ledger::enter(const PacketHead& packet, std::span<const PacketItem> items) {
    const unsigned shift = shift_to(packet.tick);
    newest_ = packet.tick;
    if (shift == history_rows) {
        std::ranges::fill(versions_, 0);
    } else if (shift != 0) {
        for (Versions& versions : versions_) versions <<= shift;
    }
    std::erase_if(newcomers_, [&](const Newcomer& newcomer) {
        return newcomer.since < packet.settled || !has(newcomer.slot);
    });
    // A client's first packets bring all at once, and later ones few.
    if (newcomers_.empty() && newcomers_.capacity() > entries_.size() / 2 + few_newcomers)
        newcomers_.shrink_to_fit();
    if (packet.streamed_span != 0) enter_stream(packet);
    for (const PacketItem& item : items) {
        if (item.announces_hot || has(item.slot)) enter(item, packet.sequence);
    }
}

void Ledger::enter_stream(const PacketHead& packet) {
    for (Newcomer& newcomer : newcomers_) newcomer.kept = versions_[rank_of(newcomer.slot)];
    const std::size_t end = rank_of(packet.first_streamed + packet.streamed_span);
    for (std::size_t rank = rank_of(packet.first_streamed); rank < end; ++rank)
        versions_[rank] |= 1;
    for (const Newcomer& newcomer : newcomers_) versions_[rank_of(newcomer.slot)] = newcomer.kept;
}

void Ledger::enter(const PacketItem& item, Sequence sequence) {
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
        newcomers_.push_back({sequence, item.slot});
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
