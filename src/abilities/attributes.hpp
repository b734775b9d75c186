#pragma once

#include "abilities/operation.hpp"

namespace ft::detail::abilities {

inline AttributeState attribute_of(const Rulebook& book, const FlatMap<Id, AttributeState>& changed,
                                   std::uint32_t attribute) {
    if (const AttributeState* state = changed.find(static_cast<Id>(attribute))) return *state;
    return {book.attributes[attribute].first, book.attributes[attribute].first};
}

/// Has `refresh_attributes` work it out again.
void mark_stale(Operation& operation, std::uint32_t attribute);
/// Each stale attribute, and then each that depends on one that changed.
void refresh_attributes(Operation& operation);

/// Changes a base, or gives a meta attribute an amount. The operation is steady afterwards.
void change_base(Operation& operation, Id attribute, Op op, double magnitude);

/// Sets every speed of the avatar's mover that an attribute drives.
void drive_mover(Operation& operation);

/// Finds what a proxy's attributes owe to effects that this client is not sent.
void note_unexplained(Operation& operation);

}  // namespace ft::detail::abilities
