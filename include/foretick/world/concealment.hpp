#pragma once

#include "foretick/world/world.hpp"

namespace ft {

/// On the server: whether the `visible` of its class, or of a leader's, keeps the actor from this
/// player now. False for one that has ended.
[[nodiscard]] bool is_concealed(Actor actor, Player from);

/// The library's own: whether any of the game's classes has a `visible`.
[[nodiscard]] bool has_concealment(const World& world);

}  // namespace ft
