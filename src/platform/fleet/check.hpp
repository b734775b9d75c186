#pragma once

#include <cstdint>

#include "foretick/platform/fleet.hpp"

namespace ft::fleet {

inline constexpr std::uint16_t default_agones_port = 9358;

/// Names the first option that is out of range. `Server::create` checks its own.
[[nodiscard]] Result<> check(const FleetOptions& options);

}  // namespace ft::fleet
