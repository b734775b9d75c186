#pragma once

#include "foretick/movement/mover.hpp"
#include "movement/vectors.hpp"

namespace ft::detail::movement {

/// What a mover's forces come to on one tick.
struct Push {
    Vector velocity{0};
    Force::Kind kind = Force::Kind::add;
};

/// Also fades the forces, and clears those that end with this tick.
Push spend_forces(Mover& mover, Tick now);

}  // namespace ft::detail::movement
