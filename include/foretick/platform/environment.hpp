#pragma once

#include "foretick/transport/security.hpp"

namespace ft {

/// The operating system's random bytes and calendar clock.
[[nodiscard]] Environment system_environment();

}  // namespace ft
