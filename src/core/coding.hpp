#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/core/detail/format.hpp"

// Writes, reads and compares a value of any format.

namespace ft::detail {

using Buffer = std::vector<std::uint8_t>;

enum class Precision : std::uint8_t { quantised, exact };

/// The worst that had to be done to a value to write it and, in a record, to which member.
struct Misfit {
    enum class Kind : std::uint8_t { none, clamped, cut };

    Kind kind = Kind::none;
    std::string_view name;

    explicit operator bool() const { return kind != Kind::none; }
};

Misfit write_value(const Format& format, const void* value, BitWriter& out,
                   Precision precision = Precision::quantised);

/// If `in` fails, the value is valid but meaningless.
void read_value(const Format& format, void* value, BitReader& in,
                Precision precision = Precision::quantised);

/// As the other `same_value`, but it writes in `scratch` what it cannot compare in place.
bool same_value(const Format& format, const void* a, const void* b, double tolerance,
                BitWriter& scratch);

void copy_bits(BitReader& in, std::size_t count, BitWriter& out);

/// Of the codes for a length, and for a keyed item's key.
inline constexpr unsigned length_order = 3;

/// A number of bytes that is at most `limit`, and that `in` still has.
std::size_t read_length(BitReader& in, std::size_t limit);

/// A run of bytes after its length.
void write_buffer(Bytes bytes, BitWriter& out);
void read_buffer(Buffer& bytes, BitReader& in);

/// The items of a keyed list as they travel, in the order of their keys.
struct KeyedItem {
    std::int64_t key = 0;
    Buffer bytes;
};
void write_items(const std::vector<KeyedItem>& items, BitWriter& out);
std::vector<KeyedItem> read_items(BitReader& in, std::size_t limit);

}  // namespace ft::detail
