#pragma once

#include <cstddef>

/// How often this program has called any `operator new`. It has a folder to itself because it
/// replaces them.
std::size_t allocations_so_far();
