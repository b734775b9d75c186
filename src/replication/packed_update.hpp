#pragma once

#include <cstdint>
#include <vector>

#include "core/coding.hpp"

// A client's side of the fields that travel as bytes.

namespace ft::detail {

/// What `PackedField::write` wrote.
struct PackedUpdate {
    std::uint32_t field = 0;
    bool partial = false;
    Buffer bytes;
};
using PackedUpdates = std::vector<PackedUpdate>;

void read_packed_update(PackedUpdate& update, BitReader& in);

/// Brings a client's copy of the bytes up to date. False if the update is malformed.
bool apply_packed_update(const Format& format, const PackedUpdate& update, Buffer& bytes,
                         BitWriter& scratch);
bool apply_list_update(const PackedUpdate& update, Buffer& bytes, BitWriter& scratch);

/// Keeps a little of the memory of updates that have been shown, for those to come.
class SpareUpdates {
public:
    PackedUpdates take(std::size_t count);
    void give(PackedUpdates updates);

private:
    std::vector<PackedUpdates> lists_;
    std::vector<Buffer> buffers_;
};

}  // namespace ft::detail
