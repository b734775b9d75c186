#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <string>
#include <type_traits>

#include "foretick/core/bits.hpp"

// How a field travels. Given for a vector, a std::array or a std::optional, each of these applies
// to what is inside. A value that does not fit is clamped or cut, and reported by name.

namespace ft {

/// Every bit of the value. This is the default, and all that `bool`, `Tick` and `ActorId` need.
struct Exact {};

/// An integer or an enum from `min` to `max`, in as few bits as that takes.
struct Range {
    std::int64_t min;
    std::int64_t max;
};

/// The range of an enum that counts from 0 to `last`.
template <class Enum>
    requires std::is_enum_v<Enum>
constexpr Range up_to(Enum last) {
    return {0, static_cast<std::int64_t>(last)};
}

/// A real number from `min` to `max`, rounded to a multiple of `step`. At most 2^32 steps.
struct Fixed {
    double min;
    double max;
    double step;
};

/// From -1 to 1 in 8 bits, with the ends and the middle exact: a stick's axis.
inline constexpr Fixed unit_range{.min = -1, .max = 1, .step = 1.0 / 127};

/// A real number that wraps around. It arrives between 0 and `turn`.
struct Angle {
    unsigned bits = 16;                  ///< From 2 to 32.
    double turn = 2 * std::numbers::pi;  ///< 360 for degrees.
};

/// A unit quaternion: any type with the members `x`, `y`, `z` and `w`.
struct Rotation {
    double step = 0.001;  ///< Of each part. The angle is off by less than four times this.
};

/// A `std::string`, cut between UTF-8 characters if it is too long, or a `std::vector` of bytes.
struct MaxBytes {
    std::size_t count;
};

/// A `std::vector`. Any change sends all of it.
template <class Item = Exact>
struct List {
    std::size_t max_items;
    Item item{};
};
template <class Item>
List(std::size_t, Item) -> List<Item>;
List(std::size_t) -> List<>;

/// A `std::map` with integer or enum keys. As a field, it sends only the items that changed.
template <class Item = Exact>
struct Keyed {
    std::size_t max_items;
    Item item{};
};
template <class Item>
Keyed(std::size_t, Item) -> Keyed<Item>;
Keyed(std::size_t) -> Keyed<>;

/// A coding of your own. `read` gets bytes from the network: call `fail()` on impossible ones.
template <class T>
struct Codec {
    std::string name;  ///< Compared on connect. Change it when the coding changes.
    std::function<void(const T&, BitWriter&)> write;
    std::function<void(T&, BitReader&)> read;
    std::function<std::string(const T&)> show{};  ///< For messages, such as a correction's.
};

/// The most that one field or one reliable message may take on the wire.
inline constexpr std::size_t max_value_bytes = std::size_t{128} * 1024;

}  // namespace ft
