#include "replication/packed_update.hpp"

#include <optional>
#include <utility>

namespace ft::detail {
namespace {

constexpr std::size_t max_spares = 256;
constexpr std::size_t spare_bytes = 512;

/// An item of a keyed list, where it lies in the list or in a patch.
struct Item {
    std::int64_t key;
    std::size_t size;
    BitReader bytes;
};

Item pass_item(std::int64_t key, BitReader& in) {
    const std::size_t size = read_length(in, in.bits_left());
    const Item item{key, size, in};
    for (std::size_t byte = 0; byte < size; ++byte) in.read(8);
    return item;
}

/// Visits the items of the patched list. The changes must be in the order of their keys, so that
/// one pass merges them.
bool merge(BitReader list, BitReader changes, const auto& visit) {
    std::size_t left = list.read_below(max_value_bytes + 1);
    const auto next_old = [&]() -> std::optional<Item> {
        if (left == 0 || !list.ok()) return std::nullopt;
        --left;
        return pass_item(list.read_signed(length_order), list);
    };
    std::optional<Item> old = next_old();
    for (std::optional<std::int64_t> last; changes.read_flag();) {
        const std::int64_t key = changes.read_signed(length_order);
        if (std::exchange(last, key) >= key) return false;
        for (; old && old->key <= key; old = next_old()) {
            if (old->key != key) visit(*old);
        }
        if (changes.read_flag()) visit(pass_item(key, changes));
    }
    for (; old; old = next_old()) visit(*old);
    return changes.ok();
}

bool patch(Bytes changes, Buffer& bytes, BitWriter& out) {
    std::size_t count = 0;
    if (!merge(BitReader(bytes), BitReader(changes), [&](const Item& /*item*/) { ++count; }))
        return false;
    out.clear();
    out.write_number(count);
    merge(BitReader(bytes), BitReader(changes), [&](Item item) {
        out.write_signed(item.key, length_order);
        out.write_number(item.size, length_order);
        copy_bits(item.bytes, 8 * item.size, out);
    });
    bytes.assign(out.bytes().begin(), out.bytes().end());
    return bytes.size() <= max_value_bytes;
}

template <class T>
T take_last(std::vector<T>& spares) {
    if (spares.empty()) return {};
    T last = std::move(spares.back());
    spares.pop_back();
    return last;
}

}  // namespace

void read_packed_update(PackedUpdate& update, BitReader& in) {
    update.partial = in.read_flag();
    read_buffer(update.bytes, in);
}

bool apply_packed_update(const Format& format, const PackedUpdate& update, Buffer& bytes,
                         BitWriter& scratch) {
    return (format.kind == Format::Kind::keyed || !update.partial) &&
           apply_list_update(update, bytes, scratch);
}

bool apply_list_update(const PackedUpdate& update, Buffer& bytes, BitWriter& scratch) {
    if (update.partial) return patch(update.bytes, bytes, scratch);
    bytes = update.bytes;
    return true;
}

PackedUpdates SpareUpdates::take(std::size_t count) {
    if (count == 0) return {};
    PackedUpdates updates = take_last(lists_);
    while (updates.size() < count) updates.push_back({.bytes = take_last(buffers_)});
    return updates;
}

void SpareUpdates::give(PackedUpdates updates) {
    if (updates.empty()) return;
    for (PackedUpdate& update : updates) {
        if (buffers_.size() < max_spares && update.bytes.capacity() <= spare_bytes)
            buffers_.push_back(std::move(update.bytes));
    }
    updates.clear();
    if (lists_.size() < max_spares) lists_.push_back(std::move(updates));
}

}  // namespace ft::detail
