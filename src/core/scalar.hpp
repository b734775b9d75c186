#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "foretick/core/detail/format.hpp"

// Reads and writes numbers whose C++ type is known only at run time.

namespace ft::detail {

template <class T>
T load(const void* at) {
    T value;
    std::memcpy(static_cast<void*>(&value), at, sizeof value);
    return value;
}

template <class T>
void store(void* at, T value) {
    std::memcpy(at, &value, sizeof value);
}

inline const void* offset_by(const void* base, std::size_t offset) {
    return static_cast<const std::byte*>(base) + offset;
}

inline void* offset_by(void* base, std::size_t offset) {
    return static_cast<std::byte*>(base) + offset;
}

constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::f32; }

constexpr bool is_signed(Scalar scalar) { return (static_cast<unsigned>(scalar) & 1U) != 0; }

constexpr unsigned size_of(Scalar scalar) {
    if (is_real(scalar)) return scalar == Scalar::f32 ? 4 : 8;
    return scalar == Scalar::boolean ? 1 : 1U << ((static_cast<unsigned>(scalar) - 1) / 2);
}

/// The quantiser that keeps every bit.
constexpr Quantiser exact_quantiser(Scalar scalar) {
    const auto bits =
        static_cast<std::uint8_t>(scalar == Scalar::boolean ? 1 : 8 * size_of(scalar));
    const std::uint64_t top = ~std::uint64_t{0} >> (64 - bits);
    const bool has_sign = !is_real(scalar) && is_signed(scalar);
    return {.kind = is_real(scalar) ? Quantiser::Kind::real : Quantiser::Kind::integer,
            .scalar = scalar,
            .bits = bits,
            .low = static_cast<std::int64_t>(has_sign ? ~(top >> 1) : 0),
            .top = top};
}

inline double load_real(Scalar scalar, const void* at) {
    return scalar == Scalar::f32 ? load<float>(at) : load<double>(at);
}

inline void store_real(Scalar scalar, void* at, double value) {
    if (scalar == Scalar::f32) {
        store(at, static_cast<float>(value));
    } else {
        store(at, value);
    }
}

/// Sign-extended, so that subtracting a range's low end works for every type.
inline std::uint64_t load_integer(Scalar scalar, const void* at) {
    switch (scalar) {
        case Scalar::i8: return static_cast<std::uint64_t>(std::int64_t{load<std::int8_t>(at)});
        case Scalar::i16: return static_cast<std::uint64_t>(std::int64_t{load<std::int16_t>(at)});
        case Scalar::i32: return static_cast<std::uint64_t>(std::int64_t{load<std::int32_t>(at)});
        case Scalar::boolean:
        case Scalar::u8: return load<std::uint8_t>(at);
        case Scalar::u16: return load<std::uint16_t>(at);
        case Scalar::u32: return load<std::uint32_t>(at);
        default: return load<std::uint64_t>(at);
    }
}

inline void store_integer(Scalar scalar, void* at, std::uint64_t value) {
    std::memcpy(at, &value, size_of(scalar));
}

}  // namespace ft::detail
