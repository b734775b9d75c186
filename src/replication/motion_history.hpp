#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "world/class_layout.hpp"

namespace ft::detail {

/// How far back a baseline of the motion stream may lie, in ticks.
inline constexpr unsigned history_rows = 32;
inline constexpr unsigned lanes_per_block = 8;

constexpr unsigned row_of(Tick tick) { return static_cast<unsigned>(tick.number) % history_rows; }

/// The recent lanes of hot actors, shared by all clients. An actor's place is a run of whole
/// blocks, and the actors of one tick lie together, because that is how every client reads them.
class MotionHistory {
public:
    /// The index of the first lane.
    using Place = std::uint32_t;
    static constexpr Place nowhere = ~Place{0};

    Place allocate(const ClassLayout& layout);
    void release(const ClassLayout& layout, Place place);
    void record(Place place, std::span<const Lane> lanes, Tick tick);

    [[nodiscard]] const Lane* row(Tick tick) const { return rows_[row_of(tick)].data(); }

    /// For each lane, 32 less its width.
    [[nodiscard]] const Lane* spare_bits() const { return spare_bits_.data(); }

private:
    std::array<std::vector<Lane>, history_rows> rows_;
    std::vector<Lane> spare_bits_;
    std::array<std::vector<Place>, max_moving_lanes / lanes_per_block + 1> vacant_;  // By length.
};

}  // namespace ft::detail
