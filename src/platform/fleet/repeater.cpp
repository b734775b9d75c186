#include "platform/fleet/repeater.hpp"

#include <utility>

namespace ft::fleet {

Repeater::Repeater(std::function<Duration()> step, std::function<void()> interrupt)
    : step_(std::move(step)), interrupt_(std::move(interrupt)), thread_([this] { repeat(); }) {}

Repeater::~Repeater() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
    // An interruption that comes just before a step starts to wait is lost, so it is repeated.
    while (!changed_.wait_for(lock, std::chrono::milliseconds(2), [this] { return stopped_; })) {
        lock.unlock();
        if (interrupt_) interrupt_();
        lock.lock();
    }
    lock.unlock();
    thread_.join();
}

void Repeater::wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_all();
}

void Repeater::repeat() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        woken_ = false;
        lock.unlock();
        const Duration pause = step_();
        lock.lock();
        changed_.wait_for(lock, pause, [this] { return woken_ || stopping_; });
    }
    stopped_ = true;
    changed_.notify_all();
}

}  // namespace ft::fleet
