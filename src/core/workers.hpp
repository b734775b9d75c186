#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "foretick/core/parallel_for.hpp"

namespace ft::detail {

/// Divides a loop into shares for the host's threads. Without any, a loop is one share.
class Workers {
public:
    static constexpr std::size_t max_shares = 64;

    explicit Workers(ParallelFor parallel_for) : parallel_for_(std::move(parallel_for)) {}

    [[nodiscard]] std::size_t shares(std::size_t count) const {
        return parallel_for_ ? std::clamp<std::size_t>(count / least_share, 1, max_shares) : 1;
    }

    /// One past the last of `count` items that is in that share.
    [[nodiscard]] std::size_t end_of(std::size_t share, std::size_t count) const {
        return count * (share + 1) / shares(count);
    }

    /// Calls `visit(item, share)` for each item below `count`. A share runs on one thread, in
    /// order.
    void each(std::size_t count, const auto& visit) const {
        const std::size_t parts = shares(count);
        const auto run = [&](std::size_t share) {
            const std::size_t end = end_of(share, count);
            for (std::size_t item = count * share / parts; item < end; ++item) visit(item, share);
        };
        if (parts == 1) return run(0);
        parallel_for_(parts, std::cref(run));  // A reference is never allocated.
    }

private:
    static constexpr std::size_t least_share = 16;

    ParallelFor parallel_for_;
};

}  // namespace ft::detail
