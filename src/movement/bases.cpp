#include "movement/bases.hpp"

#include <numbers>
#include <utility>

#include <glm/ext/quaternion_common.hpp>

namespace ft {

using namespace detail::movement;

namespace {

constexpr double base_reach_metres = 10;
/// A base that seems to be faster than this has teleported.
constexpr double fastest_base_metres = 200;

/// The part of a rotation that is about the up axis.
double heading_of(const glm::dquat& rotation, Axis up) {
    return 2 * std::atan2(Vector{rotation.x, rotation.y, rotation.z}[index_of(up)], rotation.w);
}

double wrapped(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

void change_frame(Mover& mover, const Pose& from, const Pose& to, const GameOptions& game) {
    const auto turn = [&](Vector vector) {
        return conjugate(to.rotation) * (from.rotation * vector);
    };
    mover.position = to.to_local(from.to_world(mover.position));
    mover.velocity = turn(mover.velocity);
    // On a tilted base the same velocity would be a jump.
    if (mover.mode == MoveMode::walking) mover.velocity = across(mover.velocity, unit(game.up));
    for (Force& force : mover.forces) force.velocity = turn(force.velocity);
    mover.facing = wrapped(mover.facing + heading_of(from.rotation, game.up) -
                           heading_of(to.rotation, game.up));
    mover.base_pose = to;
}

/// The base's pose as it is, or else as it was last seen.
Pose known_frame(Actor actor) {
    const Mover& mover = actor.get<Mover>();
    return frame_of(actor.world(), mover).value_or(mover.base_pose);
}

}  // namespace

bool set_base(Actor actor, Actor base) {
    const std::optional<Pose> frame = base ? base.pose() : Pose{};
    if (!frame || !actor.has<Mover>()) return false;
    const Pose old_frame = known_frame(actor);
    Mover& mover = actor.edit<Mover>();
    const ActorId old_base = std::exchange(mover.base, base ? base.id() : ActorId{});
    if (mover.base == old_base) return true;
    // A chain of bases that is a ring, or too long, has no pose.
    if (!actor.pose()) {
        mover.base = old_base;
        return false;
    }
    change_frame(mover, old_frame, *frame, actor.world().options());
    mover.base_seen = actor.world().tick();
    if (mover.mode == MoveMode::seated) mover.mode = MoveMode::falling;
    return true;
}

bool sit(Actor actor, Actor vehicle, glm::dvec3 seat) {
    if (!vehicle || !is_finite(seat) || !set_base(actor, vehicle)) return false;
    Mover& mover = actor.edit<Mover>();
    mover.position = seat;
    mover.velocity = Vector{0};
    mover.facing = 0;
    mover.mode = MoveMode::seated;
    actor.teleport();
    return true;
}

bool stand_up(Actor actor, glm::dvec3 exit) {
    if (!actor.has<Mover>() || actor.get<Mover>().mode != MoveMode::seated || !is_finite(exit))
        return false;
    const Surroundings around(actor, actor.get<Mover>(), known_frame(actor));
    if (around.overlap(exit, -around.skin())) return false;
    Mover& mover = actor.edit<Mover>();
    mover.position = exit;
    mover.mode = MoveMode::falling;
    if (around.top_down()) set_base(actor, {});
    actor.teleport();
    return true;
}

void teleport(Actor actor, glm::dvec3 position) {
    if (!actor.has<Mover>() || !is_finite(position)) return;
    set_base(actor, {});
    Mover& mover = actor.edit<Mover>();
    mover.position = position;
    mover.velocity = Vector{0};
    mover.forces = {};
    actor.teleport();
}

glm::dvec3 to_base(Actor actor, glm::dvec3 direction) {
    if (!actor.has<Mover>()) return direction;
    return conjugate(known_frame(actor).rotation) * direction;
}

double to_base(Actor actor, double facing) {
    if (!actor.has<Mover>()) return facing;
    return wrapped(facing - heading_of(known_frame(actor).rotation, actor.world().options().up));
}

std::optional<Collision::Contact> probe(Actor actor, glm::dvec3 motion) {
    if (!actor.has<Mover>()) return std::nullopt;
    const Mover& mover = actor.get<Mover>();
    return Surroundings(actor, mover, known_frame(actor)).sweep(mover.position, motion);
}

namespace detail::movement {

std::optional<Vector> follow_base(Actor actor, Mover& mover, const Step& step) {
    const std::optional<Pose> frame = frame_of(step.world(), mover);
    if (!frame && actor.role() != Role::authority) return std::nullopt;
    if (!frame) set_base(actor, {});
    const Pose before = std::exchange(mover.base_pose, frame.value_or(Pose{}));
    if (!mover.base || std::exchange(mover.base_seen, step.tick()) != step.tick() - 1)
        return Vector{0};
    const Vector carried = mover.position - frame->to_local(before.to_world(mover.position));
    const GameOptions& game = step.world().options();
    const Vector velocity = carried * static_cast<double>(game.tick_rate);
    return length(velocity) <= fastest_base_metres * game.units_per_metre ? velocity : Vector{0};
}

bool is_over_base(const Surroundings& around, const Mover& mover) {
    const std::optional<Collision::Contact> below =
        around.sweep(mover.position, -around.up() * (base_reach_metres * around.metre()));
    return below && below->actor.id() == mover.base;
}

}  // namespace detail::movement
}  // namespace ft
