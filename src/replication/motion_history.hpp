#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/cache.hpp"
#include "world/class_layout.hpp"

namespace ft::detail {

/// How far back a baseline of the motion stream may lie, in ticks.
inline constexpr unsigned history_rows = 32;
inline constexpr unsigned lanes_per_block = 4;

constexpr unsigned row_of(Tick tick) { return static_cast<unsigned>(tick.number) % history_rows; }

constexpr std::size_t blocks_for(std::size_t lanes) {
    return (lanes + lanes_per_block - 1) / lanes_per_block;
}

/// The recent lanes of hot actors, shared by all clients. An actor's place is a run of whole
/// blocks, up to the last lane that was hot of late. The actors of one tick lie together, because
/// that is how every client reads them.
class MotionHistory {
public:
    /// The index of the first lane.
    using Place = std::uint32_t;
    static constexpr Place nowhere = ~Place{0};

    Place allocate(const ClassLayout& layout, std::size_t blocks);
    void copy(Place from, std::size_t blocks, Place to);
    void release(Place place, std::size_t blocks) { vacant_[blocks].push_back(place); }

    /// Begins the row of a new tick as a copy of the one before.
    void advance(Tick now);

    void record(Place place, std::size_t blocks, const Lane* lanes) {
        Lane* const row = &rows_[newest_][place];
        for (std::size_t lane = 0; lane < blocks * lanes_per_block; lane += lanes_per_block)
            std::memcpy(row + lane, lanes + lane, lanes_per_block * sizeof(Lane));
    }

    [[nodiscard]] std::size_t blocks() const { return spare_bits_.size() / lanes_per_block; }
    [[nodiscard]] const Lane* row(Tick tick) const { return rows_[row_of(tick)].data(); }

    /// For each lane, 32 less its width.
    [[nodiscard]] const Lane* spare_bits() const { return spare_bits_.data(); }

private:
    using Row = std::vector<Lane, LineAllocator<Lane>>;

    std::array<Row, history_rows> rows_;
    unsigned newest_ = 0;
    Row spare_bits_;
    std::array<std::vector<Place>, max_moving_lanes / lanes_per_block + 1> vacant_;  // By length.
};

}  // namespace ft::detail
