#pragma once

#include <vector>

#include "replication/packet_writer.hpp"

namespace ft::detail {

/// Spends each viewer's bytes. While everything fits it sends everything, in the cheapest order.
/// Otherwise it sends concealments, then the viewer's own actors, and then what has the highest
/// product of priority and time waited.
class Scheduler {
public:
    void send(Viewer& viewer, TickContext& context);

    /// After `send`, the optional actors for which there was no room.
    [[nodiscard]] const std::vector<SlotIndex>& left_behind() const { return left_behind_; }

private:
    enum class Rank : std::uint8_t { concealment, own, other };

    struct Candidate {
        float score;
        SlotIndex slot;
        Rank rank;
    };

    static bool everything_fits(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget);
    bool send_everything(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget, Tick now);
    bool send_by_priority(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget, Tick now);
    void send_best(const Viewer& viewer, PacketWriter& writer, Rank lowest, std::size_t bit_limit);
    void gather_candidates(Viewer& viewer, Tick now);
    static bool has_news(const Viewer& viewer, const Ledger::Entry& entry);
    static Candidate weigh(const Viewer& viewer, SlotIndex index, Tick now);

    std::vector<SlotIndex> records_;
    std::vector<Candidate> candidates_;
    std::vector<SlotIndex> left_behind_;
};

}  // namespace ft::detail
