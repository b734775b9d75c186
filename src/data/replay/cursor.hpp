#pragma once

#include <string>
#include <string_view>

#include "core/coding.hpp"

// Numbers in LEB128, and runs of bytes after their size. Whole bytes, unlike the wire's bits,
// because those are what a compressor finds again.

namespace ft::detail::replay {

inline void put_number(Buffer& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
    out.push_back(static_cast<std::uint8_t>(value));
}

inline void put_signed(Buffer& out, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    put_number(out, value < 0 ? ~(bits << 1) : bits << 1);
}

inline void append(Buffer& out, Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

inline void put_bytes(Buffer& out, Bytes bytes) {
    put_number(out, bytes.size());
    append(out, bytes);
}

inline void put_text(Buffer& out, std::string_view text) {
    put_bytes(out, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Reads those. Any bytes are safe: past the end it gives zeros, and `ok()` turns false for good.
class Cursor {
public:
    Cursor() = default;
    explicit Cursor(Bytes bytes) : rest_(bytes) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const std::uint8_t byte = take(1).front();
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        fail();
        return 0;
    }

    std::int64_t signed_number() {
        const std::uint64_t bits = number();
        return static_cast<std::int64_t>((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
    }

    /// A number that must be less than `limit`, which is at most 2^32.
    std::uint32_t below(std::uint64_t limit = std::uint64_t{1} << 32) {
        const std::uint64_t value = number();
        if (value < limit) return static_cast<std::uint32_t>(value);
        fail();
        return 0;
    }

    Bytes take(std::uint64_t size) {
        if (size > rest_.size()) fail();
        const Bytes taken = rest_.first(ok_ ? static_cast<std::size_t>(size) : 0);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    Bytes bytes() { return take(number()); }

    std::string text(std::size_t most_bytes) {
        return std::string(as_text(take(below(most_bytes + 1))));
    }

    void fail() {
        ok_ = false;
        rest_ = {};
    }

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] std::size_t left() const { return rest_.size(); }
    /// Whether it has read everything, and no more.
    [[nodiscard]] bool done() const { return ok_ && rest_.empty(); }

private:
    Bytes rest_;
    bool ok_ = true;
};

}  // namespace ft::detail::replay
