#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "foretick/core/time.hpp"

namespace ft::fleet {

/// Runs a step again and again on a thread of its own, until it is destroyed.
class Repeater {
public:
    /// `step` returns how long to pause. `interrupt` makes a step that is waiting return; it is
    /// called from another thread, as often as it takes.
    explicit Repeater(std::function<Duration()> step, std::function<void()> interrupt = {});
    ~Repeater();

    /// Cuts the present or the next pause short.
    void wake();

private:
    void repeat();

    std::function<Duration()> step_;
    std::function<void()> interrupt_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool woken_ = false;
    bool stopping_ = false;
    bool stopped_ = false;
    std::thread thread_;
};

}  // namespace ft::fleet
