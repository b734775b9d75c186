#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "replication/ledger.hpp"

// One entry of the motion stream: how far each hot lane is from where its baselines point.

namespace ft::detail {

/// An entry starts with a 3-bit code: the width of all its residuals, or an escape.
inline constexpr unsigned code_bits = 3;
inline constexpr std::array<std::uint8_t, 7> code_widths{0, 1, 2, 3, 4, 6, 8};
inline constexpr std::array<std::uint8_t, 9> code_for_width{0, 1, 2, 3, 4, 5, 5, 6, 6};
inline constexpr unsigned escape_code = 7;

enum class Escape : std::uint8_t {
    wide,    ///< A width of up to 32 bits, then the residuals.
    patch,   ///< A record of all but the hot lanes, then an entry for those.
    record,  ///< A whole record instead.
    stop,    ///< The stream ends here in this packet.
};
inline constexpr unsigned escape_bits = code_bits + 2;

inline void write_escape(Escape escape, BitWriter& out) {
    out.write(escape_code | static_cast<unsigned>(escape) << code_bits, escape_bits);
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

/// Guesses an actor's lanes. All arithmetic is modulo each lane's width, so angles wrap.
struct Guess {
    const Lane* newest;
    const Lane* older;
    const Lane* spare_bits;
    Baselines ages;

    [[nodiscard]] Lane operator()(unsigned lane) const;
};

void write_motion(const Guess& guess, const Lane* lanes, LaneMask hot, BitWriter& out);

/// `code` has been read already; an escape must have been `wide`.
void read_motion(const Guess& guess, Lane* lanes, LaneMask hot, unsigned code, BitReader& in);

/// The rows of every age on one tick.
struct MotionRows {
    std::array<const Lane*, history_rows> by_age{};
    const Lane* spare_bits = nullptr;

    MotionRows() = default;
    MotionRows(const MotionHistory& history, Tick now);
    [[nodiscard]] Guess guess(MotionHistory::Place place, Baselines ages) const {
        return {by_age[ages.newest] + place, by_age[ages.older] + place, spare_bits + place, ages};
    }
};

/// Writes the same bits as `write_motion` for as many entries as it can, and returns how many. It
/// stops before one that needs an escape, has a hot lane past the eighth, or might pass
/// `bit_limit`.
using MotionKernel = std::size_t (*)(std::span<const Ledger::Entry> entries, const MotionRows& rows,
                                     unsigned shift, std::size_t bit_limit, BitWriter& out);

/// The one for AVX2 and BMI2, or null if this processor lacks them.
MotionKernel vector_kernel();

}  // namespace ft::detail
