#include "abilities/schedule.hpp"

namespace ft::detail::abilities {

Schedule::Alarms& Schedule::slot_of(Tick tick) {
    wheel_.resize(slots);
    return wheel_[static_cast<std::size_t>(tick.number & (slots - 1))];
}

void Schedule::set_alarm(Actor actor, State& state, Tick tick) {
    if (tick >= state.alarm) return;
    state.alarm = tick;
    if (tick <= reached_) return add(overdue_, {tick, actor});
    // An alarm that an earlier one replaced stays in the wheel. Without this, each short wait of an
    // actor would leave one more behind for the end of its long effect. Zero is also "never set".
    if (tick == state.last_alarm && tick != Tick{}) return;
    state.last_alarm = std::max(state.last_alarm, tick);
    add(slot_of(tick), {tick, actor});
}

void Schedule::add(Alarms& alarms, const Alarm& alarm) {
    if (spare_.empty()) spare_.emplace_front();
    alarms.splice_after(alarms.before_begin(), spare_, spare_.before_begin());
    alarms.front() = alarm;
}

void Schedule::ring(Alarms& alarms, Tick now, std::vector<Actor>& due) {
    for (auto before = alarms.before_begin(); std::next(before) != alarms.end();) {
        const auto [tick, actor] = *std::next(before);
        if (tick > now) {
            ++before;
            continue;
        }
        spare_.splice_after(spare_.before_begin(), alarms, before);
        if (!actor || !actor.has<Abilities>() || actor.get<Abilities>().alarm != tick) continue;
        actor.edit<Abilities>().alarm = no_tick;
        due.push_back(actor);
    }
}

void Schedule::take_due(Tick now, std::vector<Actor>& due) {
    ring(overdue_, now, due);
    for (Tick tick = std::max(reached_, now - slots) + 1; tick <= now; ++tick)
        ring(slot_of(tick), now, due);
    reached_ = now;
    std::ranges::sort(due, {}, &Actor::id);
}

}  // namespace ft::detail::abilities
