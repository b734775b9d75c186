#include "replication/motion.hpp"

#include <bit>

#include "replication/motion_rotation.hpp"

namespace ft::detail {
namespace {

struct Residuals {
    std::array<Lane, max_moving_lanes> values;  // Only those that are written are read.
    std::size_t count = 0;
    unsigned width = 0;

    Residuals(const Guess& guess, const Lane* lanes, LaneMask hot) {
        Lane all = 0;
        each_bit(hot, [&](std::uint32_t lane) {
            all |= values[count++] = residual(lanes[lane], guess(lane), guess.spare_bits[lane]);
        });
        width = static_cast<unsigned>(std::bit_width(all));
    }

    void write(BitWriter& out) const {
        const bool wide = width >= code_for_width.size();
        if (wide) {
            write_escape(Escape::wide, out);
            out.write(width - 1, wide_width_bits);
        } else {
            out.write(code_for_width[width], code_bits);
        }
        const unsigned bits = wide ? width : code_widths[code_for_width[width]];
        for (std::size_t i = 0; i < count; ++i) out.write(values[i], bits);
    }
};

}  // namespace

Lane Guess::operator()(unsigned lane) const {
    const auto step = static_cast<Lane>(wrap(newest[lane] - older[lane], spare_bits[lane]));
    const Lane ahead = step * extrapolation[ages.newest][ages.older] + 128;
    return newest[lane] + static_cast<Lane>(static_cast<std::int32_t>(ahead) >> 8);
}

void write_motion(const ClassLayout& layout, const Guess& guess, const Lane* lanes, LaneMask hot,
                  BitWriter& out) {
    const Residuals residuals(guess, lanes, hot);
    const LaneMask turning = turning_lanes(layout, hot);
    if (turning == 0 || residuals.width <= widest_with_rotation) return residuals.write(out);
    out.write(rotations_code, code_bits);
    for (const Leaf& rotation : layout.moving_rotations) {
        if ((turning & lanes_of(rotation)) != 0) write_rotation(rotation, guess, lanes, out);
    }
    Residuals(guess, lanes, hot & ~turning).write(out);
}

void read_motion(const ClassLayout& layout, const Guess& guess, Lane* lanes, LaneMask hot,
                 unsigned code, BitReader& in) {
    if (const LaneMask turning = code == rotations_code ? turning_lanes(layout, hot) : 0) {
        for (const Leaf& rotation : layout.moving_rotations) {
            if ((turning & lanes_of(rotation)) != 0) read_rotation(rotation, guess, lanes, in);
        }
        hot &= ~turning;
        code = static_cast<unsigned>(in.read(code_bits));
        if (code == escape_code && static_cast<Escape>(in.read(2)) != Escape::wide) in.fail();
    }
    const unsigned width = read_width(code, in);
    each_bit(hot, [&](std::uint32_t lane) {
        lanes[lane] =
            corrected(guess(lane), static_cast<Lane>(in.read(width)), guess.spare_bits[lane]);
    });
}

MotionRows::MotionRows(const MotionHistory& history, Tick now)
    : spare_bits(history.spare_bits()), blocks(history.blocks()) {
    for (unsigned age = 0; age < history_rows; ++age) by_age[age] = history.row(now - age);
}

void MotionRows::prefetch_for(const Ledger& ledger, Tick now) const {
    // One who sees much of it reads every cache line, and so did the last such viewer.
    if (ledger.entries().empty() || ledger.entries().size() * lanes_per_block > blocks) return;
    const auto ages = Ledger::baselines(ledger.versions().front(), ledger.shift_to(now));
    if (!ages) return;
    const Lane* const newest = by_age[ages->newest];
    const Lane* const older = by_age[ages->older];
    for (const Ledger::Entry& entry : ledger.entries()) {
        prefetch(newest + entry.place);
        prefetch(older + entry.place);
    }
}

}  // namespace ft::detail
