#include "replication/motion_history.hpp"

#include <algorithm>
#include <utility>

namespace ft::detail {

MotionHistory::Place MotionHistory::allocate(const ClassLayout& layout, std::size_t blocks) {
    const std::size_t lanes = blocks * lanes_per_block;
    std::vector<Place>& vacant = vacant_[blocks];
    if (vacant.empty()) {
        vacant.push_back(static_cast<Place>(spare_bits_.size()));
        spare_bits_.resize(spare_bits_.size() + lanes);
        for (Row& row : rows_) row.resize(spare_bits_.size());
    }
    const Place place = vacant.back();
    vacant.pop_back();
    std::copy_n(layout.spare_bits.begin(), std::min(lanes, layout.spare_bits.size()),
                &spare_bits_[place]);
    return place;
}

void MotionHistory::move(Place from, std::size_t blocks, Place to) {
    for (Row& row : rows_) std::copy_n(&row[from], blocks * lanes_per_block, &row[to]);
    release(from, blocks);
}

void MotionHistory::advance(Tick now) {
    const unsigned before = std::exchange(newest_, row_of(now));
    if (before != newest_) std::ranges::copy(rows_[before], rows_[newest_].begin());
}

}  // namespace ft::detail
