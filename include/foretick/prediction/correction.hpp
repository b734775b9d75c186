#pragma once

#include <string>

#include "foretick/world/actor.hpp"

namespace ft {

/// Why a client rolled back: the first thing that it found different from the server's state.
struct Correction {
    Actor actor;  ///< Empty if only the commands that had run were different.
    Tick tick;
    std::string
        field;  ///< With its component, such as `Body.position`. Empty for the actor itself.
    std::string predicted;
    std::string server;

    /// One line for a person.
    [[nodiscard]] std::string message() const;
};

}  // namespace ft
