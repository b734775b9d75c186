#include "replication/motion_history.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

std::size_t blocks_for(const ClassLayout& layout) {
    return (layout.spare_bits.size() + lanes_per_block - 1) / lanes_per_block;
}

}  // namespace

MotionHistory::Place MotionHistory::allocate(const ClassLayout& layout) {
    std::vector<Place>& vacant = vacant_[blocks_for(layout)];
    if (vacant.empty()) {
        vacant.push_back(static_cast<Place>(spare_bits_.size()));
        spare_bits_.resize(spare_bits_.size() + blocks_for(layout) * lanes_per_block);
        for (std::vector<Lane>& row : rows_) row.resize(spare_bits_.size());
    }
    const Place place = vacant.back();
    vacant.pop_back();
    std::ranges::copy(layout.spare_bits, &spare_bits_[place]);
    return place;
}

void MotionHistory::release(const ClassLayout& layout, Place place) {
    vacant_[blocks_for(layout)].push_back(place);
}

void MotionHistory::record(Place place, std::span<const Lane> lanes, Tick tick) {
    std::ranges::copy(lanes, &rows_[row_of(tick)][place]);
}

}  // namespace ft::detail
