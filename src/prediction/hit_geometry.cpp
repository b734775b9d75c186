#include "prediction/hit_geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

// Every shape is a box with a radius around it, and so is that shape grown by a probe's radius. So
// the one question is when a moving point first comes within some distance of a box.

namespace ft::detail {
namespace {

/// Below this share of a shape's size, a gap is rounding and has no direction.
constexpr double rounding = 1e-9;

double squared(glm::dvec3 vector) { return glm::dot(vector, vector); }

/// The direction out of a box at the origin: to the point, or through the face that it is nearest.
glm::dvec3 outward(glm::dvec3 half_size, glm::dvec3 point) {
    const glm::dvec3 gap = point - glm::clamp(point, -half_size, half_size);
    if (glm::length(gap) > rounding * glm::length(half_size)) return glm::normalize(gap);
    const glm::dvec3 beyond = glm::abs(point) - half_size;
    glm::length_t face = beyond.y > beyond.x ? 1 : 0;
    if (beyond.z > beyond[face]) face = 2;
    glm::dvec3 normal{0};
    normal[face] = std::copysign(1.0, point[face]);
    return normal;
}

/// How far the probe moves before it next crosses the plane of a face, or else stops.
double next_crossing(glm::dvec3 half_size, const Probe& probe, double after) {
    double next = probe.length;
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        if (probe.direction[axis] == 0) continue;
        for (const double plane : std::array{-half_size[axis], half_size[axis]}) {
            const double crossing = (plane - probe.from[axis]) / probe.direction[axis];
            if (crossing > after) next = std::min(next, crossing);
        }
    }
    return next;
}

/// Between two crossings one face, edge or corner stays the nearest, so the gap changes linearly.
std::optional<double> entry_within(glm::dvec3 half_size, const Probe& probe, double begin,
                                   double end) {
    const glm::dvec3 middle = probe.from + probe.direction * ((begin + end) / 2);
    glm::dvec3 gap{0};
    glm::dvec3 velocity{0};
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        if (std::abs(middle[axis]) <= half_size[axis]) continue;
        velocity[axis] = probe.direction[axis];
        gap[axis] = probe.from[axis] + velocity[axis] * begin -
                    std::copysign(half_size[axis], middle[axis]);
    }
    const double reach = probe.radius * probe.radius;
    if (squared(gap) <= reach) return begin;
    if (glm::dot(gap, velocity) >= 0) return std::nullopt;
    // Going back from the closest approach keeps the precision that a discriminant loses far away.
    const double closest = -glm::dot(gap, velocity) / squared(velocity);
    const double depth = reach - squared(gap + velocity * closest);
    if (depth < 0) return std::nullopt;
    const double entry = begin + closest - std::sqrt(depth / squared(velocity));
    return entry <= end ? std::optional(std::max(entry, begin)) : std::nullopt;
}

/// How far the probe moves before it touches a box at the origin.
std::optional<double> entry(glm::dvec3 half_size, const Probe& probe) {
    for (double begin = 0;;) {
        const double end = next_crossing(half_size, probe, begin);
        const std::optional<double> found = entry_within(half_size, probe, begin, end);
        if (found || !(end < probe.length)) return found;
        begin = end;
    }
}

}  // namespace

Probe Probe::between(glm::dvec3 from, glm::dvec3 to, double radius) {
    const double length = glm::distance(from, to);
    return {from, length > 0 ? (to - from) / length : glm::dvec3{0}, length, radius};
}

bool Probe::reaches(glm::dvec3 centre, double reach) const {
    const double along = std::clamp(glm::dot(centre - from, direction), 0.0, length);
    return squared(centre - from - direction * along) <= (reach + radius) * (reach + radius);
}

Touch nearest_point(const HitShape& shape, glm::dvec3 position) {
    const glm::dvec3 local = shape.pose.to_local(position);
    const double gap = glm::distance(local, glm::clamp(local, -shape.half_size, shape.half_size));
    const double distance = std::max(0.0, gap - shape.radius);
    const glm::dvec3 normal = shape.pose.rotation * outward(shape.half_size, local);
    return {position - normal * distance, normal, distance};
}

std::optional<Touch> first_touch(const HitShape& shape, const Probe& probe) {
    const Probe local{shape.pose.to_local(probe.from),
                      glm::inverse(shape.pose.rotation) * probe.direction, probe.length,
                      probe.radius + shape.radius};
    const std::optional<double> moved = entry(shape.half_size, local);
    if (!moved) return std::nullopt;
    Touch touch = nearest_point(shape, probe.from + probe.direction * *moved);
    touch.distance = *moved;
    return touch;
}

double reach_of(const HitShape& shape) {
    return glm::length(shape.pose.position) + glm::length(shape.half_size) + shape.radius;
}

Pose between(const Pose& from, const Pose& to, double share) {
    const glm::dquat nearer = glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation;
    return {from.position + (to.position - from.position) * share,
            glm::normalize(from.rotation * (1 - share) + nearer * share)};
}

HitShape between(const HitShape& from, const HitShape& to, double share) {
    HitShape shape{between(from.pose, to.pose, share),
                   glm::mix(from.half_size, to.half_size, share),
                   std::lerp(from.radius, to.radius, share)};
    if (shape.half_size.x != 0 || shape.half_size.y != 0) return shape;
    // A capsule's rotation says nothing about which end is which, so move each to the nearer one.
    const glm::dvec3 was = from.pose.rotation * from.half_size;
    const glm::dvec3 is = to.pose.rotation * to.half_size;
    const glm::dvec3 half = glm::mix(was, glm::dot(was, is) < 0 ? -is : is, share);
    return HitShape::capsule(shape.pose.position - half, shape.pose.position + half, shape.radius);
}

}  // namespace ft::detail
