#pragma once

#include <cstdint>
#include <vector>

#include "world/state.hpp"

// The items of a keyed list that are for some viewers only.

namespace ft::detail {

/// In rising order.
using ItemKeys = std::vector<std::int64_t>;

/// Those that `state`, which has the actor's layout, holds in the field.
ItemKeys keys_in(const FieldLayout& field, const Value& state);

/// Of the actor as it is now. Empty for a field without restrictions.
ItemKeys restricted_keys(const FieldLayout& field, ActorRecord& actor);
ItemKeys denied_keys(const FieldLayout& field, ActorRecord& actor, PlayerRecord& viewer);

/// Moves the items with those keys out of a list that `list` holds alone.
std::vector<KeyedItem> take_items(const ItemKeys& keys, BitWriter& list);

/// Removes the items with those keys from the field.
void erase_items(const ItemKeys& keys, const FieldLayout& field, Value& state);

}  // namespace ft::detail
