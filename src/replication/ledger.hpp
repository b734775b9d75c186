#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replication/mirror.hpp"
#include "transport/packet.hpp"

namespace ft::detail {

/// What a packet held, as far as the ledger cares. Its sender and its receiver write the same note.
struct PacketNote {
    /// A slot that was written by its number, or that had a record within the stream.
    struct Item {
        SlotIndex slot = 0;
        LaneMask hot = 0;
        bool announces_hot = false;
        bool ends = false;
    };

    Sequence sequence = 0;
    Sequence settled = 0;
    Tick tick;
    std::vector<Item> items;
    SlotIndex first_streamed = 0;
    SlotIndex streamed_span =
        0;  ///< The stream held every entry in this many slots from the first.

    void reset(Tick packet_tick);
    void set_streamed(SlotIndex first, SlotIndex last);
};

/// The two earlier versions of an actor that its next one is guessed from, by their age in ticks.
struct Baselines {
    unsigned newest;
    unsigned older;  ///< The third newest, or else the oldest that there is.
};

/// Which slots are in the motion stream, and which versions of them the client has.
///
/// Server and client each keep one, and enter the same delivered packets in the same order: the
/// server as it learns their fates, the client as packets tell it that the server has. So the two
/// agree without a word, and the stream needs neither ids nor baseline numbers.
class Ledger {
public:
    struct Entry {
        SlotIndex slot;
        LaneMask lanes;
        std::uint32_t versions;  ///< Bit n is set if the client has the tick n before `newest()`.
        /// On the server, the actor's history for as long as its hot lanes are all there is to
        /// send.
        MotionHistory::Place plain;
        Sequence since;
    };

    void enter(const PacketNote& note);

    /// In the order of their slots.
    [[nodiscard]] std::vector<Entry>& entries() { return entries_; }
    [[nodiscard]] Entry* find(SlotIndex slot);

    /// The tick of the last packet entered.
    [[nodiscard]] Tick newest() const { return newest_; }

    /// How far to shift `versions` so that bit n is the tick n before `now`.
    [[nodiscard]] unsigned shift_to(Tick now) const {
        return static_cast<unsigned>(std::min<std::int64_t>(now - newest_, history_rows));
    }

    static std::optional<Baselines> baselines(const Entry& entry, unsigned shift) {
        const auto first = static_cast<std::uint32_t>(std::uint64_t{entry.versions} << shift);
        if (first == 0) return std::nullopt;
        const std::uint32_t second = first & (first - 1);
        const std::uint32_t third = second & (second - 1);
        const std::uint32_t older = third != 0 ? third : (second != 0 ? second : first);
        return Baselines{static_cast<unsigned>(std::countr_zero(first)),
                         static_cast<unsigned>(std::countr_zero(older))};
    }

    [[nodiscard]] std::size_t memory() const { return entries_.capacity() * sizeof(Entry); }

private:
    void enter(const PacketNote::Item& item, Sequence sequence);

    std::vector<Entry> entries_;
    Tick newest_{-1};
};

}  // namespace ft::detail
