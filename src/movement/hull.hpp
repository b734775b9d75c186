#pragma once

#include <optional>
#include <vector>

#include "foretick/movement/solid_world.hpp"
#include "movement/vectors.hpp"

namespace ft::detail::movement {

struct Bounds {
    Vector low;
    Vector high;

    [[nodiscard]] bool meets(const Bounds& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
    }

    [[nodiscard]] Bounds joined(const Bounds& other) const;
};

struct Cylinder {
    Vector centre;
    Vector axis;
    double radius;
    double half_height;

    /// How far it extends from its centre along a unit vector.
    [[nodiscard]] double reach(Vector direction) const {
        return radius * length(across(direction, axis)) +
               half_height * std::abs(dot(direction, axis));
    }

    [[nodiscard]] Bounds bounds(Vector motion) const;
};

/// A convex solid, as planes. Moving each plane out by a cylinder's reach leaves a test of one
/// point. That errs on the safe side at edges, and further planes that cut them keep it close.
class Hull {
public:
    Hull(const Solid& solid, Axis up);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] std::optional<Collision::Contact> sweep(const Cylinder& body,
                                                          Vector motion) const;
    [[nodiscard]] std::optional<Collision::Overlap> overlap(const Cylinder& body) const;

private:
    struct Plane {
        Vector normal;
        double offset;

        [[nodiscard]] double gap(const Cylinder& body) const {
            return dot(normal, body.centre) - offset - body.reach(normal);
        }
    };

    void add_plane(Vector direction, const std::vector<Vector>& corners);

    std::vector<Plane> planes_;
    Bounds bounds_;
};

}  // namespace ft::detail::movement
