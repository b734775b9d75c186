#include "foretick/core/quantisers.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>

#include "core/coding.hpp"
#include "core/travel.hpp"
#include "foretick/core/random.hpp"
#include "foretick/core/struct.hpp"

namespace ft {
namespace {

using namespace detail;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int samples = 5000;

struct Quaternion {
    double w = 1, x = 0, y = 0, z = 0;
};

TEST(Quantisers, FixedIsOffByHalfAStepAtMostAndThenStaysPut) {
    Random random(1);
    for (int i = 0; i < samples; ++i) {
        const double min = random.between(-1000, 1000);
        const Fixed fixed{min, min + random.between(1, 1000), random.between(1e-5, 1)};
        for (const double value : {fixed.min, fixed.max, random.between(fixed.min, fixed.max)}) {
            const Trip<double> trip = travel(value, fixed);
            ASSERT_TRUE(trip.fitted);
            ASSERT_NEAR(trip.value, value, fixed.step * 0.500001);
            ASSERT_EQ(travel(trip.value, fixed).value, trip.value);
        }
    }
}

TEST(Quantisers, TheEndsOfARangeFitEvenHalfwayBetweenSteps) {
    for (const Fixed fixed : {Fixed{-2.5, -0.5, 1}, Fixed{0.5, 2.5, 1}, Fixed{-0.35, 0.35, 0.1}}) {
        EXPECT_TRUE(travel(fixed.min, fixed).fitted) << fixed.min;
        EXPECT_TRUE(travel(fixed.max, fixed).fitted) << fixed.max;
    }
}

TEST(Quantisers, AStickKeepsItsEndsAndItsMiddleInAByte) {
    for (const float value : {-1.0F, 0.0F, 1.0F}) EXPECT_EQ(travel(value, unit_range).value, value);
    EXPECT_EQ(travel(0.5F, unit_range).bits, 8U);
}

TEST(Quantisers, AnAngleWrapsAround) {
    Random random(2);
    for (int i = 0; i < samples; ++i) {
        const Angle angle{.bits = 2 + random.below(31), .turn = 360};
        const double value = random.between(-2000, 2000);
        const Trip<double> trip = travel(value, angle);
        ASSERT_TRUE(trip.fitted && trip.value >= 0 && trip.value < 360 && trip.bits == angle.bits);
        ASSERT_LE(std::abs(std::remainder(trip.value - value, 360)),
                  std::ldexp(180.001, -static_cast<int>(angle.bits)));
    }
}

TEST(Quantisers, ARotationIsOffByLessThanFourSteps) {
    Random random(3);
    for (int i = 0; i < samples; ++i) {
        // Every other one is near the worst case, in which all four parts are alike.
        const auto part = [&] { return random.between(i % 2 == 0 ? -1 : 0.98, 1); };
        const Quaternion q{part(), part(), part(), part()};
        const Trip<Quaternion> trip = travel(q, Rotation{});
        const Quaternion& r = trip.value;
        const double cosine = (q.w * r.w + q.x * r.x + q.y * r.y + q.z * r.z) /
                              std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
        ASSERT_TRUE(trip.fitted && trip.bits == 35);
        ASSERT_LT(2 * std::acos(std::min(1.0, std::abs(cosine))), 4 * Rotation{}.step);
    }
}

TEST(Quantisers, NanAndInfinityNeverTravel) {
    const auto arrives_as = [](double value, const auto& spec, Precision precision = {}) {
        const Trip<double> trip = travel(value, spec, precision);
        EXPECT_FALSE(trip.fitted);
        return trip.value;
    };
    EXPECT_EQ(arrives_as(nan, Exact{}), 0);
    EXPECT_EQ(arrives_as(-infinity, Exact{}), std::numeric_limits<double>::lowest());
    EXPECT_EQ(arrives_as(nan, Fixed{-5, 5, 1}), 0);
    EXPECT_EQ(arrives_as(nan, Fixed{2, 5, 1}), 2);
    EXPECT_EQ(arrives_as(nan, Fixed{2, 5, 1}, Precision::exact), 0);
    EXPECT_EQ(arrives_as(infinity, Fixed{2, 5, 1}), 5);
    EXPECT_EQ(arrives_as(nan, Angle{}), 0);
    EXPECT_EQ(arrives_as(infinity, Angle{}), 0);
    for (const double w : {nan, infinity, 0.0}) {
        const Trip<Quaternion> trip = travel(Quaternion{.w = w}, Rotation{});
        EXPECT_TRUE(!trip.fitted && trip.value.w == 1) << w;
    }
}

TEST(Quantisers, TextIsCutBetweenCharacters) {
    const std::string text = "a\xc3\xa9\xe2\x82\xac";  // One, two and three bytes.
    const std::array<std::size_t, 6> kept{1, 1, 3, 3, 3, 6};
    for (std::size_t limit = 1; limit <= text.size(); ++limit) {
        const Trip<std::string> trip = travel(text, MaxBytes{limit});
        EXPECT_EQ(trip.value, text.substr(0, kept.at(limit - 1)));
        EXPECT_EQ(trip.fitted, limit == text.size());
    }
}

struct Mixed {
    float exact = 0;
    double fixed = 0;
    int ranged = 0;
    Quaternion turn;
    std::vector<std::optional<std::string>> names;
    std::map<int, float> table;
};

TEST(Quantisers, AnyBytesGiveValuesWithinTheirLimits) {
    const Format format = Struct<Mixed>()
                              .field("exact", &Mixed::exact)
                              .field("fixed", &Mixed::fixed, Fixed{-1, 4, 1})
                              .field("ranged", &Mixed::ranged, Range{3, 7})
                              .field("turn", &Mixed::turn, Rotation{})
                              .field("names", &Mixed::names, List{3, MaxBytes{4}})
                              .field("table", &Mixed::table, Keyed{2})
                              .format();
    Random random(4);
    for (int i = 0; i < samples; ++i) {
        Buffer bytes(random.below(40));
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
        Mixed mixed;
        BitReader in(bytes);
        read_value(format, &mixed, in);
        BitWriter out;
        ASSERT_FALSE(write_value(format, &mixed, out)) << i;
    }
}

}  // namespace
}  // namespace ft
