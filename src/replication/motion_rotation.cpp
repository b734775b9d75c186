#include "replication/motion_rotation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ft::detail {
namespace {

/// In steps of the field's quantiser.
using Quaternion = std::array<std::int64_t, 4>;

constexpr unsigned index_bits = 2;
constexpr unsigned width_bits = 4;
constexpr unsigned fraction_bits = 8;
constexpr unsigned bend_bits = 20;

std::int64_t dot(const Quaternion& a, const Quaternion& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
}

/// The root of a whole number this small is exact enough in a double to round the same everywhere.
Quaternion unpack(const Leaf& rotation, const Lane* lanes, std::int64_t unit_squared) {
    const Lane largest = lanes[rotation.lane + 3] % 4;
    Quaternion q{};
    for (Lane i = 0; i < 3; ++i)
        q[(largest + 1 + i) % 4] = rotation.number.low + lanes[rotation.lane + i];
    const auto rest = static_cast<double>(std::max<std::int64_t>(0, unit_squared - dot(q, q)));
    q[largest] = (static_cast<std::int64_t>(std::sqrt(4 * rest)) + 1) / 2;
    return q;
}

/// Takes the step between the baselines again and again, bending it towards the centre each time.
Quaternion extrapolate(const Leaf& rotation, const Guess& guess) {
    const std::int64_t unit = std::llround(rotation.number.per_step);
    Quaternion q = unpack(rotation, guess.newest, unit * unit);
    Quaternion step = unpack(rotation, guess.older, unit * unit);
    const std::int64_t gap = guess.ages.older - guess.ages.newest;
    if (gap == 0) return q;
    const std::int64_t sign = dot(q, step) < 0 ? -1 : 1;
    for (std::size_t i = 0; i < q.size(); ++i) step[i] = q[i] - sign * step[i];
    const std::int64_t bend =
        (std::min(dot(step, step), 2 * unit * unit) << bend_bits) / (unit * unit);
    const unsigned ahead = extrapolation[guess.ages.newest][guess.ages.older];
    for (std::size_t i = 0; i < q.size(); ++i) {
        std::int64_t part = q[i] << fraction_bits;
        std::int64_t stride = step[i] << fraction_bits;
        for (std::int64_t left = ahead; left > 0; left -= 256) {
            stride -= part * bend >> bend_bits;
            part += stride * std::min<std::int64_t>(left, 256) >> 8;
        }
        q[i] = (part + (1 << (fraction_bits - 1))) >> fraction_bits;
    }
    return q;
}

Lane largest_of(const Quaternion& q) {
    const auto size = [](std::int64_t part) { return std::abs(part); };
    return static_cast<Lane>(std::ranges::max_element(q, {}, size) - q.begin());
}

/// What lane `i` would be if `largest` were left out.
Lane lane_for(const Leaf& rotation, const Quaternion& q, Lane largest, Lane i) {
    const std::int64_t part = q[(largest + 1 + i) % 4];
    return static_cast<Lane>((q[largest] < 0 ? -part : part) - rotation.number.low);
}

}  // namespace

void write_rotation(const Leaf& rotation, const Guess& guess, const Lane* lanes, BitWriter& out) {
    const Quaternion q = extrapolate(rotation, guess);
    const Lane largest = lanes[rotation.lane + 3];
    if (out.write_flag(largest != largest_of(q))) out.write(largest, index_bits);
    std::array<Lane, 3> residuals{};
    for (Lane i = 0; i < 3; ++i) {
        residuals[i] = residual(lanes[rotation.lane + i], lane_for(rotation, q, largest, i),
                                guess.spare_bits[rotation.lane]);
    }
    const auto width =
        static_cast<unsigned>(std::bit_width(residuals[0] | residuals[1] | residuals[2]));
    out.write(width, width_bits);
    for (const Lane each : residuals) out.write(each, width);
}

void read_rotation(const Leaf& rotation, const Guess& guess, Lane* lanes, BitReader& in) {
    const Quaternion q = extrapolate(rotation, guess);
    const Lane largest = in.read_flag() ? static_cast<Lane>(in.read(index_bits)) : largest_of(q);
    const auto width = static_cast<unsigned>(in.read(width_bits));
    for (Lane i = 0; i < 3; ++i) {
        lanes[rotation.lane + i] =
            corrected(lane_for(rotation, q, largest, i), static_cast<Lane>(in.read(width)),
                      guess.spare_bits[rotation.lane]);
    }
    lanes[rotation.lane + 3] = largest;
}

}  // namespace ft::detail
