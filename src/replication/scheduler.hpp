#pragma once

#include <vector>

#include "replication/packet_writer.hpp"

namespace ft::detail {

/// Spends each viewer's bytes. While everything fits it sends everything, in the cheapest order.
/// Otherwise it sends concealments, then the viewer's own actors, and then what has the highest
/// product of priority and time waited.
class alignas(cache_line) Scheduler {
public:
    /// A viewer, and an optional actor for which it had no room.
    using LeftBehind = std::pair<ViewerIndex, std::uint32_t>;

    /// It changes nothing outside the viewer, so other schedulers may serve others meanwhile.
    void send(Viewer& viewer, const TickContext& context);

    /// For the caller to empty.
    [[nodiscard]] std::vector<LeftBehind>& left_behind() { return left_behind_; }

private:
    enum class Rank : std::uint8_t { concealment, own, other };

    struct Candidate {
        float score;
        SlotIndex slot;
        Rank rank;
    };

    std::size_t gather_records(const Viewer& viewer);
    static bool everything_fits(const Viewer& viewer, PacketWriter& writer, std::size_t most_bits,
                                std::size_t bit_budget);
    bool send_everything(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget, Tick now);
    bool send_by_priority(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget, Tick now);
    void send_best(const Viewer& viewer, PacketWriter& writer, Rank lowest, std::size_t bit_limit);
    void gather_candidates(Viewer& viewer, Tick now);
    static bool has_news(const Viewer& viewer, std::size_t rank);
    static Candidate weigh(const Viewer& viewer, SlotIndex index, Tick now);

    Draft draft_;
    std::vector<SlotIndex> records_;
    std::vector<Candidate> candidates_;
    std::vector<LeftBehind> left_behind_;
};

}  // namespace ft::detail
