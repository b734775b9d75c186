#pragma once

#include <algorithm>

#include "core/small_buffer.hpp"
#include "foretick/core/bits.hpp"

namespace ft::detail {

/// Bytes whose size must be known before they are written. `write()` drafts them at the end of
/// `out`, which is then as it was, so that a short draft allocates nothing.
class Drafted : public SmallBuffer<std::uint8_t, 512> {
public:
    Drafted(BitWriter& out, const auto& write) : Drafted(draft(out, write)) {}

private:
    explicit Drafted(Bytes bytes) : SmallBuffer(bytes.size()) {
        std::ranges::copy(bytes, items.begin());
    }

    /// Valid until the next write.
    static Bytes draft(BitWriter& out, const auto& write) {
        const std::size_t mark = out.bit_count();
        const std::size_t start = out.bytes().size();
        out.write(0, static_cast<unsigned>(8 * start - mark));
        write();
        const Bytes bytes = out.bytes().subspan(start);
        out.rewind(mark);
        return bytes;
    }
};

}  // namespace ft::detail
