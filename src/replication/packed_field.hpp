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
    /// the items that changed, and otherwise everything.
    void write(const Format& format, Tick since, BitWriter& out) const;

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }

private:
    struct KeyChange {
        std::int64_t key;
        Tick at;
    };

    void log_changes(const Format& format, Bytes bytes, Tick now);
    bool write_changes(const Format& format, Tick since, BitWriter& out) const;

    Buffer bytes_;
    std::vector<KeyChange> changes_;  // Oldest first, one for each key.
    Tick logged_since_ = never;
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

}  // namespace ft::detail
