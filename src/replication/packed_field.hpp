#pragma once

#include <cstdint>
#include <vector>

#include "core/coding.hpp"
#include "world/state.hpp"

// Fields of varying size, which are kept and compared as the bytes that they travel in.

namespace ft::detail {

/// The server's copy of one such field.
class PackedField {
public:
    /// Returns whether the bytes differ from those before.
    bool update(const Format& format, Bytes bytes, Tick now);

    /// What a client needs if it has the value of `since` or a later one. For a keyed list that is
    /// the items that changed, and otherwise everything. `more`, if any, has further items that
    /// belong in this client's copy of the list.
    void write(const Format& format, Tick since, const PackedField* more, BitWriter& out) const;

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] Tick changed_at() const { return last_change_; }
    [[nodiscard]] std::size_t memory() const {
        return bytes_.capacity() + entries_.capacity() * sizeof(Entry);
    }

private:
    /// A key that the list has or had, and where in it the item's length and bytes lie.
    struct Entry {
        std::int64_t key = 0;
        Tick changed_at;
        std::uint32_t first_bit = 0;
        std::uint32_t bits = 0;  ///< Zero if it was removed.
    };

    void index_items(Bytes bytes, Tick now);
    void forget_old_removals(std::size_t items);
    [[nodiscard]] bool was_sent_by(Tick tick) const {
        return first_change_ != never && first_change_ <= tick;
    }
    void each_entry(const PackedField* more, const auto& visit) const;
    void write_joined(const PackedField& more, BitWriter& out) const;
    void write_patch(Tick since, const PackedField* more, BitWriter& out) const;

    Buffer bytes_;
    std::vector<Entry> entries_;  // In the order of their keys.
    Tick first_change_ = never;
    Tick last_change_ = never;
    Tick forgotten_until_ = never;
};

}  // namespace ft::detail
