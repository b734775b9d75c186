#pragma once

#include "foretick/world/step.hpp"

// The ability system's work in a tick, and when an actor comes and goes.

namespace ft::detail::abilities {

/// Periods and expiries.
void run_timers_phase(Step& step);
/// Running abilities and montages.
void run_abilities_phase(Step& step);
/// What was kept for the end of a tick that is no resimulation.
void run_deferred(Step& step);

void begin_system(Actor actor);
void end_system(Actor actor);

}  // namespace ft::detail::abilities
