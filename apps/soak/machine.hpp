#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "foretick/transport/security.hpp"
#include "stage.hpp"

namespace soak {

/// A computer's clock, which starts anywhere and drifts, and its stalls.
class Machine {
public:
    Machine(const Stage& stage, const ft::Time& now, Dice dice);

    /// Its own time, or nothing while it is frozen.
    [[nodiscard]] std::optional<ft::Time> wake() const;
    /// Freezes it for a while, once in `mean`.
    void maybe_stall(ft::Duration mean, ft::Duration elapsed, std::string_view who);
    [[nodiscard]] ft::Environment environment();

private:
    const Stage& stage_;
    const ft::Time& now_;
    Dice dice_;
    ft::Duration offset_;
    double speed_;
    ft::Time frozen_until_;
};

/// The bytes that this process has allocated, or zero where the allocator does not say.
std::size_t heap_in_use();

/// Destroys a client or a server, which must give back no more than `limit`.
void weigh_and_destroy(auto& program, const char* what, std::size_t limit, Log& log) {
    const std::size_t before = heap_in_use();
    program.reset();
    const std::size_t held = before - std::min(before, heap_in_use());
    log.note("{} held {} bytes", what, held);
    if (held > limit) log.fail(Check::memory, "{} held {} bytes, of {} allowed", what, held, limit);
}

/// Fails on all that the library reports, but for the limits that play passes on purpose.
void watch_problems(ft::World& world, Log& log);

}  // namespace soak
