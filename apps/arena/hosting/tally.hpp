#pragma once

#include <cstdint>
#include <optional>

namespace arena {

/// Sums over clients.
struct Tally {
    std::uint64_t clients = 0;
    std::uint64_t activations = 0;             ///< Commands that were predicted and sent.
    std::uint64_t rejections = 0;              ///< Those of them that the server rejected.
    std::optional<std::uint64_t> corrections;  ///< A server alone does not know.
};

}  // namespace arena
