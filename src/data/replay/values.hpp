#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/lanes.hpp"
#include "data/replay/cursor.hpp"

// A value as a replay holds it. A number is its lanes, and a record its members. Text, bytes and
// what a codec wrote come after their size. A container is a run of items, and then a zero.

namespace ft::detail::replay {

/// One of a container's items, or in a patch the removal of one. Only a keyed list's has a key.
struct Item {
    std::int64_t key = 0;
    Bytes value;
    bool removed = false;
};

void put_item(Buffer& out, const Item& item);
/// Nothing after the last one.
std::optional<Item> next_item(Cursor& in);

/// Appends what turns one keyed list into another. An empty `before` counts as a list of nothing.
void write_item_patch(Bytes before, Bytes after, Buffer& out);
void apply_item_patch(Bytes before, Cursor& patch, Buffer& after);

/// A number as its quantiser gives it back, in memory of its own.
struct Number {
    Number(const Quantiser& quantiser, Cursor& in);

    std::array<Lane, max_lanes_per_number> lanes{};
    std::array<std::uint64_t, 4> memory{};
};

void skip_value(const Format& format, Cursor& in);

/// Writes a game's values. Like the wire, it clamps and cuts what does not fit.
class Encoder {
public:
    /// Valid until the next call. `left_out` has, in order, keys that a keyed list must not show.
    Bytes encode(const Format& format, const void* value,
                 std::span<const std::int64_t> left_out = {});

private:
    struct Source {
        std::int64_t key;
        const void* value;
    };

    void put_value(const Format& format, const void* value, std::span<const std::int64_t> left_out);
    void put_run(const Format& format, const void* value);
    void put_items(const Format& format, const void* value, std::span<const std::int64_t> left_out);

    Buffer out_;
    Buffer item_;
    BitWriter coded_;
    std::vector<Source> sources_;  // Those of the containers that are being written, outer first.
};

}  // namespace ft::detail::replay
