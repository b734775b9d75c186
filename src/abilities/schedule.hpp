#pragma once

#include <forward_list>
#include <vector>

#include "foretick/abilities/abilities.hpp"

namespace ft::detail::abilities {

/// Says which actors have something due, so that the others cost nothing. It is for actors with
/// authority: what a client predicts is rolled back, so it is asked on every tick instead.
class Schedule {
public:
    /// Does nothing if the actor's alarm is set for that tick or an earlier one.
    void set_alarm(Actor actor, State& state, Tick tick);

    /// Adds the actors whose alarms have gone off, in the order of their ids, and clears those.
    void take_due(Tick now, std::vector<Actor>& due);

private:
    struct Alarm {
        Tick tick;
        Actor actor;
    };

    // Linked, so that all slots share their room. Vectors would each grow to their busiest tick.
    using Alarms = std::forward_list<Alarm>;

    static constexpr std::int64_t slots = 1024;

    [[nodiscard]] Alarms& slot_of(Tick tick);
    void add(Alarms& alarms, const Alarm& alarm);
    void ring(Alarms& alarms, Tick now, std::vector<Actor>& due);

    std::vector<Alarms> wheel_;
    Alarms overdue_;
    Alarms spare_;
    Tick reached_{-1};
};

}  // namespace ft::detail::abilities
