#pragma once

#include <optional>

#include "abilities/details.hpp"
#include "foretick/world/world.hpp"

// A concealed actor is not named by what it does to others.

namespace ft::detail::abilities {

/// In place of its id. It is false like the empty id, but says that there was somebody.
inline constexpr ActorId veiled_id{.index = 1};

/// Whether an item of the actor's state names another actor, in a game that could conceal it.
template <class Item>
bool may_be_veiled(const Actor& actor, const Item& item);

/// The item as this viewer gets it, if that differs.
template <class Item>
std::optional<Item> veiled(const Actor& actor, Player viewer, const Item& item);

}  // namespace ft::detail::abilities
