#pragma once

#include "replication/motion.hpp"

// A rotation that turns too fast to be guessed lane by lane. Its parts lie on a sphere, and change
// places whenever another becomes the largest, so it is guessed as a whole: along the great circle
// through its baselines. It is all integers, so that both sides agree on any processor.

namespace ft::detail {

constexpr LaneMask lanes_of(const Leaf& rotation) { return LaneMask{15} << rotation.lane; }

/// The lanes of the class's rotations that are wholly hot.
inline LaneMask turning_lanes(const ClassLayout& layout, LaneMask hot) {
    LaneMask lanes = 0;
    for (const Leaf& rotation : layout.moving_rotations)
        lanes |= (lanes_of(rotation) & ~hot) == 0 ? lanes_of(rotation) : 0;
    return lanes;
}

void write_rotation(const Leaf& rotation, const Guess& guess, const Lane* lanes, BitWriter& out);
void read_rotation(const Leaf& rotation, const Guess& guess, Lane* lanes, BitReader& in);

}  // namespace ft::detail
