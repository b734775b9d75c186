#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "foretick/core/bytes.hpp"

namespace ft {

/// A first-in, first-out run of bytes in one piece. A byte's position counts all bytes ever pushed.
class ByteQueue {
public:
    [[nodiscard]] std::uint64_t begin() const { return begin_; }
    [[nodiscard]] std::uint64_t end() const { return origin_ + bytes_.size(); }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end() - begin_); }
    [[nodiscard]] std::size_t memory() const { return bytes_.capacity(); }

    /// Valid until the next `push` or `trim`, even if the bytes are popped.
    [[nodiscard]] Bytes view(std::uint64_t position, std::size_t count) const {
        return Bytes(bytes_).subspan(static_cast<std::size_t>(position - origin_), count);
    }

    void push(Bytes bytes) {
        // Moving no more than was popped keeps the cost of each byte constant.
        if (begin_ - origin_ >= size()) drop_popped();
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }

    void pop(std::size_t count) { begin_ += count; }

    /// Frees the memory that the present bytes do not need.
    void trim() {
        drop_popped();
        bytes_.shrink_to_fit();
    }

private:
    void drop_popped() {
        const auto popped = static_cast<std::ptrdiff_t>(begin_ - origin_);
        bytes_.erase(bytes_.begin(), bytes_.begin() + popped);
        origin_ = begin_;
    }

    std::vector<std::uint8_t> bytes_;
    std::uint64_t origin_ = 0;  // The position of `bytes_[0]`.
    std::uint64_t begin_ = 0;
};

}  // namespace ft
