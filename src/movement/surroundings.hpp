#pragma once

#include <optional>

#include "foretick/movement/mover.hpp"
#include "movement/vectors.hpp"

namespace ft::detail::movement {

/// The pose of the mover's base: the identity without one, and nothing while it does not resolve.
std::optional<Pose> frame_of(const World& world, const Mover& mover);

/// The geometry as one mover meets it: in the frame of its base, and in the game's units.
///
/// The base's pose cancels out for the base's own solids, so client and server agree about those
/// although they see the base in different places.
class Surroundings {
public:
    Surroundings(Actor actor, const Mover& mover, const Pose& frame);

    [[nodiscard]] Vector up() const { return up_; }
    [[nodiscard]] double metre() const { return metre_; }
    /// The gap that it keeps from surfaces, so that rounding never puts it inside one.
    [[nodiscard]] double skin() const { return skin_; }
    [[nodiscard]] double step_height() const { return step_height_; }
    [[nodiscard]] bool top_down() const { return locked_ == up_; }

    [[nodiscard]] Vector level(Vector vector) const { return across(vector, up_); }
    /// Without its part along the axis that a game in two dimensions lacks.
    [[nodiscard]] Vector in_space(Vector vector) const { return across(vector, locked_); }

    /// The sine of the steepest walkable slope.
    [[nodiscard]] double steepest() const { return steepest_; }
    [[nodiscard]] bool is_walkable(Vector normal) const {
        return dot(normal, up_) > 0 && length(level(normal)) <= steepest_;
    }

    void crouch(bool crouching) { height_ = crouching ? crouched_height_ : standing_height_; }

    /// The share stops a skin short of the surface.
    [[nodiscard]] std::optional<Collision::Contact> sweep(Vector feet, Vector motion) const;
    /// Of the body grown by `margin` on every side.
    [[nodiscard]] std::optional<Collision::Overlap> overlap(Vector feet, double margin = 0) const;

private:
    [[nodiscard]] Collision::Body body_at(Vector feet, double margin) const;

    Actor actor_;
    const Collision* collision_;
    Pose frame_;
    Vector up_;
    Vector locked_;
    double metre_;
    double skin_;
    double radius_;
    double standing_height_;
    double crouched_height_;
    double height_;
    double step_height_;
    double steepest_;
};

}  // namespace ft::detail::movement
