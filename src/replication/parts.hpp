#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "replication/ledger.hpp"

// A prediction group or a record that is too long for one packet is frozen as it is on one tick,
// and cut into parts. They leave as the budget allows, and only lost ones are sent again, so it
// arrives on any link that carries a packet now and then. It counts once it is whole.

namespace ft::detail {

/// The most that is sure to fit in an empty packet.
inline constexpr std::size_t part_bytes = max_payload_size - 64;
inline constexpr std::uint32_t max_parts = 24;

/// In a slot's place, for the parts of the group.
inline constexpr SlotIndex group_slot = max_slots;

/// What a packet says of the part that it carries.
struct Part {
    SlotIndex slot = 0;
    Tick tick;  ///< When the whole was frozen.
    std::uint32_t number = 0;
    std::uint32_t count = 0;

    void write(Tick now, BitWriter& out) const;
    static Part read(Tick now, BitReader& in);
};

/// Which parts of one slot's newest version have arrived. Sender and receiver each keep one, and so
/// agree on the packet that makes it whole.
class PartTally {
public:
    /// Returns whether it is whole now.
    bool add(const Part& part);

private:
    Tick tick_ = never;
    std::uint32_t arrived_ = 0;
};

class PartSender {
public:
    struct Piece {
        Part part;
        Bytes bytes;
        PacketItem item;  ///< What the whole is, if it is a record.
    };

    /// Whether a newer version may be frozen. One that is on its way gives way only if the budget
    /// holds the newer, and never after a loss, or else none might ever be whole. Records take
    /// turns, so that none grows old in a queue.
    [[nodiscard]] bool may_freeze(SlotIndex slot, bool fits_budget) const;
    void freeze(SlotIndex slot, Tick now, Bytes whole, const PacketItem& item = {});

    /// Sends no more of that slot's version, since the client has no use for it.
    void drop(SlotIndex slot) {
        if (!versions_.empty()) stop(slot);
    }

    /// A part that waits to be sent. It is in flight from now on.
    std::optional<Piece> take(SlotIndex slot);
    /// A slot whose record has parts that wait.
    [[nodiscard]] std::optional<SlotIndex> waiting_record() const;
    [[nodiscard]] bool in_flight(SlotIndex slot) const;
    [[nodiscard]] bool idle() const { return versions_.empty(); }

    /// Returns whether that made its version whole.
    bool delivered(const Part& part);
    void lost(const Part& part);

    [[nodiscard]] std::size_t memory() const;

private:
    /// Kept while it is being sent, and while any part of it or of an older one is in flight.
    struct Version {
        Tick tick = never;
        Buffer bytes;  // Empty once it is whole or dropped.
        PacketItem item;
        std::uint32_t waiting = 0;  // A bit for each part.
        std::uint32_t in_flight = 0;
        bool met_loss = false;
        PartTally tally;
    };

    void stop(SlotIndex slot);

    std::map<SlotIndex, Version> versions_;
};

class PartReceiver {
public:
    /// Reads a part's bytes, and returns the whole if they were the last that it lacked.
    std::optional<Buffer> read(const Part& part, BitReader& in);

    /// Something newer has come for that slot, so the parts that are missing never will.
    void drop(SlotIndex slot) {
        if (!unfinished_.empty()) unfinished_.erase(slot);
    }

private:
    struct Unfinished {
        PartTally tally;
        std::vector<Buffer> parts;
    };

    std::map<SlotIndex, Unfinished> unfinished_;
};

}  // namespace ft::detail
