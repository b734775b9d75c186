#include "foretick/core/bits.hpp"

#include <algorithm>

namespace ft {
namespace {

constexpr unsigned half = 32;

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) {
    return count >= 64 ? value : value & ((std::uint64_t{1} << count) - 1);
}

void write_wide(BitWriter& out, std::uint64_t value, unsigned count) {
    out.write(low_bits(value, std::min(count, half)), std::min(count, half));
    if (count > half) out.write(low_bits(value >> half, count - half), count - half);
}

std::uint64_t read_wide(BitReader& in, unsigned count) {
    const std::uint64_t low = in.read(std::min(count, half));
    return count > half ? low | (in.read(count - half) << half) : low;
}

/// With zeros for the bytes that are missing.
std::uint64_t first_word(Bytes bytes) {
    std::uint64_t word = 0;
    if (bytes.size() >= sizeof word) {
        std::memcpy(&word, bytes.data(), sizeof word);
    } else {
        for (std::size_t at = bytes.size(); at > 0; --at) word = word << 8 | bytes[at - 1];
    }
    return word;
}

}  // namespace

void BitWriter::grow() { buffer_.resize(std::max<std::size_t>(64, buffer_.size() * 2)); }

// The bits beyond `order` in unary, then the value without the leading one that they imply.
void BitWriter::write_number(std::uint64_t value, unsigned order) {
    const auto extra = static_cast<unsigned>(std::bit_width(value >> order));
    const unsigned count = extra == 0 ? order : order + extra - 1;
    if (extra + 1 + count <= max_bits_at_once) {
        write((low_bits(value, count) << 1 | 1) << extra, extra + 1 + count);
        return;
    }
    write_wide(*this, 0, extra);
    write(1, 1);
    write_wide(*this, value, count);
}

void BitWriter::write_signed(std::int64_t value, unsigned order) {
    const auto bits = static_cast<std::uint64_t>(value);
    write_number(value < 0 ? ~(bits << 1) : bits << 1, order);
}

void BitWriter::write_bytes(Bytes bytes) {
    while (!bytes.empty()) {
        const std::size_t count = std::min<std::size_t>(bytes.size(), max_bits_at_once / 8);
        const auto bits = static_cast<unsigned>(count * 8);
        write(low_bits(first_word(bytes), bits), bits);
        bytes = bytes.subspan(count);
    }
}

void BitWriter::write_bits(const BitWriter& other) {
    write_bytes(other.bytes().first(other.bits_ / 8));
    if (other.bits_ % 8 != 0) write(other.bytes().back(), other.bits_ % 8);
}

void BitWriter::rewind(std::size_t mark) {
    bits_ = mark;
    if (mark % 8 != 0) buffer_[mark / 8] &= static_cast<std::uint8_t>((1U << (mark % 8)) - 1);
}

std::uint64_t BitReader::read_near_end(unsigned count) {
    if (count > bits_left()) {
        fail();
        return 0;
    }
    return take(first_word(bytes_.subspan(bits_ / 8)), count);
}

std::uint64_t BitReader::read_number(unsigned order) {
    // Most codes lie within the next word.
    const std::uint64_t word = first_word(bytes_.subspan(bits_ / 8)) >> (bits_ % 8);
    const auto zeros = static_cast<unsigned>(std::countr_zero(word));
    const unsigned width = zeros == 0 ? order : order + zeros - 1;
    if (zeros + 1 + width <= std::min<std::size_t>(max_bits_at_once, bits_left())) {
        bits_ += zeros + 1 + width;
        return std::uint64_t{zeros != 0} << width | low_bits(word >> (zeros + 1), width);
    }

    unsigned extra = 0;
    while (!read_flag()) {
        if (!ok_ || order + ++extra > 64) {
            fail();
            return 0;
        }
    }
    if (extra == 0) return read_wide(*this, order);
    const unsigned count = order + extra - 1;
    return (std::uint64_t{1} << count) | read_wide(*this, count);
}

std::int64_t BitReader::read_signed(unsigned order) {
    const std::uint64_t bits = read_number(order);
    return static_cast<std::int64_t>((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
}

void BitReader::read_bytes(std::span<std::uint8_t> into) {
    while (!into.empty()) {
        const std::size_t count = std::min<std::size_t>(into.size(), max_bits_at_once / 8);
        const std::uint64_t word = read(static_cast<unsigned>(count * 8));
        std::memcpy(into.data(), &word, count);
        into = into.subspan(count);
    }
}

std::uint32_t BitReader::read_below(std::uint64_t limit, unsigned order) {
    const std::uint64_t value = read_number(order);
    if (value < limit) return static_cast<std::uint32_t>(value);
    fail();
    return 0;
}

void BitReader::fail() {
    ok_ = false;
    bits_ = bytes_.size() * 8;
}

}  // namespace ft
