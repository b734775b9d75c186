#pragma once

#include <cstddef>
#include <optional>

#include "replication/motion.hpp"
#include "replication/viewer.hpp"

namespace ft::detail {

/// What the writers of all viewers share on one tick.
struct TickContext {
    Tick now;
    MotionRows rows;
    MotionKernel kernel = nullptr;
};

/// Room for the packet in hand.
struct Draft {
    BitWriter out;
    SentNote note;
    std::vector<MotionCode> codes;  ///< By rank.
};

/// Writes one viewer's packets for one tick, and starts another whenever one is full. The loading
/// progress and the prediction group go first, whatever the budget.
class PacketWriter {
public:
    PacketWriter(Viewer& viewer, const TickContext& context, Draft& draft);

    /// Slots that follow in rising order are expected to lie about this far apart.
    void expect_gaps(std::size_t gap);
    void add(SlotIndex index);

    /// The bits that `add` would write for the slot, but for its gap.
    [[nodiscard]] std::size_t measure(SlotIndex index);

    /// Every entry of the ledger, until `bit_budget` is spent. Returns whether all were written.
    bool add_stream(std::size_t bit_budget);
    void finish();

    /// In all of this tick's packets.
    [[nodiscard]] std::size_t bits_used() const { return bits_sent_ + out_.bit_count(); }

private:
    void begin_packet();
    void end_lists();
    void send_packet();
    void send_lists();
    void write_part(Bytes rest);
    [[nodiscard]] bool must_wait(Bytes group) const;
    void send_in_parts(Bytes whole, bool of_record);
    void add_in_parts(SlotIndex index);
    bool try_add(SlotIndex index);
    std::size_t fill_stream(std::size_t rank);
    PacketNote::Item write_item(SlotIndex index);
    PacketNote::Item write_record(SlotIndex index, LaneMask streamed);
    std::optional<PacketNote::Item> write_entry(std::size_t rank);
    std::size_t write_plain_entries(std::size_t rank);
    void commit(const PacketNote::Item& item);

    Viewer& viewer_;
    const TickContext& context_;
    BitWriter& out_;
    SentNote& note_;
    std::vector<MotionCode>& codes_;
    unsigned shift_;
    std::size_t bits_sent_ = 0;
    unsigned gap_order_ = 0;
    std::optional<SlotIndex> next_in_list_;  // The lowest slot that the open list can take.

    std::optional<Bytes> rest_;  // Of what is being sent in parts.
    Part next_part_;
};

}  // namespace ft::detail
