#pragma once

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

    static constexpr std::int64_t slots = 1024;

    [[nodiscard]] std::vector<Alarm>& slot_of(Tick tick);
    static void ring(std::vector<Alarm>& alarms, Tick now, std::vector<Actor>& due);

    std::vector<std::vector<Alarm>> wheel_;
    std::vector<Alarm> overdue_;
    Tick reached_{-1};
};

}  // namespace ft::detail::abilities
