#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "foretick/core/bytes.hpp"

namespace ft {

static_assert(std::endian::native == std::endian::little, "Foretick needs a little-endian machine");

namespace detail {
class BitRun;
}

/// The most bits that one `write` or `read` moves.
inline constexpr unsigned max_bits_at_once = 56;

/// Appends values to a growing buffer, lowest bit first.
class BitWriter {
public:
    /// `value` must fit in `count` bits.
    void write(std::uint64_t value, unsigned count) {
        const std::size_t at = bits_ / 8;
        if (at + sizeof value > buffer_.size()) [[unlikely]]
            grow();
        value = (value << (bits_ % 8)) | (bits_ % 8 != 0 ? buffer_[at] : 0U);
        bits_ += count;
        std::memcpy(&buffer_[at], &value, sizeof value);
    }

    /// Returns `flag`, so that `if (out.write_flag(x))` mirrors `if (in.read_flag())`.
    bool write_flag(bool flag) {
        write(flag ? 1 : 0, 1);
        return flag;
    }

    /// An Exp-Golomb code: values below 2^`order` take `order` + 1 bits, and each doubling two
    /// more.
    void write_number(std::uint64_t value, unsigned order = 0);
    void write_signed(std::int64_t value, unsigned order = 0);
    void write_bytes(Bytes bytes);
    void write_bits(const BitWriter& other);

    /// Takes back all that was written after `bit_count()` was `mark`.
    void rewind(std::size_t mark);
    void clear() { bits_ = 0; }

    [[nodiscard]] std::size_t bit_count() const { return bits_; }
    /// The library's own: the bytes that it has allocated.
    [[nodiscard]] std::size_t memory() const { return buffer_.capacity(); }

    /// Padded with zero bits to a whole byte. Valid until the next write.
    [[nodiscard]] Bytes bytes() const { return {buffer_.data(), (bits_ + 7) / 8}; }

private:
    friend class detail::BitRun;

    void grow();

    std::vector<std::uint8_t> buffer_;
    std::size_t bits_ = 0;
};

/// Reads what a `BitWriter` wrote. Any bytes are safe: past the end it gives zeros and `ok()` turns
/// false for good, so a parser may check once, before it acts.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    std::uint64_t read(unsigned count) {
        const std::size_t at = bits_ / 8;
        std::uint64_t word = 0;
        if (at + sizeof word > bytes_.size()) [[unlikely]]
            return read_near_end(count);
        std::memcpy(&word, &bytes_[at], sizeof word);
        return take(word, count);
    }

    bool read_flag() { return read(1) != 0; }
    std::uint64_t read_number(unsigned order = 0);
    std::int64_t read_signed(unsigned order = 0);
    void read_bytes(std::span<std::uint8_t> into);

    /// A number that must be less than `limit`. Otherwise it fails and gives zero.
    std::uint32_t read_below(std::uint64_t limit, unsigned order = 0);

    /// For a parser that finds a value impossible.
    void fail();

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] std::size_t bits_left() const { return bytes_.size() * 8 - bits_; }

private:
    std::uint64_t take(std::uint64_t word, unsigned count) {
        word = (word >> (bits_ % 8)) & ((std::uint64_t{1} << count) - 1);
        bits_ += count;
        return word;
    }
    std::uint64_t read_near_end(unsigned count);

    Bytes bytes_;
    std::size_t bits_ = 0;
    bool ok_ = true;
};

}  // namespace ft
