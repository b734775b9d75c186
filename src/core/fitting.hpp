#pragma once

#include <algorithm>

#include "foretick/core/bytes.hpp"
#include "foretick/core/detail/format.hpp"

namespace ft::detail {

/// As much of a text or a blob as its format allows. Text is cut between characters.
inline Bytes fitting_bytes(const Format& format, Bytes all) {
    std::size_t size = std::min(all.size(), format.limit);
    const auto continues_character = [&] {
        return size < all.size() && (all[size] & 0xc0) == 0x80;
    };
    while (format.kind == Format::Kind::text && size > 0 && continues_character()) --size;
    return all.first(size);
}

}  // namespace ft::detail
