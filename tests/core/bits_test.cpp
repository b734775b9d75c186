#include "foretick/core/bits.hpp"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <vector>

namespace ft {
namespace {

TEST(Bits, FillBytesFromTheLowestBit) {
    BitWriter out;
    out.write(0b101, 3);
    out.write(0x1ff, 9);
    EXPECT_EQ(std::vector(out.bytes().begin(), out.bytes().end()),
              (std::vector<std::uint8_t>{0xfd, 0x0f}));
}

TEST(Bits, TheLargestNumbersComeBack) {
    BitWriter out;
    out.write_number(std::numeric_limits<std::uint64_t>::max());
    out.write_signed(std::numeric_limits<std::int64_t>::min());
    BitReader in(out.bytes());
    EXPECT_EQ(in.read_number(), std::numeric_limits<std::uint64_t>::max());
    EXPECT_EQ(in.read_signed(), std::numeric_limits<std::int64_t>::min());
}

TEST(Bits, RewindingLeavesNoTrace) {
    BitWriter out;
    out.write(1, 3);
    out.write(0xffff, 16);
    out.rewind(3);
    ASSERT_EQ(out.bytes().size(), 1U);
    EXPECT_EQ(out.bytes()[0], 1);
}

TEST(Bits, ReadingPastTheEndFailsForGood) {
    const std::array<std::uint8_t, 1> byte{0xff};
    BitReader in(byte);
    EXPECT_EQ(in.read(9), 0U);
    EXPECT_EQ(in.read(1), 0U);
    EXPECT_FALSE(in.ok());
}

TEST(Bits, AnEndlessNumberFails) {
    const std::array<std::uint8_t, 32> zeros{};
    BitReader in(zeros);
    EXPECT_EQ(in.read_number(), 0U);
    EXPECT_FALSE(in.ok());
}

}  // namespace
}  // namespace ft
