#include "core/lanes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/scalar.hpp"
#include "core/stepper.hpp"

namespace ft::detail {
namespace {

using Kind = Quantiser::Kind;
using Quaternion = std::array<double, 4>;

constexpr unsigned tick_order = 6;
constexpr unsigned index_order = 13;
constexpr std::uint64_t lane_values = std::uint64_t{1} << lane_width;

std::uint64_t join(const Quantiser& number, const Lane* lanes) {
    return number.bits > lane_width ? load<std::uint64_t>(lanes) : lanes[0];
}

void split(const Quantiser& number, std::uint64_t code, Lane* lanes) {
    lanes[0] = static_cast<Lane>(code);
    if (number.bits > lane_width) lanes[1] = static_cast<Lane>(code >> lane_width);
}

bool quantise_fixed(const Quantiser& number, double value, Lane& lane) {
    if (Stepper(number)(value, lane)) return true;
    const double code = value * number.per_step - static_cast<double>(number.low) + 0.5;
    const auto top = static_cast<double>(number.top);
    lane = static_cast<Lane>(
        std::clamp(std::isnan(code) ? -static_cast<double>(number.low) : code, 0.0, top));
    return code == 0;  // The range begins halfway between two steps.
}

double restore_fixed(const Quantiser& number, Lane lane) {
    const auto steps = static_cast<std::int64_t>(std::min<std::uint64_t>(lane, number.top));
    return static_cast<double>(number.low + steps) * number.step;
}

bool quantise_angle(const Quantiser& number, double value, Lane& lane) {
    lane = 0;
    return Stepper(number)(value, lane);
}

bool quantise_integer(const Quantiser& number, const void* value, Lane* lanes) {
    const std::uint64_t bits = load_integer(number.scalar, value);
    const auto low = static_cast<std::uint64_t>(number.low);
    const bool under =
        is_signed(number.scalar) ? static_cast<std::int64_t>(bits) < number.low : bits < low;
    split(number, under ? 0 : std::min(bits - low, number.top), lanes);
    return !under && bits - low <= number.top;
}

double finite(Scalar scalar, double value) {
    const double largest = scalar == Scalar::f32 ? std::numeric_limits<float>::max()
                                                 : std::numeric_limits<double>::max();
    return std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
}

Quaternion load_quaternion(const Quantiser& number, const void* value) {
    Quaternion q{};
    for (std::size_t i = 0; i < q.size(); ++i) {
        q[i] = load_real(number.scalar, offset_by(value, number.parts[i]));
    }
    return q;
}

double dot(const Quaternion& a, const Quaternion& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// False for what is no rotation at all, which becomes the identity.
bool normalise(Quaternion& q) {
    const double length = std::sqrt(dot(q, q));
    if (!std::isnormal(length)) {
        q = {0, 0, 0, 1};
        return false;
    }
    for (double& part : q) part /= length;
    return true;
}

void store_quaternion(const Quantiser& number, void* value, Quaternion q) {
    normalise(q);
    for (std::size_t i = 0; i < q.size(); ++i) {
        store_real(number.scalar, offset_by(value, number.parts[i]), q[i]);
    }
}

// The three smallest parts, then which one was left out. Its sign is free, since q and -q agree.
bool quantise_rotation(const Quantiser& number, const void* value, Lane* lanes) {
    Quaternion q = load_quaternion(number, value);
    const bool sane = normalise(q);
    const auto largest = static_cast<Lane>(
        std::ranges::max_element(q, {}, [](double part) { return std::abs(part); }) - q.begin());
    const double sign = std::copysign(1.0, q[largest]);
    for (Lane i = 0; i < 3; ++i) quantise_fixed(number, sign * q[(largest + 1 + i) % 4], lanes[i]);
    lanes[3] = largest;
    return sane;
}

void restore_rotation(const Quantiser& number, void* value, const Lane* lanes) {
    const Lane largest = lanes[3] % 4;
    Quaternion q{};
    for (Lane i = 0; i < 3; ++i) q[(largest + 1 + i) % 4] = restore_fixed(number, lanes[i]);
    q[largest] = std::sqrt(std::max(0.0, 1 - dot(q, q)));
    store_quaternion(number, value, q);
}

}  // namespace

unsigned lane_bits(const Quantiser& number, unsigned lane) {
    if (number.kind == Kind::rotation) return lane == 3 ? 2 : number.bits;
    return std::min(number.bits - lane * lane_width, lane_width);
}

bool is_continuous(const Quantiser& number) { return is_real(number.scalar); }

bool quantise(const Quantiser& number, const void* value, Lane* lanes) {
    switch (number.kind) {
        case Kind::fixed: return quantise_fixed(number, load_real(number.scalar, value), lanes[0]);
        case Kind::angle: return quantise_angle(number, load_real(number.scalar, value), lanes[0]);
        case Kind::rotation: return quantise_rotation(number, value, lanes);
        case Kind::real: {
            const double real = load_real(number.scalar, value);
            store_real(number.scalar, lanes, finite(number.scalar, real));
            return std::isfinite(real);
        }
        default: return quantise_integer(number, value, lanes);
    }
}

void restore(const Quantiser& number, void* value, const Lane* lanes) {
    const Scalar scalar = number.scalar;
    switch (number.kind) {
        case Kind::fixed:
        case Kind::angle: store_real(scalar, value, restore_fixed(number, lanes[0])); break;
        case Kind::rotation: restore_rotation(number, value, lanes); break;
        case Kind::real: store_real(scalar, value, finite(scalar, load_real(scalar, lanes))); break;
        default:
            store_integer(
                scalar, value,
                std::min(join(number, lanes), number.top) + static_cast<std::uint64_t>(number.low));
    }
}

void write_id(ActorId id, BitWriter& out) {
    out.write_number(id.generation);
    if (id) out.write_number(id.index, index_order);
}

ActorId read_id(BitReader& in) {
    ActorId id{.generation = in.read_below(lane_values)};
    if (id) id.index = in.read_below(lane_values, index_order);
    return id;
}

void write_lanes(const Quantiser& number, const Lane* lanes, BitWriter& out, Tick now) {
    if (number.kind == Kind::tick) {
        const std::uint64_t distance = join(number, lanes) - static_cast<std::uint64_t>(now.number);
        out.write_signed(static_cast<std::int64_t>(distance), tick_order);
    } else if (number.kind == Kind::actor) {
        write_id(load<ActorId>(lanes), out);
    } else {
        for (unsigned i = 0; i < lane_count(number); ++i) out.write(lanes[i], lane_bits(number, i));
    }
}

void read_lanes(const Quantiser& number, Lane* lanes, BitReader& in, Tick now) {
    if (number.kind == Kind::tick) {
        const auto distance = static_cast<std::uint64_t>(in.read_signed(tick_order));
        split(number, distance + static_cast<std::uint64_t>(now.number), lanes);
    } else if (number.kind == Kind::actor) {
        store(lanes, read_id(in));
    } else {
        for (unsigned i = 0; i < lane_count(number); ++i) {
            lanes[i] = static_cast<Lane>(in.read(lane_bits(number, i)));
        }
        if (join(number, lanes) > number.top) in.fail();
    }
}

void blend(const Quantiser& number, void* value, const void* target, double share) {
    if (number.kind == Kind::rotation) {
        Quaternion from = load_quaternion(number, value);
        const Quaternion to = load_quaternion(number, target);
        const double sign = std::copysign(1.0, dot(from, to));
        for (std::size_t i = 0; i < from.size(); ++i)
            from[i] = std::lerp(from[i], sign * to[i], share);
        store_quaternion(number, value, from);
        return;
    }
    const double from = load_real(number.scalar, value);
    double to = load_real(number.scalar, target);
    if (number.kind == Kind::angle) {
        to = from + std::remainder(to - from, number.step * static_cast<double>(number.top + 1));
    }
    store_real(number.scalar, value, finite(number.scalar, std::lerp(from, to, share)));
}

bool has_fixed_size(const Format& format) {
    return format.kind == Format::Kind::number ||
           (format.kind == Format::Kind::record &&
            std::ranges::all_of(format.parts, has_fixed_size));
}

void append_leaves(const Format& format, std::size_t offset, std::vector<Leaf>& leaves) {
    if (format.kind == Format::Kind::number) {
        leaves.push_back({format.number, static_cast<std::uint32_t>(offset)});
    }
    for (const Format& part : format.parts) append_leaves(part, offset + part.offset, leaves);
}

}  // namespace ft::detail
