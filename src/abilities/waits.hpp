#pragma once

#include "abilities/runner.hpp"

// The waits of abilities in C++ and in rules alike. `step` is what follows.

namespace ft::detail::abilities {

Next wait_on(Run& run, WaitKind kind, std::uint16_t step, std::uint32_t subject = 0,
             double threshold = 0);
Next wait_seconds(Run& run, double seconds, std::uint16_t step);
Next wait_confirm(Run& run, std::uint16_t confirmed, std::uint16_t declined);
/// These two are bounded by the rule's patience.
Next wait_target(Run& run, std::uint16_t step);
Next wait_client(Run& run, std::uint16_t step);

}  // namespace ft::detail::abilities
