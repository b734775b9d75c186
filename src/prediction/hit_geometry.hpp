#pragma once

#include <optional>

#include "foretick/world/hit_shape.hpp"

namespace ft::detail {

/// A sphere that moves in a straight line. Its radius and its length may be zero.
struct Probe {
    glm::dvec3 from{0};
    glm::dvec3 direction{0};  ///< Of length 1, unless it does not move.
    double length = 0;
    double radius = 0;

    static Probe between(glm::dvec3 from, glm::dvec3 to, double radius);

    /// Whether it ever touches this sphere.
    [[nodiscard]] bool reaches(glm::dvec3 centre, double reach) const;
};

struct Touch {
    glm::dvec3 point{0};
    glm::dvec3 normal{0};
    double distance = 0;
};

/// The shape's nearest point to `position`, which is `position` itself inside the shape.
Touch nearest_point(const HitShape& shape, glm::dvec3 position);

/// Where the probe first touches the shape, and how far it has moved by then.
std::optional<Touch> first_touch(const HitShape& shape, const Probe& probe);

/// How far the shape extends from the origin, at most.
double reach_of(const HitShape& shape);

Pose between(const Pose& from, const Pose& to, double share);
HitShape between(const HitShape& from, const HitShape& to, double share);

}  // namespace ft::detail
