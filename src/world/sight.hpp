#pragma once

#include "world/state.hpp"

namespace ft::detail {

/// The actor whose relevancy and concealment this one shares.
ActorId leader_id(const ActorRecord& actor);

/// Whether this is a host's world, and the host may not see the actor although it is there.
bool hidden_from_host(ActorRecord& actor);

/// Whether the `visible` of its class, or of a leader's, keeps the actor from this viewer.
bool concealed_from(ActorRecord& actor, PlayerRecord& viewer);

/// For a call or an event that must wait for a later tick's send: keeps it from those from whom its
/// actor is concealed now, whatever they may see by then.
void conceal_call(OutgoingCall& call);

}  // namespace ft::detail
