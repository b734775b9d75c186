#pragma once

#include <array>
#include <cstdint>

#include "replication/ledger.hpp"

// One entry of the motion stream: how far each hot lane is from where its baselines point.

namespace ft::detail {

/// An entry starts with a 3-bit code: the width of all its residuals, or an escape.
inline constexpr unsigned code_bits = 3;
inline constexpr std::array<std::uint8_t, 7> code_widths{0, 1, 2, 3, 4, 6, 8};
inline constexpr std::array<std::uint8_t, 9> code_for_width{0, 1, 2, 3, 4, 5, 5, 6, 6};
inline constexpr unsigned escape_code = 7;

/// Beyond `widest_with_rotation`, this code says that the rotations follow, each as a whole, and
/// then an entry for the other lanes.
inline constexpr unsigned rotations_code = 6;

enum class Escape : std::uint8_t {
    wide,    ///< A width of up to 32 bits, then the residuals.
    patch,   ///< A record of all but the hot lanes, then an entry for those.
    record,  ///< A whole record instead.
    stop,    ///< The stream ends here in this packet.
};
inline constexpr unsigned escape_bits = code_bits + 2;
inline constexpr unsigned wide_width_bits = 5;

inline void write_escape(Escape escape, BitWriter& out) {
    out.write(escape_code | static_cast<unsigned>(escape) << code_bits, escape_bits);
}

/// Of the residuals that follow a code. An escape must have been `wide`.
inline unsigned read_width(unsigned code, BitReader& in) {
    return code == escape_code ? static_cast<unsigned>(in.read(wide_width_bits)) + 1
                               : code_widths[code];
}

/// In 256ths, how many times the step between the baselines lies ahead of the newest.
inline constexpr auto extrapolation = [] {
    std::array<std::array<std::uint16_t, history_rows>, history_rows> table{};
    for (unsigned newest = 0; newest < history_rows; ++newest) {
        for (unsigned older = newest + 1; older < history_rows; ++older) {
            const unsigned gap = older - newest;
            table[newest][older] = static_cast<std::uint16_t>((newest * 256 + gap / 2) / gap);
        }
    }
    return table;
}();

/// As a signed number of the lane's width.
constexpr std::int32_t wrap(Lane difference, Lane spare_bits) {
    return static_cast<std::int32_t>(difference << spare_bits) >> spare_bits;
}

/// How far a lane is from a guess, in zigzag order: 0, -1, 1, -2 and so on.
constexpr Lane residual(Lane lane, Lane guess, Lane spare_bits) {
    const std::int32_t miss = wrap(lane - guess, spare_bits);
    return (static_cast<Lane>(miss) << 1) ^ static_cast<Lane>(miss >> 31);
}

constexpr Lane corrected(Lane guess, Lane residual, Lane spare_bits) {
    return (guess + ((residual >> 1) ^ (0U - (residual & 1)))) << spare_bits >> spare_bits;
}

/// Guesses an actor's lanes. All arithmetic is modulo each lane's width, so angles wrap.
struct Guess {
    const Lane* newest;
    const Lane* older;
    const Lane* spare_bits;
    Baselines ages;

    [[nodiscard]] Lane operator()(unsigned lane) const;
};

void write_motion(const ClassLayout& layout, const Guess& guess, const Lane* lanes, LaneMask hot,
                  BitWriter& out);

/// `code` has been read already; an escape must have been `wide`.
void read_motion(const ClassLayout& layout, const Guess& guess, Lane* lanes, LaneMask hot,
                 unsigned code, BitReader& in);

/// The rows of every age on one tick.
struct MotionRows {
    std::array<const Lane*, history_rows> by_age{};
    const Lane* spare_bits = nullptr;
    std::size_t blocks = 0;

    MotionRows() = default;
    MotionRows(const MotionHistory& history, Tick now);
    void prefetch_for(const Ledger& ledger, Tick now) const;
    [[nodiscard]] Guess guess(MotionHistory::Place place, Baselines ages) const {
        return {by_age[ages.newest] + place, by_age[ages.older] + place, spare_bits + place, ages};
    }
};

/// What `write_motion` would write for an entry. All zero if that is not known.
struct MotionCode {
    static constexpr unsigned plain_bit = 7;

    std::uint64_t word = 0;

    [[nodiscard]] std::uint64_t bits() const { return word >> 8; }
    [[nodiscard]] unsigned size() const { return word % 64; }
    [[nodiscard]] bool plain() const { return (word >> plain_bit & 1) != 0; }
};

/// Gives the code of each of a ledger's entries, but for those that need an escape, a rotation as a
/// whole or a hot lane past the eighth.
using MotionKernel = void (*)(const Ledger& ledger, const MotionRows& rows, unsigned shift,
                              MotionCode* codes);

/// The one for AVX2 and BMI2, or null if this processor lacks them.
MotionKernel vector_kernel();

}  // namespace ft::detail
