#include "prediction/completeness.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ft::detail {
namespace {

/// Of each side, that wait for the other's.
constexpr std::size_t max_waiting_lists = 1024;
constexpr std::size_t max_reports = 256;

void push_bounded(auto& queue, auto item) {
    if (queue.size() == max_waiting_lists) queue.pop_front();
    queue.push_back(std::move(item));
}

/// Those of the window's effects that `other` has fewer of. Their keys do not count, since one
/// extra effect changes the keys of all that follow.
std::vector<SideEffect> surplus(const ListedWindow& window, const ListedWindow& other) {
    std::vector<SideEffect> effects = window.effects;
    for (const SideEffect& shared : other.effects) {
        const auto same = std::ranges::find_if(effects, [&](const SideEffect& each) {
            return each.kind == shared.kind && each.name == shared.name;
        });
        if (same != effects.end()) effects.erase(same);
    }
    return effects;
}

/// A key may open several windows in a tick, so they are paired in their order.
const ListedWindow* counterpart(const ListedWindow& window, const SideEffectList& list,
                                const SideEffectList& other) {
    auto earlier = std::ranges::count(list.windows.data(), &window, window.key, &ListedWindow::key);
    for (const ListedWindow& each : other.windows) {
        if (each.key == window.key && earlier-- == 0) return &each;
    }
    return nullptr;
}

}  // namespace

void CompletenessCheck::add_predicted(SideEffectList list) {
    while (!predicted_.empty() && predicted_.back().tick >= list.tick) predicted_.pop_back();
    push_bounded(predicted_, std::move(list));
}

void CompletenessCheck::settle(Tick tick, bool as_predicted) {
    const bool in_step = std::exchange(settled_until_, tick) == tick - 1 && as_predicted;
    for (; !predicted_.empty() && predicted_.front().tick <= tick; predicted_.pop_front())
        push_bounded(settled_, Settled{std::move(predicted_.front()), in_step});
    compare_ready();
}

bool CompletenessCheck::read(BitReader& in) {
    push_bounded(servers_, SideEffectList::read(in));
    return in.ok();
}

void CompletenessCheck::compare_ready() {
    while (!settled_.empty() && !servers_.empty()) {
        const auto& [ours, in_step] = settled_.front();
        const SideEffectList& theirs = servers_.front();
        const std::int64_t ahead = ours.tick - theirs.tick;
        if (ahead == 0) {
            compare(theirs, ours, in_step, Side::server);
            compare(ours, theirs, in_step, Side::client);
        }
        if (ahead >= 0) servers_.pop_front();
        if (ahead <= 0) settled_.pop_front();
    }
}

void CompletenessCheck::compare(const SideEffectList& had, const SideEffectList& other,
                                bool in_step, Side side) {
    if (had.cut) {
        world_.report(ErrorCode::over_limit,
                      fmt::format("not all side effects are checked: the limits are {} prediction "
                                  "windows and {} side effects in a tick",
                                  max_listed_windows, max_listed_effects));
    }
    for (const ListedWindow& window : had.windows) {
        const ListedWindow* twin = counterpart(window, had, other);
        // An input's keys differ when a press is late, which need not show in the state.
        const bool one_sided = twin == nullptr && in_step && !other.cut &&
                               window.key.origin() == PredictionKey::Origin::command;
        if (!one_sided && (twin == nullptr || twin->start != window.start)) continue;
        for (const SideEffect& effect : one_sided ? window.effects : surplus(window, *twin))
            report(effect, had.tick, side);
    }
}

void CompletenessCheck::report(const SideEffect& effect, Tick tick, Side side) {
    if (reported_.size() == max_reports ||
        !reported_.emplace(side, effect.kind, effect.name).second)
        return;
    const bool of_command = effect.key.origin() == PredictionKey::Origin::command;
    world_.report(
        ErrorCode::not_allowed,
        fmt::format("tick {}, {} key {:016x}: only the {} had the side effect {:?} {:?}",
                    tick.number, of_command ? "command" : "input", effect.key.current,
                    side == Side::server ? "server" : "client", effect.kind, effect.name));
}

}  // namespace ft::detail
