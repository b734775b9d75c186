#pragma once

#include <algorithm>
#include <functional>
#include <thread>
#include <vector>

#include "../clock.hpp"

/// A parallel-for that tells how long the work would take if each thread had a core to itself.
class TimedThreads {
public:
    explicit TimedThreads(std::size_t threads) : spent_(threads) {}

    void operator()(std::size_t count, const std::function<void(std::size_t)>& job) {
        const double start = cpu_ms();
        const auto work = [&](std::size_t thread) {
            const double began = cpu_ms();
            const std::size_t end = count * (thread + 1) / spent_.size();
            for (std::size_t i = count * thread / spent_.size(); i < end; ++i) job(i);
            spent_[thread] = cpu_ms() - began;
        };
        {
            std::vector<std::jthread> helpers;
            for (std::size_t i = 1; i < spent_.size(); ++i) helpers.emplace_back(work, i);
            work(0);
        }
        correction_ += std::ranges::max(spent_) - (cpu_ms() - start);
    }

    /// The caller's CPU time, in which each parallel loop counts as its busiest thread.
    [[nodiscard]] double critical_ms() const { return cpu_ms() + correction_; }

private:
    std::vector<double> spent_;
    double correction_ = 0;
};
