#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "foretick/core/error.hpp"
#include "foretick/core/quantisers.hpp"

// The run-time schema: plain data that says where values lie in memory and how they travel.

namespace ft::detail {

/// Tells C++ types apart within one process. It never reaches the wire.
using TypeKey = const void*;

template <class T>
inline char type_anchor = 0;  // Not const, so that no linker folds two of them into one.

template <class T>
constexpr TypeKey type_key() {
    return &type_anchor<T>;
}

/// How to keep a value whose type is known only at run time.
struct ValueType {
    TypeKey key = nullptr;
    std::size_t size = 0;
    std::size_t align = 1;
    void (*construct)(void*) = nullptr;
    void (*assign)(void*, const void*) = nullptr;
    void (*destroy)(void*) = nullptr;

    template <class T>
    static constexpr ValueType of() {
        return {
            type_key<T>(),
            sizeof(T),
            alignof(T),
            [](void* at) { new (at) T{}; },
            [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); },
            [](void* at) { static_cast<T*>(at)->~T(); }};
    }
};

enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

/// Maps a value of fixed size to one or more unsigned integers, its lanes, and back.
struct Quantiser {
    enum class Kind : std::uint8_t { integer, fixed, angle, real, rotation, tick, actor };

    Kind kind = Kind::integer;
    Scalar scalar = Scalar::u8;
    std::uint8_t bits = 0;                ///< Of the whole code, or of each part of a rotation.
    std::array<std::uint8_t, 4> parts{};  ///< The offsets of a rotation's x, y, z and w.
    std::int64_t low = 0;                 ///< The value of code 0, in steps.
    std::uint64_t top = 0;                ///< The highest code.
    double step = 1;
    double per_step = 1;
};

/// Reaches into a list, an optional, a map or a run of bytes.
struct Container {
    using Visitor = std::function<void(std::int64_t key, const void* item)>;

    std::size_t (*size)(const void*) = nullptr;
    void (*clear)(void*) = nullptr;
    void (*each)(const void*, const Visitor&) = nullptr;
    void* (*add)(void*, std::int64_t key) = nullptr;
    const void* (*data)(const void*) = nullptr;
    void* (*resize)(void*, std::size_t) = nullptr;
};

struct Format {
    enum class Kind : std::uint8_t { number, record, text, blob, list, optional, keyed, custom };

    Kind kind = Kind::record;
    std::string name;
    std::size_t offset = 0;  ///< Within the enclosing record.
    Quantiser number;
    std::vector<Format> parts;  ///< A record's members, or the one item of a container.
    std::size_t limit = 0;      ///< A container's most items.
    Container container;
    std::string codec;
    std::size_t size = 0;  ///< Of the type that the codec is for.
    std::function<void(const void*, BitWriter&)> write;
    std::function<void(void*, BitReader&)> read;
    std::function<std::string(const void*)> show;
    std::string mistake;  ///< Why this format cannot work. Reported when the game starts.
};

Format number_format(Scalar scalar, Exact);
Format number_format(Scalar scalar, Range range);
Format number_format(Scalar scalar, Fixed fixed);
Format number_format(Scalar scalar, Angle angle);
Format rotation_format(Scalar scalar, Rotation rotation, std::array<std::size_t, 4> offsets);
Format tick_format();
Format actor_format();
Format container_format(Format::Kind kind, std::size_t limit, const Container& container,
                        std::vector<Format> item = {});

/// Whether two values agree, with real numbers allowed to differ by `tolerance`.
bool same_value(const Format& format, const void* a, const void* b, double tolerance = 0);

/// `format` as a member of a record.
Format member_format(Format format, std::string name, std::size_t offset);

/// For `Struct`'s functions of the same names.
bool write_struct(const Format& format, const void* value, BitWriter& out);
void read_struct(const Format& format, void* value, BitReader& in);
Result<std::string> struct_layout(const Format& format);

}  // namespace ft::detail
