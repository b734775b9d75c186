#include "movement/surroundings.hpp"

#include <algorithm>
#include <numbers>

#include <glm/ext/quaternion_common.hpp>

namespace ft::detail::movement {
namespace {

constexpr double skin_metres = 0.001;
constexpr double least_size_metres = 0.01;
constexpr double most_slope_degrees = 85;

/// What a world without collision has.
class EndlessFloor final : public Collision {
public:
    [[nodiscard]] std::optional<Contact> sweep(const Body& body, Vector motion) const override {
        const Vector up = up_of(body);
        const double gap = std::max(0.0, dot(body.feet, up));
        if (!leads_into(motion, up) || -dot(motion, up) <= gap) return std::nullopt;
        return Contact{gap / -dot(motion, up), up, {}};
    }

    [[nodiscard]] std::optional<Overlap> overlap(const Body& body) const override {
        const Vector up = up_of(body);
        if (dot(body.feet, up) >= 0) return std::nullopt;
        return Overlap{-dot(body.feet, up), up};
    }

private:
    static Vector up_of(const Body& body) { return unit(body.actor.world().options().up); }
};

const Collision& collision_of(const World& world) {
    static const EndlessFloor floor;
    const Collision* given = world.context<Collision>();
    return given != nullptr ? *given : floor;
}

Vector locked_axis(MoveSpace space, Axis up) {
    if (space == MoveSpace::top_down) return unit(up);
    if (space == MoveSpace::side_on) return unit(up == Axis::z ? Axis::y : Axis::z);
    return Vector{0};
}

double sine_of_slope(double degrees) {
    const double bounded = std::min(most_slope_degrees, std::max(0.0, degrees));
    return std::sin(bounded * std::numbers::pi / 180) + tiny;
}

}  // namespace

std::optional<Pose> frame_of(const World& world, const Mover& mover) {
    if (!mover.base) return Pose{};
    const Actor base = world.find(mover.base);
    return base ? base.pose() : std::nullopt;
}

Surroundings::Surroundings(Actor actor, const Mover& mover, const Pose& frame)
    : actor_(actor),
      collision_(&collision_of(actor.world())),
      frame_(frame),
      up_(unit(actor.world().options().up)),
      locked_(locked_axis(mover.shape.space, actor.world().options().up)),
      metre_(actor.world().options().units_per_metre),
      skin_(skin_metres * metre_),
      radius_(std::max(least_size_metres, mover.shape.radius) * metre_),
      standing_height_(std::max(least_size_metres, mover.shape.height) * metre_),
      crouched_height_(std::min(standing_height_,
                                std::max(least_size_metres, mover.shape.crouched_height) * metre_)),
      height_(mover.crouching ? crouched_height_ : standing_height_),
      step_height_(std::max(0.0, mover.shape.step_height) * metre_),
      steepest_(sine_of_slope(mover.shape.max_slope)) {}

Collision::Body Surroundings::body_at(Vector feet, double margin) const {
    // Seen from above, nothing lifts the feet off a floor at their own height.
    const double lift = top_down() ? skin_ : 0;
    return {frame_.to_world(feet + up_ * (lift - margin)), frame_.rotation * up_, radius_ + margin,
            height_ + 2 * margin, actor_};
}

std::optional<Collision::Contact> Surroundings::sweep(Vector feet, Vector motion) const {
    std::optional<Collision::Contact> contact =
        collision_->sweep(body_at(feet, 0), frame_.rotation * motion);
    if (!contact) return std::nullopt;
    const Vector normal = conjugate(frame_.rotation) * contact->normal;
    const double approach = -dot(motion, normal);
    contact->share = approach > 0 ? std::clamp(contact->share - skin_ / approach, 0.0, 1.0) : 0;
    contact->normal = direction_of(in_space(normal));
    return contact;
}

std::optional<Collision::Overlap> Surroundings::overlap(Vector feet, double margin) const {
    std::optional<Collision::Overlap> overlap = collision_->overlap(body_at(feet, margin));
    if (overlap) overlap->normal = conjugate(frame_.rotation) * overlap->normal;
    return overlap;
}

}  // namespace ft::detail::movement
