#pragma once

#include <optional>

#include "core/scalar.hpp"
#include "foretick/world/pose.hpp"
#include "world/state.hpp"

// Where actors are. An actor's location and rotation fields are relative to its base, if it has
// one.

namespace ft::detail {

/// The fields as they stand. The class must have a location.
inline glm::dvec3 local_position(const ClassLayout& layout, const Value& block) {
    const auto part = [&](std::size_t axis) {
        const Leaf& leaf = layout.location[axis];
        return load_real(leaf.number.scalar, block.at(leaf.offset));
    };
    if (layout.location.empty()) return glm::dvec3{0};
    return {part(0), part(1), layout.location.size() > 2 ? part(2) : 0};
}
void set_local_position(const ClassLayout& layout, Value& block, glm::dvec3 position);
Pose local_pose(const ClassLayout& layout, const Value& block, Axis up);
ActorId base_of(const ClassLayout& layout, const Value& block);

/// A location field's value, with all that decides whether it can be compared with another.
struct Spot {
    glm::dvec3 position{0};
    ActorId base;
    std::uint8_t teleports = 0;

    /// Whether there is a smooth way from here to there: no teleport, and no change of base.
    [[nodiscard]] bool leads_to(const Spot& other) const {
        return base == other.base && teleports == other.teleports;
    }
};

Spot spot_of(const ClassLayout& layout, const Value& block);
bool is_cut(const ClassLayout& layout, const Value& before, const Value& after);

/// The actor's drawn copy for this frame, which starts out as the actor is.
Value& drawn_copy(ActorRecord& actor);
void shift_drawn(ActorRecord& actor, glm::dvec3 offset);

/// Draws the `fields` of the actor this share of the way from `before` to how they are.
void draw_between(ActorRecord& actor, const Value& before, double share, FieldMask fields);

/// In world space. Nothing without a location, or while a base does not resolve.
std::optional<Pose> pose_of(const ActorRecord& actor, bool drawn);
std::optional<glm::dvec3> position_of(const ActorRecord& actor, bool drawn = false);

}  // namespace ft::detail
