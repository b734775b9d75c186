#include "replication/packed_field.hpp"

#include <algorithm>
#include <set>

namespace ft::detail {
namespace {

constexpr std::size_t spare_log_entries = 64;
constexpr unsigned key_order = 3;

bool is_keyed(const Format& format) { return format.kind == Format::Kind::keyed; }

std::vector<KeyedItem> items_of(const Format& format, Bytes bytes) {
    BitReader in(bytes);
    return read_items(in, format.limit);
}

auto place_of(auto& items, std::int64_t key) {
    return std::ranges::lower_bound(items, key, {}, &KeyedItem::key);
}

const Buffer* find_item(const std::vector<KeyedItem>& items, std::int64_t key) {
    const auto place = place_of(items, key);
    return place != items.end() && place->key == key ? &place->bytes : nullptr;
}

bool patch(const Format& format, Bytes changes, Buffer& bytes) {
    std::vector<KeyedItem> items = items_of(format, bytes);
    BitReader in(changes);
    while (in.read_flag()) {
        const std::int64_t key = in.read_signed(key_order);
        auto place = place_of(items, key);
        if (place == items.end() || place->key != key) place = items.insert(place, {key, {}});
        if (in.read_flag()) {
            read_buffer(place->bytes, in);
        } else {
            items.erase(place);
        }
    }
    BitWriter out;
    write_items(items, out);
    bytes.assign(out.bytes().begin(), out.bytes().end());
    return in.ok() && bytes.size() <= max_value_bytes;
}

}  // namespace

bool PackedField::update(const Format& format, Bytes bytes, Tick now) {
    if (std::ranges::equal(bytes, bytes_)) return false;
    if (is_keyed(format)) log_changes(format, bytes, now);
    bytes_.assign(bytes.begin(), bytes.end());
    return true;
}

void PackedField::log_changes(const Format& format, Bytes bytes, Tick now) {
    const std::vector<KeyedItem> before = items_of(format, bytes_);
    const std::vector<KeyedItem> after = items_of(format, bytes);
    std::set<std::int64_t> keys;
    for (const KeyedItem& item : before) {
        if (find_item(after, item.key) == nullptr) keys.insert(item.key);
    }
    for (const KeyedItem& item : after) {
        const Buffer* old = find_item(before, item.key);
        if (old == nullptr || *old != item.bytes) keys.insert(item.key);
    }
    if (logged_since_ == never) logged_since_ = now;
    std::erase_if(changes_, [&](const KeyChange& change) { return keys.contains(change.key); });
    for (const std::int64_t key : keys) changes_.push_back({key, now});

    const std::size_t room = after.size() + spare_log_entries;
    if (changes_.size() <= room) return;
    const auto kept = changes_.end() - static_cast<std::ptrdiff_t>(room);
    logged_since_ = std::max(logged_since_, std::prev(kept)->at);
    changes_.erase(changes_.begin(), kept);
}

bool PackedField::write_changes(const Format& format, Tick since, BitWriter& out) const {
    // A client has no bytes to patch until it has been sent the list whole.
    if (since < logged_since_ || logged_since_ == never) return false;
    const std::vector<KeyedItem> items = items_of(format, bytes_);
    for (auto change = changes_.rbegin(); change != changes_.rend() && change->at > since;
         ++change) {
        out.write_flag(true);
        out.write_signed(change->key, key_order);
        const Buffer* item = find_item(items, change->key);
        if (out.write_flag(item != nullptr)) write_buffer(*item, out);
    }
    out.write_flag(false);
    return out.bytes().size() < bytes_.size();
}

void PackedField::write(const Format& format, Tick since, BitWriter& out) const {
    BitWriter changes;
    const bool partial = out.write_flag(is_keyed(format) && write_changes(format, since, changes));
    write_buffer(partial ? changes.bytes() : bytes_, out);
}

void read_packed_update(PackedUpdate& update, BitReader& in) {
    update.partial = in.read_flag();
    read_buffer(update.bytes, in);
}

bool apply_packed_update(const Format& format, const PackedUpdate& update, Buffer& bytes) {
    if (update.partial) return is_keyed(format) && patch(format, update.bytes, bytes);
    bytes = update.bytes;
    return true;
}

}  // namespace ft::detail
