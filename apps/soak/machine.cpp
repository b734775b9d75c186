#include "machine.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace soak {

Machine::Machine(const Stage& stage, const ft::Time& now, Dice dice)
    : stage_(stage),
      now_(now),
      dice_(dice),
      offset_(dice_.one_of({0h, -1000h, 24h * 365 * 200})),
      speed_(1 + (stage.plan.stormy() ? dice_.one_of({0.0, 1e-4, -1e-4, 0.015, -0.015}) : 0)) {}

std::optional<ft::Time> Machine::wake() const {
    if (now_ < frozen_until_) return std::nullopt;
    return ft::Time(offset_ + ft::from_seconds(ft::to_seconds(now_.time_since_epoch()) * speed_));
}

void Machine::maybe_stall(ft::Duration mean, ft::Duration elapsed, std::string_view who) {
    if (!stage_.plan.stormy() || !dice_.once_in(mean, elapsed)) return;
    frozen_until_ = now_ + dice_.time(50ms, dice_.one_of({400ms, 1000ms, 4000ms}));
    stage_.log.note("{} stalls for {:.3f} s", who, ft::to_seconds(frozen_until_ - now_));
}

ft::Environment Machine::environment() {
    constexpr std::uint64_t unix_seconds_at_start = 1'800'000'000;
    return {[source = std::make_shared<Dice>(dice_.next())](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(source->next());
            },
            [&now = now_] {
                return unix_seconds_at_start +
                       static_cast<std::uint64_t>(now.time_since_epoch() / 1s);
            }};
}

std::size_t heap_in_use() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

void watch_problems(ft::World& world, Log& log) {
    world.on_problem([&log](const ft::Error& problem) {
        const auto says = [&](const char* part) {
            return problem.message.find(part) != std::string::npos;
        };
        log.note("problem: {}", problem.message);
        if (says("is no longer predicted")) return log.reach(Path::group_over_limit);
        if (!says("Thing.blob is too large to be predicted"))
            log.fail(Check::problems, "{}", problem.message);
    });
}

}  // namespace soak
