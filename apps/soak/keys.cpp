#include "keys.hpp"

#include <utility>

namespace soak {

void Keys::watch(const ft::Prediction& prediction, const ft::World& world, std::string what,
                 const std::function<void(ft::Verdict)>& decided) {
    const std::uint64_t number = ++watched_;
    open_[number] = {std::move(what)};
    const auto judged = [this, number, &world, decided](ft::Verdict verdict) {
        fired(number, world, true);
        if (verdict == ft::Verdict::disconnected) log_.reach(Path::key_ended_by_disconnect);
        decided(verdict);
    };
    const auto followed = [this, number, &world] { fired(number, world, false); };
    prediction.on_accepted([judged] { judged(ft::Verdict::accepted); })
        .on_rejected(judged)
        .on_rejected_or_caught_up(followed)
        .on_caught_up(followed);
}

void Keys::fired(std::uint64_t number, const ft::World& world, bool is_verdict) {
    constexpr int delegates_that_fire = 3;
    const auto open = open_.find(number);
    if (open == open_.end())
        return log_.fail(Check::keys, "a delegate of client {} fired once too often", client_);
    if (is_verdict != (open->second.delegates == 0) || world.step().resimulating())
        log_.fail(Check::keys, "a delegate of client {}'s {} fired out of turn", client_,
                  open->second.what);
    if (++open->second.delegates == delegates_that_fire) open_.erase(open);
}

std::optional<Failure> Keys::unsettled() const {
    if (open_.empty()) return std::nullopt;
    return Failure{Check::keys,
                   fmt::format("the key of {} never ended", open_.begin()->second.what)};
}

}  // namespace soak
