#pragma once

#include <cstdint>

#include "log.hpp"

namespace soak {

/// Plays one seed, until it has converged or failed. With `tracing` it prints all that happens.
Log run(std::uint64_t seed, bool tracing);

}  // namespace soak
