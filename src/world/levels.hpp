#pragma once

#include <span>

#include "world/state.hpp"

namespace ft::detail {

/// Both sides give a level's actors the same ids without a word.
constexpr ActorId placed_id(LevelVisit visit, std::uint32_t ordinal) {
    return {ordinal, 4 * visit.serial + 2};
}

/// Null before the first level.
const LevelInfo* current_level(const WorldState& world);

/// The components with which both sides place this actor of the current level.
Value placed_state(const ActorRecord& actor);

/// For a client's copy of a level's actor, which stays when the server stops sending it. A later
/// stay sends all that differs from this.
void forget_secrets(ActorRecord& actor);

/// Ends what this machine has authority over or has placed, but for what is carried, and places
/// the new level's actors.
void enter_level(WorldState& world, LevelVisit visit, std::span<const Actor> carried);

}  // namespace ft::detail
