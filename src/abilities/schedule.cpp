#include "abilities/schedule.hpp"

namespace ft::detail::abilities {

std::vector<Schedule::Alarm>& Schedule::slot_of(Tick tick) {
    wheel_.resize(slots);
    return wheel_[static_cast<std::size_t>(tick.number & (slots - 1))];
}

void Schedule::set_alarm(Actor actor, State& state, Tick tick) {
    if (tick >= state.alarm) return;
    state.alarm = tick;
    if (tick <= reached_) return overdue_.push_back({tick, actor});
    // An alarm that an earlier one replaced stays in the wheel. Without this, each short wait of an
    // actor would leave one more behind for the end of its long effect. Zero is also "never set".
    if (tick == state.last_alarm && tick != Tick{}) return;
    state.last_alarm = std::max(state.last_alarm, tick);
    slot_of(tick).push_back({tick, actor});
}

void Schedule::ring(std::vector<Alarm>& alarms, Tick now, std::vector<Actor>& due) {
    std::erase_if(alarms, [&](const Alarm& alarm) {
        if (alarm.tick > now) return false;
        const Actor& actor = alarm.actor;
        if (!actor || !actor.has<Abilities>() || actor.get<Abilities>().alarm != alarm.tick)
            return true;
        actor.edit<Abilities>().alarm = no_tick;
        due.push_back(actor);
        return true;
    });
}

void Schedule::take_due(Tick now, std::vector<Actor>& due) {
    ring(overdue_, now, due);
    for (Tick tick = std::max(reached_, now - slots) + 1; tick <= now; ++tick)
        ring(slot_of(tick), now, due);
    reached_ = now;
    std::ranges::sort(due, {}, &Actor::id);
}

}  // namespace ft::detail::abilities
