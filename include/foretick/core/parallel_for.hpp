#pragma once

#include <cstddef>
#include <functional>

namespace ft {

/// A host's way to share out work: calls `job` once with each number below `count`, on any threads
/// and in any order, and returns when all of the calls have. No job waits for another.
using ParallelFor =
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

}  // namespace ft
