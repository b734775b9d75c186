#pragma once

#include <span>

#include "world/state.hpp"

// An actor's life: allocated, begun, ended, and at last retired, when its record is free again.

namespace ft::detail {

/// An actor with its class's defaults that game code has not heard of yet. Without an `id` it gets
/// a new one. Null, and reported, if the world is full.
ActorRecord* allocate_actor(WorldState& world, const ClassLayout& layout, Role role,
                            ActorId id = {});
void assign_initial(ActorRecord& actor, std::span<const Initial> initial);
void begin_actor(ActorRecord& actor);

/// For a spawn that must not happen here, although the code that asked goes on to use it.
Actor spawn_ended(WorldState& world, const ClassLayout& layout, std::span<const Initial> initial);

/// What `World::spawn` does.
Actor spawn_actor(WorldState& world, std::string_view class_name, std::span<const Initial> initial);

void end_actor(ActorRecord& actor, EndReason reason);
/// A client that predicts an actor's end only hides it, since a rollback may bring it back. Neither
/// runs game code, and `end_actor` on a suspended actor runs none either.
void suspend_actor(ActorRecord& actor, EndReason reason);
void revive_actor(ActorRecord& actor);

void set_lifespan(ActorRecord& actor, Duration lifespan);

/// Gives a client's copy the role of an actor that it does not predict.
void take_proxy_role(ActorRecord& actor);

/// Gives a proxy authority over itself.
void adopt(ActorRecord& actor);

/// Forgets the spawns that are `decided`, and ends them unless the verdict accepts them.
void settle_spawns(WorldState& world, const std::function<bool(const ActorRecord&)>& decided,
                   Verdict verdict);

/// Frees the actors that have ended, and forgets what was touched.
void retire(WorldState& world);

}  // namespace ft::detail
