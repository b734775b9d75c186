#include "movement/hull.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>

namespace ft::detail::movement {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

glm::dquat rotation_of(const Solid& solid) {
    return solid.rotation / std::sqrt(dot(solid.rotation, solid.rotation));
}

std::vector<Vector> corners_of(const Solid& solid, Axis up) {
    const Vector centre = (solid.from + solid.to) / 2.0;
    const bool turned = solid.rotation != glm::dquat(1, 0, 0, 0);
    std::vector<Vector> corners;
    for (unsigned ends = 0; ends < 8; ++ends) {
        const auto at_top = [&](Axis axis) { return (ends >> index_of(axis) & 1) != 0; };
        if (solid.slope && at_top(up) && !at_top(*solid.slope)) continue;
        Vector corner = solid.from;
        for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
            if (at_top(axis)) corner[index_of(axis)] = solid.to[index_of(axis)];
        }
        corners.push_back(turned ? centre + rotation_of(solid) * (corner - centre) : corner);
    }
    return corners;
}

/// Before it is turned: its faces, and the planes that cut its upright edges. One of each pair.
std::vector<Vector> normals_of(const Solid& solid, Axis up) {
    std::vector<Vector> normals{unit(Axis::x), unit(Axis::y), unit(Axis::z)};
    const Vector first = normals[(index_of(up) + 1) % 3];
    const Vector second = normals[(index_of(up) + 2) % 3];
    normals.insert(normals.end(), {first + second, first - second});
    if (solid.slope) {
        const Vector size = solid.to - solid.from;
        normals.push_back(unit(up) * size[index_of(*solid.slope)] -
                          unit(*solid.slope) * size[index_of(up)]);
    }
    return normals;
}

}  // namespace

Bounds Bounds::joined(const Bounds& other) const {
    return {glm::min(low, other.low), glm::max(high, other.high)};
}

Bounds Cylinder::bounds(Vector motion) const {
    const Vector size{reach(unit(Axis::x)), reach(unit(Axis::y)), reach(unit(Axis::z))};
    return {glm::min(centre, centre + motion) - size, glm::max(centre, centre + motion) + size};
}

Hull::Hull(const Solid& solid, Axis up) : bounds_{Vector{infinity}, Vector{-infinity}} {
    const std::vector<Vector> corners = corners_of(solid, up);
    for (const Vector corner : corners) bounds_ = bounds_.joined({corner, corner});
    for (const double sign : {1.0, -1.0}) {
        // These keep the hull within its bounds, so that skipping it by them changes no answer.
        for (const Axis axis : {up, Axis::x, Axis::y, Axis::z})
            add_plane(sign * unit(axis), corners);
        for (const Vector normal : normals_of(solid, up)) {
            const Vector turned = rotation_of(solid) * direction_of(sign * normal);
            add_plane(turned, corners);
            add_plane(across(turned, unit(up)), corners);
        }
    }
}

void Hull::add_plane(Vector direction, const std::vector<Vector>& corners) {
    const Vector normal = direction_of(direction);
    const auto same = [&](const Plane& plane) { return length(plane.normal - normal) < tiny; };
    if (normal == Vector{0} || std::ranges::any_of(planes_, same)) return;
    double offset = -infinity;
    for (const Vector corner : corners) offset = std::max(offset, dot(normal, corner));
    planes_.push_back({normal, offset});
}

std::optional<Collision::Contact> Hull::sweep(const Cylinder& body, Vector motion) const {
    const Plane* entered = nullptr;
    double enters = 0;
    double leaves = 1;
    for (const Plane& plane : planes_) {
        const double gap = plane.gap(body);
        const double approach = -dot(motion, plane.normal);
        if (gap < 0) {
            if (approach < gap) leaves = std::min(leaves, gap / approach);
        } else if (approach <= gap || !leads_into(motion, plane.normal)) {
            return std::nullopt;
        } else if (entered == nullptr || gap / approach > enters) {
            entered = &plane;
            enters = gap / approach;
        }
    }
    if (entered != nullptr) {
        if (enters >= leaves) return std::nullopt;
        return Collision::Contact{enters, entered->normal, {}};
    }
    const std::optional<Collision::Overlap> inside = overlap(body);
    if (!inside || !leads_into(motion, inside->normal)) return std::nullopt;
    return Collision::Contact{0, inside->normal, {}};
}

std::optional<Collision::Overlap> Hull::overlap(const Cylinder& body) const {
    Collision::Overlap shortest{infinity, Vector{0}};
    for (const Plane& plane : planes_) {
        const double depth = -plane.gap(body);
        if (!(depth > 0)) return std::nullopt;
        if (depth < shortest.depth) shortest = {depth, plane.normal};
    }
    return shortest;
}

}  // namespace ft::detail::movement
