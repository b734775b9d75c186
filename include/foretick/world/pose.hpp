#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>

namespace ft {

/// A place and an orientation.
struct Pose {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};

    [[nodiscard]] glm::dvec3 to_world(glm::dvec3 local) const {
        return position + rotation * local;
    }
    [[nodiscard]] glm::dvec3 to_local(glm::dvec3 world) const {
        return glm::dquat(rotation.w, -rotation.x, -rotation.y, -rotation.z) * (world - position);
    }

    /// Where something is whose pose relative to this one is `local`.
    Pose operator*(const Pose& local) const {
        return {to_world(local.position), rotation * local.rotation};
    }
};

}  // namespace ft
