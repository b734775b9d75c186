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
        for (Row& row : rows_) {
            // There are many rows, so they grow by less than a vector would.
            if (spare_bits_.size() > row.capacity()) row.reserve(spare_bits_.size() * 9 / 8);
            row.resize(spare_bits_.size());
        }
    }
    const Place place = vacant.back();
    vacant.pop_back();
    std::copy_n(layout.spare_bits.begin(), std::min(lanes, layout.spare_bits.size()),
                &spare_bits_[place]);
    return place;
}

void MotionHistory::copy(Place from, std::size_t blocks, Place to) {
    for (Row& row : rows_) std::copy_n(&row[from], blocks * lanes_per_block, &row[to]);
}

void MotionHistory::advance(Tick now) {
    const unsigned before = std::exchange(newest_, row_of(now));
    if (before != newest_) std::ranges::copy(rows_[before], rows_[newest_].begin());
}

}  // namespace ft::detail
