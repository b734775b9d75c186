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
        return bytes_.capacity() + changes_.capacity() * sizeof(KeyChange);
    }

private:
    struct KeyChange {
        std::int64_t key;
        Tick at;
    };

    void log_changes(Bytes bytes, Tick now);
    [[nodiscard]] bool was_sent_by(Tick tick) const {
        return first_change_ != never && first_change_ <= tick;
    }
    void add_changed_keys(Tick since, std::vector<std::int64_t>& keys) const;

    Buffer bytes_;
    std::vector<KeyChange> changes_;  // Oldest first, one for each key.
    Tick first_change_ = never;
    Tick last_change_ = never;
    Tick forgotten_until_ = never;
};

/// What `PackedField::write` wrote.
struct PackedUpdate {
    std::uint32_t field = 0;
    bool partial = false;
    Buffer bytes;
};

void read_packed_update(PackedUpdate& update, BitReader& in);

/// Brings a client's copy of the bytes up to date. False if the update is malformed.
bool apply_packed_update(const Format& format, const PackedUpdate& update, Buffer& bytes);
bool apply_list_update(const PackedUpdate& update, Buffer& bytes);

}  // namespace ft::detail
