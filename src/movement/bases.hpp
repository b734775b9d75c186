#pragma once

#include "movement/surroundings.hpp"

namespace ft::detail::movement {

/// Notes where the base is now, and returns the velocity, in its frame, at which it carries the
/// mover. With authority, a mover whose base has ended goes back to the world. On a client the
/// base may be yet to arrive, and then this returns nothing.
std::optional<Vector> follow_base(Actor actor, Mover& mover, const Step& step);

/// Whether the base is the first thing under a mover in the air.
bool is_over_base(const Surroundings& around, const Mover& mover);

}  // namespace ft::detail::movement
