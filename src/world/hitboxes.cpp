#include "world/hitboxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace ft {

HitShape HitShape::sphere(glm::dvec3 centre, double radius) {
    return {.pose = {.position = centre}, .radius = radius};
}

HitShape HitShape::capsule(glm::dvec3 from, glm::dvec3 to, double radius) {
    HitShape shape = sphere((from + to) / 2.0, radius);
    const glm::dvec3 half = (to - from) / 2.0;
    shape.half_size.z = glm::length(half);
    if (shape.half_size.z == 0) return shape;
    // Its ends are alike, so turn z to the nearer one: the turn to the other may have no axis.
    const glm::dvec3 axis = half / std::copysign(shape.half_size.z, half.z);
    shape.pose.rotation = glm::normalize(glm::dquat(1 + axis.z, -axis.y, axis.x, 0));
    return shape;
}

HitShape HitShape::box(glm::dvec3 centre, glm::dvec3 half_size, glm::dquat rotation) {
    return {.pose = {centre, rotation}, .half_size = half_size};
}

bool HitShape::valid() const {
    constexpr double unit_tolerance = 1e-3;
    const double thinnest = std::min({half_size.x, half_size.y, half_size.z});
    return std::isfinite(glm::length(pose.position) + glm::length(half_size) + radius) &&
           std::abs(glm::length(pose.rotation) - 1) < unit_tolerance && thinnest >= 0 &&
           radius >= 0 && thinnest + radius > 0;
}

namespace detail {

std::string invalid_shape(const HitboxInfo& hitbox) {
    return fmt::format(", hitbox {}: its shape must be finite, with a volume and a unit rotation",
                       hitbox.name);
}

std::string check_hitboxes(const ClassLayout& layout) {
    const std::vector<HitboxInfo>& hitboxes = layout.info->hitboxes;
    if (layout.info->rewound && layout.location.empty())
        return ": hitboxes and rewinding need a location field";
    if (hitboxes.size() > max_hitboxes)
        return fmt::format(": it has more than {} hitboxes", max_hitboxes);
    for (const HitboxInfo& hitbox : hitboxes) {
        if (hitbox.name.empty()) return ": a hitbox has no name";
        if (std::ranges::count(hitboxes, hitbox.name, &HitboxInfo::name) > 1)
            return fmt::format(", hitbox {}: this name is used twice", hitbox.name);
        if (!hitbox.pose && !hitbox.shape.valid()) return invalid_shape(hitbox);
    }
    return {};
}

}  // namespace detail
}  // namespace ft
