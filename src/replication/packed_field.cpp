#include "replication/packed_field.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "core/drafted.hpp"

namespace ft::detail {
namespace {

/// A list remembers this many more removals than it has items. A patch of more would seldom be
/// shorter than the list.
constexpr std::size_t spare_removals = 4;

bool is_keyed(const Format& format) { return format.kind == Format::Kind::keyed; }

BitReader reader_at(Bytes bytes, std::size_t bit) {
    BitReader in(bytes.subspan(bit / 8));
    in.read(bit % 8);
    return in;
}

bool same_bits(BitReader one, BitReader other, std::uint32_t count) {
    for (unsigned piece = 0; count != 0; count -= piece) {
        piece = std::min(count, max_bits_at_once);
        if (one.read(piece) != other.read(piece)) return false;
    }
    return true;
}

}  // namespace

bool PackedField::update(const Format& format, Bytes bytes, Tick now) {
    if (std::ranges::equal(bytes, bytes_)) return false;
    if (is_keyed(format)) index_items(bytes, now);
    if (first_change_ == never) first_change_ = now;
    last_change_ = now;
    bytes_.assign(bytes.begin(), bytes.end());
    return true;
}

/// Makes the entries those of `bytes`, while `bytes_` still has the list before.
void PackedField::index_items(Bytes bytes, Tick now) {
    const std::size_t known = entries_.size();
    std::size_t next = 0;
    const auto remove_next = [&] {
        if (std::exchange(entries_[next].bits, 0) != 0) entries_[next].changed_at = now;
        ++next;
    };
    BitReader in(bytes);
    const auto position = [&] {
        return static_cast<std::uint32_t>(8 * bytes.size() - in.bits_left());
    };
    const std::size_t count = in.read_number();
    for (std::size_t left = count; left > 0; --left) {
        Entry entry{
            .key = in.read_signed(length_order), .changed_at = now, .first_bit = position()};
        const auto size = static_cast<std::uint32_t>(in.read_number(length_order));
        entry.bits = position() - entry.first_bit + 8 * size;
        in = reader_at(bytes, entry.first_bit + entry.bits);

        while (next < known && entries_[next].key < entry.key) remove_next();
        if (next == known || entries_[next].key != entry.key) {
            entries_.push_back(entry);
            continue;
        }
        const Entry& old = entries_[next];
        if (old.bits == entry.bits && same_bits(reader_at(bytes_, old.first_bit),
                                                reader_at(bytes, entry.first_bit), entry.bits))
            entry.changed_at = old.changed_at;
        entries_[next++] = entry;
    }
    while (next < known) remove_next();
    if (!std::ranges::is_sorted(entries_, {}, &Entry::key))
        std::ranges::sort(entries_, {}, &Entry::key);
    forget_old_removals(count);
}

void PackedField::forget_old_removals(std::size_t items) {
    const std::size_t most = items + spare_removals;
    if (entries_.size() - items <= most) return;
    const SmallBuffer<Tick, 32> removals(entries_.size() - items);
    const std::span<Tick> ticks = removals.items;
    auto next = ticks.begin();
    for (const Entry& entry : entries_) {
        if (entry.bits == 0) *next++ = entry.changed_at;
    }
    // The older half goes, so that this is seldom needed.
    const auto newest = ticks.end() - static_cast<std::ptrdiff_t>(most / 2 + 1);
    std::ranges::nth_element(ticks, newest);
    forgotten_until_ = *newest;
    std::erase_if(entries_, [&](const Entry& entry) {
        return entry.bits == 0 && entry.changed_at <= forgotten_until_;
    });
}

/// Calls `visit(entry, list)` in the order of the keys. An item that has moved from one of the two
/// lists to the other has an entry in both.
void PackedField::each_entry(const PackedField* more, const auto& visit) const {
    std::span<const Entry> others;
    if (more != nullptr) others = more->entries_;
    for (Entry entry : entries_) {
        Bytes list = bytes_;
        for (; !others.empty() && others.front().key <= entry.key; others = others.subspan(1)) {
            const Entry& other = others.front();
            if (other.key < entry.key) {
                visit(other, more->bytes_);
                continue;
            }
            const Tick changed_at = std::max(entry.changed_at, other.changed_at);
            if (entry.bits == 0) std::tie(entry, list) = std::pair(other, Bytes(more->bytes_));
            entry.changed_at = changed_at;
        }
        visit(entry, list);
    }
    for (const Entry& other : others) visit(other, more->bytes_);
}

void PackedField::write_joined(const PackedField& more, BitWriter& out) const {
    std::size_t count = 0;
    each_entry(&more,
               [&](const Entry& entry, Bytes /*list*/) { count += entry.bits != 0 ? 1 : 0; });
    out.write_number(count);
    each_entry(&more, [&](const Entry& entry, Bytes list) {
        if (entry.bits == 0) return;
        out.write_signed(entry.key, length_order);
        BitReader item = reader_at(list, entry.first_bit);
        copy_bits(item, entry.bits, out);
    });
}

void PackedField::write_patch(Tick since, const PackedField* more, BitWriter& out) const {
    each_entry(more, [&](const Entry& entry, Bytes list) {
        if (entry.changed_at <= since) return;
        out.write_flag(true);
        out.write_signed(entry.key, length_order);
        if (!out.write_flag(entry.bits != 0)) return;
        BitReader item = reader_at(list, entry.first_bit);
        copy_bits(item, entry.bits, out);
    });
    out.write_flag(false);
}

void PackedField::write(const Format& format, Tick since, const PackedField* more,
                        BitWriter& out) const {
    const Drafted joined(out, [&] {
        if (more != nullptr) write_joined(*more, out);
    });
    const Bytes whole = more != nullptr ? Bytes(joined.items) : Bytes(bytes_);
    // A client has no bytes to patch until it has been sent the list whole.
    const bool patchable =
        is_keyed(format) && (was_sent_by(since) || (more != nullptr && more->was_sent_by(since))) &&
        since >= std::max(forgotten_until_, more != nullptr ? more->forgotten_until_ : never);
    const Drafted changes(out, [&] {
        if (patchable) write_patch(since, more, out);
    });
    const bool partial = out.write_flag(patchable && changes.items.size() < whole.size());
    write_buffer(partial ? Bytes(changes.items) : whole, out);
}

}  // namespace ft::detail
