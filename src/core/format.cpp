#include "foretick/core/detail/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/scalar.hpp"

namespace ft::detail {
namespace {

using Kind = Quantiser::Kind;

constexpr double max_steps = 0x1p32;
constexpr double max_exact_integer = 0x1p53;

Format number(Kind kind, Scalar scalar, std::int64_t low, std::uint64_t top, double step = 1) {
    Format format;
    format.kind = Format::Kind::number;
    format.number = {.kind = kind,
                     .scalar = scalar,
                     .bits = static_cast<std::uint8_t>(std::bit_width(top)),
                     .low = low,
                     .top = top,
                     .step = step,
                     .per_step = 1 / step};
    return format;
}

Format mistaken(std::string mistake) {
    Format format;
    format.mistake = std::move(mistake);
    return format;
}

std::uint64_t all_ones(unsigned bits) { return ~std::uint64_t{0} >> (64 - bits); }

}  // namespace

Format number_format(Scalar scalar, Exact /*exact*/) {
    return {.kind = Format::Kind::number, .number = exact_quantiser(scalar)};
}

Format number_format(Scalar scalar, Range range) {
    if (is_real(scalar)) return mistaken("ft::Range is for integers and enums; use ft::Fixed");
    if (range.min > range.max) {
        return mistaken(fmt::format("its range, {} to {}, is empty", range.min, range.max));
    }
    const Quantiser whole = exact_quantiser(scalar);
    const auto above = [](std::int64_t value, std::int64_t low) {
        return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low);
    };
    if (range.min < whole.low || above(range.max, whole.low) > whole.top) {
        return mistaken(fmt::format("its type cannot hold {} to {}", range.min, range.max));
    }
    return number(Kind::integer, scalar, range.min, above(range.max, range.min));
}

Format number_format(Scalar scalar, Fixed fixed) {
    if (!is_real(scalar)) return mistaken("ft::Fixed is for float and double; use ft::Range");
    if (!(fixed.min < fixed.max)) {
        return mistaken(fmt::format("its range, {} to {}, is empty", fixed.min, fixed.max));
    }
    if (!(fixed.step > 0) || fixed.step > fixed.max - fixed.min) {
        return mistaken(
            fmt::format("its step, {}, must be above 0 and within its range", fixed.step));
    }
    // Counting steps from zero rather than from `min` keeps zero exact. The ends round as values
    // do, halves upwards, so that both of them fit.
    const double low = std::floor(fixed.min * (1 / fixed.step) + 0.5);
    const double high = std::floor(fixed.max * (1 / fixed.step) + 0.5);
    const double largest = scalar == Scalar::f32 ? std::numeric_limits<float>::max() : 0x1p1000;
    if (!(high - low < max_steps) || std::max(-low, high) > max_exact_integer ||
        std::max(-low, high) * fixed.step > largest) {
        return mistaken(
            fmt::format("{} to {} is too wide for a step of {}: the limit is 2^32 steps", fixed.min,
                        fixed.max, fixed.step));
    }
    return number(Kind::fixed, scalar, static_cast<std::int64_t>(low),
                  static_cast<std::uint64_t>(high - low), fixed.step);
}

Format number_format(Scalar scalar, Angle angle) {
    if (!is_real(scalar)) return mistaken("ft::Angle is for float and double");
    if (angle.bits < 2 || angle.bits > 32) {
        return mistaken(fmt::format("an angle has 2 to 32 bits, not {}", angle.bits));
    }
    if (!(angle.turn > 0 && angle.turn < max_steps))
        return mistaken("an angle's turn must be above 0");
    const std::uint64_t top = all_ones(angle.bits);
    return number(Kind::angle, scalar, 0, top, angle.turn / static_cast<double>(top + 1));
}

Format rotation_format(Scalar scalar, Rotation rotation, std::array<std::size_t, 4> offsets) {
    if (!is_real(scalar)) return mistaken("ft::Rotation is for quaternions of float or double");
    if (!(rotation.step >= 1e-9 && rotation.step <= 0.1)) {
        return mistaken(fmt::format("a rotation's step is 1e-9 to 0.1, not {}", rotation.step));
    }
    if (std::ranges::max(offsets) > 255) return mistaken("its type is too large for a quaternion");
    // The largest part is left out, so that none of the other three exceeds the root of a half.
    const auto steps = static_cast<std::int64_t>(std::ceil(std::sqrt(0.5) / rotation.step));
    Format format = number(Kind::rotation, scalar, -steps, 2 * steps, rotation.step);
    std::ranges::transform(offsets, format.number.parts.begin(),
                           [](std::size_t offset) { return static_cast<std::uint8_t>(offset); });
    return format;
}

Format tick_format() { return number(Kind::tick, Scalar::u64, 0, all_ones(64)); }

Format actor_format() { return number(Kind::actor, Scalar::u64, 0, all_ones(64)); }

Format container_format(Format::Kind kind, std::size_t limit, const Container& container,
                        std::vector<Format> item) {
    if (limit == 0 || limit > max_value_bytes) {
        return mistaken(
            fmt::format("its greatest size must be 1 to {}, not {}", max_value_bytes, limit));
    }
    Format format;
    format.kind = kind;
    format.limit = limit;
    format.container = container;
    format.parts = std::move(item);
    return format;
}

Format member_format(Format format, std::string name, std::size_t offset) {
    format.name = std::move(name);
    format.offset = offset;
    return format;
}

}  // namespace ft::detail
