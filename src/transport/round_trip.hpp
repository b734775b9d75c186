#pragma once

#include <optional>

#include "foretick/core/time.hpp"

namespace ft {

/// Smooths samples of the round trip. It forgets by time and not by count, so it follows a change
/// as quickly with four samples a second as with a hundred.
class RoundTrip {
public:
    void add(Duration sample, Time now);

    /// Both are zero before the first sample.
    [[nodiscard]] Duration smoothed() const { return smoothed_; }
    [[nodiscard]] Duration deviation() const { return deviation_; }

private:
    Duration smoothed_{};
    Duration deviation_{};
    std::optional<Time> sampled_at_;
};

}  // namespace ft
