// The tests whose inputs RapidCheck draws and shrinks. Cross builds leave this file out.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <limits>
#include <map>

#include "core/travel.hpp"

namespace ft {
namespace {

using namespace detail;

TEST(Bits, AnyMixOfValuesComesBack) {
    EXPECT_TRUE(rc::check([](const std::vector<std::int64_t>& values) {
        BitWriter out;
        for (const std::int64_t value : values) {
            const auto bits = static_cast<std::uint64_t>(value);
            out.write(bits >> 8, max_bits_at_once);
            out.write_number(bits, static_cast<unsigned>(bits % 9));
            out.write_signed(value, 2);
        }
        BitReader in(out.bytes());
        for (const std::int64_t value : values) {
            const auto bits = static_cast<std::uint64_t>(value);
            RC_ASSERT(in.read(max_bits_at_once) == bits >> 8);
            RC_ASSERT(in.read_number(static_cast<unsigned>(bits % 9)) == bits);
            RC_ASSERT(in.read_signed(2) == value);
        }
        RC_ASSERT(in.ok() && in.bits_left() < 8);
    }));
}

template <class T>
bool keeps_every_value() {
    return travel(std::numeric_limits<T>::lowest()).value == std::numeric_limits<T>::lowest() &&
           travel(std::numeric_limits<T>::max()).value == std::numeric_limits<T>::max() &&
           rc::check([](T value) {
               const Trip<T> trip = travel(value);
               RC_ASSERT(trip.value == value && trip.fitted && trip.bits == 8 * sizeof value);
           });
}

TEST(Quantisers, ExactKeepsEveryBit) {
    EXPECT_TRUE(keeps_every_value<std::int8_t>());
    EXPECT_TRUE(keeps_every_value<std::uint16_t>());
    EXPECT_TRUE(keeps_every_value<std::int32_t>());
    EXPECT_TRUE(keeps_every_value<std::int64_t>());
    EXPECT_TRUE(keeps_every_value<std::uint64_t>());
    EXPECT_TRUE(keeps_every_value<float>());
    EXPECT_TRUE(keeps_every_value<double>());
    EXPECT_EQ(travel(true).bits, 1U);
}

TEST(Quantisers, ARangeClampsAndTakesTheFewestBits) {
    EXPECT_TRUE(rc::check([](std::int64_t a, std::int64_t b, std::int64_t value) {
        const Range range{std::min(a, b), std::max(a, b)};
        const auto span =
            static_cast<std::uint64_t>(range.max) - static_cast<std::uint64_t>(range.min);
        const Trip<std::int64_t> trip = travel(value, range);
        RC_ASSERT(trip.value == std::clamp(value, range.min, range.max));
        RC_ASSERT(trip.fitted == (trip.value == value));
        RC_ASSERT(trip.bits == static_cast<std::size_t>(std::bit_width(span)));
    }));
    EXPECT_EQ(travel(std::numeric_limits<std::uint64_t>::max(), Range{1, 9}).value, 9U);
    EXPECT_EQ(travel(7, Range{7, 7}).bits, 0U);
}

TEST(Quantisers, NestedContainersComeBack) {
    using Nested = std::map<std::int64_t, std::vector<std::string>>;
    EXPECT_TRUE(rc::check([](const Nested& nested) {
        RC_ASSERT(travel(nested, Keyed{1000, List{1000, MaxBytes{1000}}}).value == nested);
    }));
}

}  // namespace
}  // namespace ft
