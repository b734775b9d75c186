#pragma once

#include <algorithm>
#include <vector>

#include "replication/restricted_items.hpp"

// Restricted items that a viewer gets in part.

namespace ft::detail {

/// What this viewer gets in place of restricted items, in the order of their keys.
std::vector<KeyedItem> redacted_items(const FieldLayout& field, ActorRecord& actor,
                                      PlayerRecord& viewer, Precision precision);

/// Leaves out a replacement for which `items` has no key.
void replace_items(const std::vector<KeyedItem>& replacements, std::vector<KeyedItem>& items);

inline bool same_items(const std::vector<KeyedItem>& some, const std::vector<KeyedItem>& others) {
    return std::ranges::equal(some, others, [](const KeyedItem& a, const KeyedItem& b) {
        return a.key == b.key && a.bytes == b.bytes;
    });
}

/// Turns a list as it is now into what one viewer may see of it.
struct Censor {
    Censor(const FieldLayout& field, ActorRecord& actor, PlayerRecord& viewer);

    [[nodiscard]] bool idle() const { return denied.empty() && redacted.empty(); }
    /// `list` holds it alone, written exactly.
    void apply(BitWriter& list) const;
    void apply(const FieldLayout& field, Value& state) const;

    ItemKeys denied;
    std::vector<KeyedItem> redacted;
};

}  // namespace ft::detail
