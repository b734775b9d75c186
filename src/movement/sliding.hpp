#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "movement/surroundings.hpp"

// The ways in which a body gets from one place to the next. Each is made of sweeps alone, so a body
// that starts outside the solids ends outside them.

namespace ft::detail::movement {

/// The surfaces that one motion has met.
class Obstacles {
public:
    void add(Vector normal);
    /// The nearest motion that leads into none of them.
    [[nodiscard]] Vector allow(Vector motion) const;

private:
    [[nodiscard]] bool allows(Vector motion) const;

    std::array<Vector, 12> normals_;
    std::size_t count_ = 0;
};

struct Floor {
    Vector normal;
    Actor actor;
};

struct Travel {
    Vector feet;
    Obstacles obstacles;
    std::optional<Floor> floor;
    std::optional<Vector> wall;
    double share_left = 0;  ///< Of the motion, when it came down on the floor.
};

/// Slides along all that it meets.
Travel glide(const Surroundings& around, Vector feet, Vector motion);

/// As `glide`, but it stops on a floor, and a steep slope never lifts it.
Travel fall(const Surroundings& around, Vector feet, Vector motion);

/// Covers a level motion over slopes and steps. It ends without a floor if it walked off an edge.
Travel walk(const Surroundings& around, Vector feet, Vector motion);

/// Moves `feet` out of whatever has moved into the body. False if there is no room.
bool push_out(const Surroundings& around, Vector& feet);

}  // namespace ft::detail::movement
