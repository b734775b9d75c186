#pragma once

#include <vector>

#include "world/state.hpp"

// The links between actors and players: owners, parents, control and prediction groups.

namespace ft::detail {

PlayerRecord& add_player(WorldState& world, bool local);

/// Gives the player its state actor, if the game names a class for it.
void spawn_state(PlayerRecord& player);

/// Destroys the player's state and the actors that it controls. What else it owns loses its owner.
void remove_player(PlayerRecord& player);

void set_owner(ActorRecord& actor, PlayerRecord* player);
void set_owning_actor(ActorRecord& actor, ActorRecord* owner);
void set_parent(ActorRecord& actor, ActorRecord* parent);
void set_controller(ActorRecord& actor, PlayerRecord* player);

/// Who owns what this actor spawns: itself or, if it is such a spawn, its own owning actor. Both
/// sides know that one's id.
ActorRecord& spawner_of(ActorRecord& acting);

/// The player's client has had a group of this tick, and so has matched the spawns that were in it.
void confirm_spawns(PlayerRecord& player, Tick acknowledged);

/// The player has a new connection, which predicted none of its spawns.
void disown_keys(PlayerRecord& player);

/// Puts the actor into the prediction group that its owner, control and remote role call for.
void regroup(ActorRecord& actor);

/// Cuts every link of an actor that has ended. Returns its sub-objects, which must end too.
std::vector<ActorRecord*> unlink(ActorRecord& actor);

}  // namespace ft::detail
