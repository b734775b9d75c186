#pragma once

#include "foretick/core/time.hpp"

namespace ft::detail {

/// The longest resimulation. It must span a round trip and the margin for loss and jitter, or every
/// state that arrives is a correction.
inline constexpr Duration max_history = std::chrono::seconds(3);

}  // namespace ft::detail
