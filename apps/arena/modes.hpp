#pragma once

#include <string>

#include "arena/options.hpp"

// The program's two uses. Each returns its exit status.

namespace arena {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_interrupted = 130;

/// A live match.
int play(const Options& options);

/// A recorded one.
int watch(const Options& options);

}  // namespace arena
