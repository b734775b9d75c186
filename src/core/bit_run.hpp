#pragma once

#include <cstring>

#include "foretick/core/bits.hpp"

namespace ft::detail {

/// For an inner loop: writes with no checks, up to a limit given in advance. Leave the writer alone
/// while it exists.
class BitRun {
public:
    BitRun(BitWriter& writer, std::size_t bit_limit) : writer_(writer), bits_(writer.bits_) {
        while (writer.buffer_.size() < bit_limit / 8 + sizeof word_) writer.grow();
        data_ = writer.buffer_.data();
        if (bits_ % 8 != 0) word_ = data_[bits_ / 8];
    }
    BitRun(const BitRun&) = delete;
    BitRun& operator=(const BitRun&) = delete;
    ~BitRun() { writer_.bits_ = bits_; }

    void write(std::uint64_t value, unsigned count) {
        const std::size_t pending = bits_ % 8;
        word_ |= value << pending;
        std::memcpy(data_ + bits_ / 8, &word_, sizeof word_);
        word_ >>= (pending + count) & ~std::size_t{7};
        bits_ += count;
    }

private:
    BitWriter& writer_;
    std::size_t bits_;
    std::uint8_t* data_ = nullptr;
    std::uint64_t word_ = 0;
};

}  // namespace ft::detail
