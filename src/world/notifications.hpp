#pragma once

#include "world/state.hpp"

namespace ft::detail {

/// From now on the actor's fields are compared with what its notifications last reported, which at
/// first is the class's defaults.
void start_notifying(ActorRecord& actor);

/// Runs `on_change` for every field that has come to differ, and for every reference that has
/// come to resolve or ceased to. What those functions change waits for the next call.
void notify(WorldState& world);

}  // namespace ft::detail
