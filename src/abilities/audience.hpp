#pragma once

#include "abilities/operation.hpp"

namespace ft::detail::abilities {

/// On the server.
bool sees(const Runtime& runtime, Id audience, const Actor& actor, ActorId instigator,
          Player viewer);

/// Whether a client that predicts such a thing can count on being sent it too.
bool is_predictable(const Operation& operation, Id audience, ActorId instigator);

inline bool needs_instigator(Id audience) {
    return audience == audience::instigator || audience == audience::instigator_group ||
           audience >= audience::first_custom;
}

}  // namespace ft::detail::abilities
