#pragma once

#include "abilities/operation.hpp"

// For the functions of `AbilitySystem`, whose actor may be empty.

namespace ft::detail::abilities {

inline const Rulebook& book_of(const Actor& actor) { return runtime_of(actor).book; }
inline const State& state_of(const Actor& actor) { return actor.get<Abilities>(); }

/// Nothing without an actor, or after reporting an unknown name.
std::optional<Id> tag_named(const Actor& actor, std::string_view name);
std::optional<Id> attribute_named(const Actor& actor, std::string_view name);
std::optional<Id> effect_named(const Actor& actor, std::string_view name);
std::optional<Id> ability_named(const Actor& actor, std::string_view name);

/// Where the runs and cooldowns of local-only abilities are. Null if the actor has had none.
const State* locals_of(const Actor& actor);

Duration duration_of(const Actor& actor, std::int64_t ticks);

}  // namespace ft::detail::abilities
