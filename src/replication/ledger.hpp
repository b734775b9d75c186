#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/ranked_set.hpp"
#include "replication/mirror.hpp"
#include "transport/packet.hpp"

namespace ft::detail {

/// What a packet held, as far as the ledger cares, is this and its items. Its sender and its
/// receiver write the same note.
struct PacketHead {
    Sequence sequence = 0;
    Sequence settled = 0;
    Tick tick;
    SlotIndex first_streamed = 0;
    /// The stream held every entry in this many slots from the first.
    SlotIndex streamed_span = 0;

    void set_streamed(SlotIndex first, SlotIndex last);
};

/// A slot that was written by its number, or that had a record within the stream.
struct PacketItem {
    SlotIndex slot = 0;
    LaneMask hot = 0;
    bool announces_hot = false;
    bool ends = false;
    bool late = false;  ///< Came in parts, and is of an earlier tick than the packet.
};

/// A rotation whose lanes are all hot is sent lane by lane only while residuals are this narrow.
inline constexpr unsigned widest_with_rotation = 4;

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
        SlotIndex slot = 0;
        MotionHistory::Place place = 0;  ///< On the server, as of when it was last plain.
        LaneMask lanes = 0;
        std::uint16_t limit = 0;  ///< Likewise: a kernel codes only residuals below this.
        std::uint16_t plain = 0;  ///< 1 on the server while its hot lanes are all there is to send.
    };

    /// Bit n is set if the client has the tick n before `newest()`.
    using Versions = std::uint32_t;

    void enter(const PacketHead& packet, std::span<const PacketItem> items);

    /// Both are in the order of their slots. A place in that order is a rank.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const std::vector<Versions>& versions() const { return versions_; }

    [[nodiscard]] bool has(SlotIndex slot) const { return slots_.contains(slot); }
    [[nodiscard]] std::size_t rank_of(SlotIndex slot) const { return slots_.rank(slot); }
    void make_plain(SlotIndex slot, const Mirror& mirror) {
        Entry& entry = entries_[rank_of(slot)];
        entry.place = mirror.history;
        entry.limit = mirror.layout->moving_rotations.empty() ? 255 : 1 << widest_with_rotation;
        entry.plain = 1;
    }
    void make_patched(SlotIndex slot) { entries_[rank_of(slot)].plain = 0; }

    /// The tick of the last packet entered.
    [[nodiscard]] Tick newest() const { return newest_; }

    /// How far to shift `versions` so that bit n is the tick n before `now`.
    [[nodiscard]] unsigned shift_to(Tick now) const {
        return static_cast<unsigned>(std::min<std::int64_t>(now - newest_, history_rows));
    }

    static std::optional<Baselines> baselines(Versions versions, unsigned shift) {
        const auto first = static_cast<std::uint32_t>(std::uint64_t{versions} << shift);
        if (first == 0) return std::nullopt;
        const std::uint32_t second = first & (first - 1);
        const std::uint32_t third = second & (second - 1);
        const std::uint32_t older = third != 0 ? third : (second != 0 ? second : first);
        return Baselines{static_cast<unsigned>(std::countr_zero(first)),
                         static_cast<unsigned>(std::countr_zero(older))};
    }

    [[nodiscard]] std::size_t memory() const;

private:
    /// An entry that the packets still to be entered may have been written without.
    struct Newcomer {
        Sequence since;
        SlotIndex slot;
        Versions kept = 0;
    };

    void enter_stream(const PacketHead& packet);
    void enter(const PacketItem& item, Sequence sequence);

    RankedSet slots_;
    std::vector<Entry> entries_;
    std::vector<Versions> versions_;  // Apart, since every packet changes all of them.
    std::vector<Newcomer> newcomers_;
    Tick newest_{-1};
};

}  // namespace ft::detail
