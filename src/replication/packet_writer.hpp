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
    std::vector<PacketItem> items;
    std::vector<MotionCode> codes;  ///< By rank.
};

/// Writes one viewer's packets for one tick, and starts another whenever one is full. The loading
/// progress and the prediction group go first, whatever the budget, and then the parts that wait.
class PacketWriter {
public:
    PacketWriter(Viewer& viewer, const TickContext& context, Draft& draft);

    /// Slots that follow in rising order are expected to lie about this far apart.
    void expect_gaps(std::size_t gap);
    void add(SlotIndex index);

    /// The bits that `add` would write for the slot, but for its gap. None for a long record that
    /// must wait for earlier parts.
    [[nodiscard]] std::size_t measure(SlotIndex index);

    /// Every entry of the ledger, until `bit_budget` is spent. Returns whether all were written.
    bool add_stream(std::size_t bit_budget);
    void finish();

    /// In all of this tick's packets.
    [[nodiscard]] std::size_t bits_used() const { return bits_sent_ + out_.bit_count(); }
    [[nodiscard]] std::size_t bit_budget() const { return bit_budget_; }

private:
    enum class Cargo : std::uint8_t { none, group, part };

    void begin_with_group();
    void begin_packet(Cargo cargo = Cargo::none);
    void end_lists();
    void send_packet();
    void send_lists();
    void resume_parts();
    void add_parts(SlotIndex index);
    bool add_part(SlotIndex index);
    [[nodiscard]] bool may_freeze(SlotIndex index, std::size_t bits) const;
    [[nodiscard]] std::size_t size_of(SlotIndex index);
    void add_in_parts(SlotIndex index);
    bool try_add(SlotIndex index);
    std::size_t fill_stream(std::size_t rank);
    PacketItem write_item(SlotIndex index);
    PacketItem write_record(SlotIndex index, LaneMask streamed, BitWriter& out) const;
    std::optional<PacketItem> write_entry(std::size_t rank);
    std::size_t write_plain_entries(std::size_t rank);
    void commit(const PacketItem& item);
    void mark_sent(SlotIndex index);

    Viewer& viewer_;
    const TickContext& context_;
    BitWriter& out_;
    SentNote note_;
    std::vector<PacketItem>& items_;
    std::vector<MotionCode>& codes_;
    unsigned shift_;
    std::size_t bit_budget_;
    std::size_t bits_sent_ = 0;
    unsigned gap_order_ = 0;
    std::optional<SlotIndex> next_in_list_;  // The lowest slot that the open list can take.
};

}  // namespace ft::detail
