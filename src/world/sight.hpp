#pragma once

#include "world/state.hpp"

namespace ft::detail {

/// The actor whose relevancy and concealment this one shares.
ActorId leader_id(const ActorRecord& actor);

/// Whether this is a host's world, and the host may not see the actor although it is there.
bool hidden_from_host(ActorRecord& actor);

}  // namespace ft::detail
