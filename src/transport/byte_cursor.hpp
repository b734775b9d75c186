#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "foretick/core/bytes.hpp"
#include "foretick/core/error.hpp"

namespace ft::transport {

using MutableBytes = std::span<std::uint8_t>;

/// Lays out whole bytes in a buffer that is known to be large enough. Numbers are little-endian.
class ByteWriter {
public:
    explicit ByteWriter(MutableBytes buffer) : buffer_(buffer) {}

    /// The next `size` bytes, for the caller to fill.
    MutableBytes reserve(std::size_t size) {
        detail::require(size <= buffer_.size() - size_, "a datagram outgrew its buffer");
        size_ += size;
        return buffer_.subspan(size_ - size, size);
    }

    template <class T>
    ByteWriter& number(T value, std::size_t size = sizeof(T)) {
        auto rest = static_cast<std::uint64_t>(value);
        for (std::uint8_t& byte : reserve(size)) {
            byte = static_cast<std::uint8_t>(rest);
            rest >>= 8U;
        }
        return *this;
    }

    ByteWriter& bytes(Bytes bytes) {
        std::ranges::copy(bytes, reserve(bytes.size()).begin());
        return *this;
    }

    ByteWriter& pad_to(std::size_t size) {
        std::ranges::fill(reserve(size - size_), std::uint8_t{0});
        return *this;
    }

    [[nodiscard]] Bytes written() const { return buffer_.first(size_); }

private:
    MutableBytes buffer_;
    std::size_t size_ = 0;
};

/// Reads what a `ByteWriter` wrote. Past the end it gives zeros, and `ok()` turns false for good.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    Bytes take(std::size_t size) {
        ok_ = ok_ && size <= rest_.size();
        if (!ok_) return {};
        const Bytes taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    template <class T>
    T number(std::size_t size = sizeof(T)) {
        const Bytes bytes = take(size);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint64_t{bytes[i]} << (8 * i);
        return static_cast<T>(value);
    }

    template <class Array>
    Array array() {
        Array result{};
        std::ranges::copy(take(result.size()), result.begin());
        return result;
    }

    [[nodiscard]] Bytes rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    Bytes rest_;
    bool ok_ = true;
};

}  // namespace ft::transport
