#include "replication/motion.hpp"

#include <bit>

namespace ft::detail {
namespace {

constexpr unsigned wide_width_bits = 5;

/// As a signed number of the lane's width.
std::int32_t wrap(Lane difference, Lane spare_bits) {
    return static_cast<std::int32_t>(difference << spare_bits) >> spare_bits;
}

Lane zigzag(std::int32_t value) {
    return (static_cast<Lane>(value) << 1) ^ static_cast<Lane>(value >> 31);
}

Lane unzigzag(Lane value) { return (value >> 1) ^ (0U - (value & 1)); }

}  // namespace

Lane Guess::operator()(unsigned lane) const {
    const auto step = static_cast<Lane>(wrap(newest[lane] - older[lane], spare_bits[lane]));
    const Lane ahead = step * extrapolation[ages.newest][ages.older] + 128;
    return newest[lane] + static_cast<Lane>(static_cast<std::int32_t>(ahead) >> 8);
}

void write_motion(const Guess& guess, const Lane* lanes, LaneMask hot, BitWriter& out) {
    std::array<Lane, max_moving_lanes> residuals;  // Only those that are written are read.
    std::size_t count = 0;
    Lane all = 0;
    each_bit(hot, [&](std::uint32_t lane) {
        all |= residuals[count++] = zigzag(wrap(lanes[lane] - guess(lane), guess.spare_bits[lane]));
    });
    auto width = static_cast<unsigned>(std::bit_width(all));
    if (width < code_for_width.size()) {
        out.write(code_for_width[width], code_bits);
        width = code_widths[code_for_width[width]];
    } else {
        write_escape(Escape::wide, out);
        out.write(width - 1, wide_width_bits);
    }
    for (std::size_t i = 0; i < count; ++i) out.write(residuals[i], width);
}

void read_motion(const Guess& guess, Lane* lanes, LaneMask hot, unsigned code, BitReader& in) {
    const auto width = code == escape_code ? static_cast<unsigned>(in.read(wide_width_bits)) + 1
                                           : code_widths[code];
    each_bit(hot, [&](std::uint32_t lane) {
        const Lane value = guess(lane) + unzigzag(static_cast<Lane>(in.read(width)));
        lanes[lane] = value << guess.spare_bits[lane] >> guess.spare_bits[lane];
    });
}

MotionRows::MotionRows(const MotionHistory& history, Tick now) : spare_bits(history.spare_bits()) {
    for (unsigned age = 0; age < history_rows; ++age) by_age[age] = history.row(now - age);
}

}  // namespace ft::detail
