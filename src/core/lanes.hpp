#pragma once

#include <cstdint>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/core/detail/format.hpp"
#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"

// Values of fixed size as lanes: the unsigned integers that are compared, kept and sent.

namespace ft::detail {

using Lane = std::uint32_t;

inline constexpr unsigned max_lanes_per_number = 4;

inline constexpr unsigned lane_width = 32;

inline unsigned lane_count(const Quantiser& number) {
    if (number.kind == Quantiser::Kind::rotation) return 4;
    return number.bits > lane_width ? 2 : 1;
}
unsigned lane_bits(const Quantiser& number, unsigned lane);

/// Whether there is a value between any two of its values.
bool is_continuous(const Quantiser& number);

/// False if the value had to be clamped. NaN becomes the code nearest to zero.
bool quantise(const Quantiser& number, const void* value, Lane* lanes);

/// Any lanes give a finite value within the range.
void restore(const Quantiser& number, void* value, const Lane* lanes);

void write_id(ActorId id, BitWriter& out);
ActorId read_id(BitReader& in);

/// Ticks travel as their distance from `now`.
void write_lanes(const Quantiser& number, const Lane* lanes, BitWriter& out, Tick now);
void read_lanes(const Quantiser& number, Lane* lanes, BitReader& in, Tick now);

/// Moves a continuous `value` the given share of the way to `target`, by the shortest route.
void blend(const Quantiser& number, void* value, const void* target, double share);

/// One number within a larger value.
struct Leaf {
    Quantiser number;
    std::uint32_t offset = 0;
    std::uint32_t lane = 0;
};

/// Whether the format is made of numbers and records alone.
bool has_fixed_size(const Format& format);

/// Appends the numbers of a format of fixed size that lies at `offset`. Lanes are left to assign.
void append_leaves(const Format& format, std::size_t offset, std::vector<Leaf>& leaves);

}  // namespace ft::detail
