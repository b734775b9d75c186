#pragma once

#include <cstdint>

namespace soak {

struct Campaign {
    std::uint64_t first = 1;
    std::uint64_t last = 1;
    unsigned max_failures = 10;
    bool tracing = false;
};

/// Runs the seeds and reports on them. Returns whether all passed.
bool conduct(const Campaign& campaign);

}  // namespace soak
