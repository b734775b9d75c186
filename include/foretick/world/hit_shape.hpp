#pragma once

#include "foretick/world/pose.hpp"

namespace ft {

/// The shape of a hitbox: all that is within `radius` of a box. A sphere's box is a point, and a
/// capsule's is a line along its own z axis.
struct HitShape {
    Pose pose{};  ///< Of its centre.
    glm::dvec3 half_size{0};
    double radius = 0;

    [[nodiscard]] static HitShape sphere(glm::dvec3 centre, double radius);
    /// `from` and `to` are the centres of its two ends.
    [[nodiscard]] static HitShape capsule(glm::dvec3 from, glm::dvec3 to, double radius);
    [[nodiscard]] static HitShape box(glm::dvec3 centre, glm::dvec3 half_size,
                                      glm::dquat rotation = {1, 0, 0, 0});

    /// Whether it is finite, has a volume and no negative size, and its rotation has length 1.
    [[nodiscard]] bool valid() const;
};

}  // namespace ft
