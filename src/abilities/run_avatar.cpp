#include "abilities/runner.hpp"

// Where a running ability's avatar is, and moving it.

namespace ft {

Rewind Run::seen() const {
    const Actor body = avatar();
    return {step(), body ? body : turn_.operation.actor};
}

glm::dvec3 Run::location() const {
    const std::optional<Pose> pose = seen().pose(avatar());
    return pose ? pose->position : avatar().location().value_or(glm::dvec3{0});
}

glm::dvec3 Run::forward() const {
    const bool x_is_up = step().world().options().up == Axis::x;
    const glm::dvec3 ahead = x_is_up ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0);
    const std::optional<Pose> pose = seen().pose(avatar());
    return (pose ? *pose : avatar().pose().value_or(Pose{})).rotation * ahead;
}

void Run::push(glm::dvec3 velocity, const Magnitude& time, Force::Kind kind) {
    const Actor body = avatar();
    const detail::abilities::Operation& operation = turn_.operation;
    if (turn_.live() == nullptr || !may_act(operation.runtime, operation.actor)) return;
    if (body.role() < Role::autonomous_proxy || !body.has<Mover>()) return;
    body.edit<Mover>().add_force({.velocity = to_base(body, velocity),
                                  .end = operation.now + operation.ticks(value(time)),
                                  .kind = kind,
                                  .tag = detail::abilities::force_tag(turn_.handle)});
}

}  // namespace ft
