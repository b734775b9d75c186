#pragma once

// The limits of docs/limits.md that no other test tries on both sides. They are written out as the
// page has them, so that a changed constant fails a test.

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "foretick/core/error.hpp"

namespace ft::limits_test {

/// Does something with this many, and gives the complaint if there is one.
using Attempt = std::function<std::string(std::int64_t)>;

inline void expect_edge(std::int64_t last, std::int64_t past, const std::string& complaint,
                        const Attempt& attempt) {
    EXPECT_EQ(attempt(last), "") << "at " << last << ", the limit for: " << complaint;
    EXPECT_THAT(attempt(past), testing::HasSubstr(complaint)) << "at " << past;
}

inline void at_most(std::int64_t most, const std::string& complaint, const Attempt& attempt) {
    expect_edge(most, most + 1, complaint, attempt);
}

inline void between(std::int64_t least, std::int64_t most, const std::string& complaint,
                    const Attempt& attempt) {
    expect_edge(least, least - 1, complaint, attempt);
    at_most(most, complaint, attempt);
}

template <class T>
std::string complaint(const Result<T>& result) {
    return result ? "" : result.error().message;
}

/// For a limit that shows only in what happens.
inline std::string unless(bool holds, const char* otherwise) { return holds ? "" : otherwise; }

inline void repeat(std::int64_t times, const std::function<void(int)>& action) {
    for (int i = 0; i < times; ++i) action(i);
}

inline std::string numbered(const char* stem, std::int64_t number) {
    return stem + std::to_string(number);
}

}  // namespace ft::limits_test
