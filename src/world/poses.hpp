#pragma once

#include <optional>

#include "foretick/world/pose.hpp"
#include "world/state.hpp"

// Where actors are. An actor's location and rotation fields are relative to its base, if it has
// one.

namespace ft::detail {

/// The fields as they stand. The class must have a location.
glm::dvec3 local_position(const ClassLayout& layout, const Value& block);
void set_local_position(const ClassLayout& layout, Value& block, glm::dvec3 position);
Pose local_pose(const ClassLayout& layout, const Value& block, Axis up);
ActorId base_of(const ClassLayout& layout, const Value& block);

/// Whether one state does not lead smoothly to the other: a teleport or a change of base.
bool is_cut(const ClassLayout& layout, const Value& before, const Value& after);

/// In world space. Nothing without a location, or while a base does not resolve.
std::optional<Pose> pose_of(const ActorRecord& actor, bool drawn);
std::optional<glm::dvec3> position_of(const ActorRecord& actor, bool drawn = false);

}  // namespace ft::detail
