#pragma once

#include "foretick/core/parallel_for.hpp"

// Link `foretick::tbb` for this.

namespace ft {

/// For `ServerOptions::parallel_for`: oneTBB, on at most this many threads, the caller's included.
/// With 0 or less, or more than there are cores, it uses them all.
[[nodiscard]] ParallelFor tbb_parallel_for(int threads = 0);

}  // namespace ft
