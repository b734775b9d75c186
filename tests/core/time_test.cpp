#include "foretick/core/time.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace ft {
namespace {

TEST(Time, SecondsThatDoNotFitStopAtTheEnds) {
    const std::chrono::seconds most(4'000'000'000);
    EXPECT_EQ(from_seconds(1.5), std::chrono::milliseconds(1500));
    EXPECT_EQ(from_seconds(4e9), most);
    EXPECT_EQ(from_seconds(2e11), most);
    EXPECT_EQ(from_seconds(-2e11), -most);
    EXPECT_EQ(from_seconds(std::numeric_limits<double>::infinity()), most);
    EXPECT_EQ(from_seconds(std::numeric_limits<double>::quiet_NaN()), -most);
}

}  // namespace
}  // namespace ft
