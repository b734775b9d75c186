#include "foretick/platform/environment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>

namespace ft {
namespace {

TEST(SystemEnvironment, FillsExactlyTheBytesGivenAndNeverRepeats) {
    std::array<std::uint8_t, 64> first{}, second{};
    system_environment().entropy(std::span(first).first(32));
    system_environment().entropy(std::span(second).first(32));
    system_environment().entropy({});
    EXPECT_NE(first, second);
    EXPECT_LT(std::count(first.begin(), first.begin() + 32, 0), 16);
    EXPECT_EQ(std::count(first.begin() + 32, first.end(), 0), 32);
}

TEST(SystemEnvironment, CountsSecondsSince1970) {
    const auto before = static_cast<std::uint64_t>(std::time(nullptr));
    const std::uint64_t seconds = system_environment().unix_seconds();
    EXPECT_GE(seconds, before);
    // time() may read a coarser clock, which lags.
    EXPECT_LE(seconds, static_cast<std::uint64_t>(std::time(nullptr)) + 1);
}

}  // namespace
}  // namespace ft
