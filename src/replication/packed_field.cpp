#include "replication/packed_field.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

namespace ft::detail {
namespace {

constexpr std::size_t spare_log_entries = 64;
constexpr unsigned key_order = 3;

bool is_keyed(const Format& format) { return format.kind == Format::Kind::keyed; }

std::vector<KeyedItem> items_of(Bytes bytes) {
    BitReader in(bytes);
    return read_items(in, max_value_bytes);
}

auto place_of(auto& items, std::int64_t key) {
    return std::ranges::lower_bound(items, key, {}, &KeyedItem::key);
}

const Buffer* find_item(const std::vector<KeyedItem>& items, std::int64_t key) {
    const auto place = place_of(items, key);
    return place != items.end() && place->key == key ? &place->bytes : nullptr;
}

void write_patch(const std::vector<std::int64_t>& keys, const std::vector<KeyedItem>& items,
                 BitWriter& out) {
    for (const std::int64_t key : keys) {
        out.write_flag(true);
        out.write_signed(key, key_order);
        const Buffer* item = find_item(items, key);
        if (out.write_flag(item != nullptr)) write_buffer(*item, out);
    }
    out.write_flag(false);
}

/// The changes must be in the order of their keys, so that one pass merges them.
bool patch(Bytes changes, Buffer& bytes) {
    std::vector<KeyedItem> before = items_of(bytes);
    std::vector<KeyedItem> items;
    auto next = before.begin();
    BitReader in(changes);
    for (std::optional<std::int64_t> last; in.read_flag();) {
        const std::int64_t key = in.read_signed(key_order);
        if (std::exchange(last, key) >= key) return false;
        for (; next != before.end() && next->key <= key; ++next) {
            if (next->key != key) items.push_back(std::move(*next));
        }
        if (in.read_flag()) read_buffer(items.emplace_back(KeyedItem{key}).bytes, in);
    }
    std::move(next, before.end(), std::back_inserter(items));
    BitWriter out;
    write_items(items, out);
    bytes.assign(out.bytes().begin(), out.bytes().end());
    return in.ok() && bytes.size() <= max_value_bytes;
}

}  // namespace

bool PackedField::update(const Format& format, Bytes bytes, Tick now) {
    if (std::ranges::equal(bytes, bytes_)) return false;
    if (is_keyed(format)) log_changes(bytes, now);
    if (first_change_ == never) first_change_ = now;
    last_change_ = now;
    bytes_.assign(bytes.begin(), bytes.end());
    return true;
}

void PackedField::log_changes(Bytes bytes, Tick now) {
    const std::vector<KeyedItem> before = items_of(bytes_);
    const std::vector<KeyedItem> after = items_of(bytes);
    std::set<std::int64_t> keys;
    for (const KeyedItem& item : before) {
        if (find_item(after, item.key) == nullptr) keys.insert(item.key);
    }
    for (const KeyedItem& item : after) {
        const Buffer* old = find_item(before, item.key);
        if (old == nullptr || *old != item.bytes) keys.insert(item.key);
    }
    std::erase_if(changes_, [&](const KeyChange& change) { return keys.contains(change.key); });
    for (const std::int64_t key : keys) changes_.push_back({key, now});

    const std::size_t room = after.size() + spare_log_entries;
    if (changes_.size() <= room) return;
    const auto kept = changes_.end() - static_cast<std::ptrdiff_t>(room);
    forgotten_until_ = std::prev(kept)->at;
    changes_.erase(changes_.begin(), kept);
}

void PackedField::add_changed_keys(Tick since, std::vector<std::int64_t>& keys) const {
    for (auto change = changes_.rbegin(); change != changes_.rend() && change->at > since;
         ++change) {
        if (const auto place = std::ranges::lower_bound(keys, change->key);
            place == keys.end() || *place != change->key)
            keys.insert(place, change->key);
    }
}

void PackedField::write(const Format& format, Tick since, const PackedField* more,
                        BitWriter& out) const {
    // A client has no bytes to patch until it has been sent the list whole.
    const bool patchable =
        is_keyed(format) && (was_sent_by(since) || (more != nullptr && more->was_sent_by(since))) &&
        since >= std::max(forgotten_until_, more != nullptr ? more->forgotten_until_ : never);
    std::vector<KeyedItem> items;
    if (patchable || more != nullptr) items = items_of(bytes_);
    BitWriter merged;
    if (more != nullptr) {
        std::ranges::move(items_of(more->bytes_), std::back_inserter(items));
        std::ranges::sort(items, {}, &KeyedItem::key);
        write_items(items, merged);
    }
    BitWriter changes;
    if (patchable) {
        std::vector<std::int64_t> keys;
        add_changed_keys(since, keys);
        if (more != nullptr) more->add_changed_keys(since, keys);
        write_patch(keys, items, changes);
    }
    const Bytes whole = more != nullptr ? merged.bytes() : bytes_;
    const bool partial = out.write_flag(patchable && changes.bytes().size() < whole.size());
    write_buffer(partial ? changes.bytes() : whole, out);
}

void read_packed_update(PackedUpdate& update, BitReader& in) {
    update.partial = in.read_flag();
    read_buffer(update.bytes, in);
}

bool apply_packed_update(const Format& format, const PackedUpdate& update, Buffer& bytes) {
    return (is_keyed(format) || !update.partial) && apply_list_update(update, bytes);
}

bool apply_list_update(const PackedUpdate& update, Buffer& bytes) {
    if (update.partial) return patch(update.bytes, bytes);
    bytes = update.bytes;
    return true;
}

}  // namespace ft::detail
