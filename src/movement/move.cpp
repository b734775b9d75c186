#include <algorithm>

#include "foretick/movement/mover.hpp"
#include "movement/bases.hpp"
#include "movement/forces.hpp"
#include "movement/sliding.hpp"

namespace ft {

using namespace detail::movement;

namespace {

/// One tick of one mover.
class Move {
public:
    Move(Actor actor, Mover& mover, const Intent& intent, Push push, Vector carried)
        : actor_(actor),
          mover_(mover),
          intent_(intent),
          around_(actor, mover, mover.base_pose),
          seconds_(1.0 / actor.world().options().tick_rate),
          push_{around_.in_space(push.velocity), push.kind},
          carried_(carried) {}

    Moved run() {
        moved_.crushed = !push_out(around_, mover_.position);
        crouch_or_stand();
        mover_.velocity =
            is_finite(mover_.velocity) ? around_.in_space(mover_.velocity) : Vector{0};
        if (mover_.mode > MoveMode::seated) {
            run_user_mode();
        } else if (around_.top_down()) {
            run_top_down();
        } else {
            run_under_gravity();
        }
        return moved_;
    }

private:
    void crouch_or_stand() {
        if (intent_.crouch == mover_.crouching) return;
        around_.crouch(intent_.crouch);
        mover_.crouching = intent_.crouch || around_.overlap(mover_.position).has_value();
        around_.crouch(mover_.crouching);
    }

    void run_user_mode() {
        if (push_.kind != Force::Kind::add) mover_.velocity = Vector{0};
        arrive(glide(around_, mover_.position, (mover_.velocity + push_.velocity) * seconds_));
    }

    void run_top_down() {
        mover_.mode = MoveMode::walking;
        steer();
        arrive(glide(around_, mover_.position, (mover_.velocity + push_.velocity) * seconds_));
    }

    void run_under_gravity() {
        const bool was_falling = mover_.mode == MoveMode::falling;
        if (!was_falling) take_off();
        steer();
        const std::optional<Floor> floor =
            mover_.mode == MoveMode::falling ? fly() : walk_for(seconds_);
        mover_.mode = floor ? MoveMode::walking : MoveMode::falling;
        if (!floor || !was_falling) moved_.landed.reset();
        if (floor) {
            if (floor->actor.id() != mover_.base) set_base(actor_, floor->actor);
        } else if (mover_.base && !is_over_base(around_, mover_)) {
            mover_.velocity += carried_;
            set_base(actor_, {});
        }
    }

    /// Changes the level part of the velocity.
    void steer() {
        const Vector level = around_.level(mover_.velocity);
        const Vector wish = is_finite(intent_.move)
                                ? limited(around_.in_space(around_.level(intent_.move)), 1)
                                : Vector{0};
        if (push_.kind != Force::Kind::add) {
            mover_.velocity -= push_.kind == Force::Kind::steer ? level : mover_.velocity;
        } else if (mover_.mode == MoveMode::walking) {
            const double rate =
                wish == Vector{0} ? mover_.speeds.braking : mover_.speeds.acceleration;
            mover_.velocity += limited(wish * top_speed() - level, in_units(rate) * seconds_);
        } else if (wish != Vector{0}) {
            // Pushing the way that it already flies must not slow it down.
            const Vector way = direction_of(wish);
            const Vector target = way * std::max(length(wish) * top_speed(), dot(level, way));
            mover_.velocity +=
                limited(target - level, in_units(mover_.speeds.air_acceleration) * seconds_);
        }
    }

    void take_off() {
        moved_.jumped = intent_.jump && push_.kind == Force::Kind::add && mover_.speeds.jump > 0;
        if (moved_.jumped) mover_.velocity += around_.up() * in_units(mover_.speeds.jump);
        if (dot(mover_.velocity + push_.velocity, around_.up()) > around_.skin())
            mover_.mode = MoveMode::falling;
    }

    std::optional<Floor> walk_for(double seconds) {
        mover_.velocity = around_.level(mover_.velocity);
        const Vector motion = around_.level(mover_.velocity + push_.velocity) * seconds;
        return arrive(walk(around_, mover_.position, motion));
    }

    std::optional<Floor> fly() {
        const Vector before = mover_.velocity;
        if (push_.kind != Force::Kind::replace) {
            const double to_limit = dot(before, around_.up()) + in_units(mover_.speeds.fall);
            const double gain = in_units(mover_.speeds.gravity) * seconds_;
            mover_.velocity -= around_.up() * std::clamp(to_limit, 0.0, gain);
        }
        // The mean velocity gives the same arc at every tick rate.
        const Vector mean = (before + mover_.velocity) / 2.0 + push_.velocity;
        moved_.landed = std::max(0.0, -dot(mean, around_.up()));
        const Travel travel = fall(around_, mover_.position, mean * seconds_);
        return arrive(travel) ? walk_for(seconds_ * travel.share_left) : std::nullopt;
    }

    std::optional<Floor> arrive(const Travel& travel) {
        if (is_finite(travel.feet)) mover_.position = travel.feet;
        mover_.velocity = travel.obstacles.allow(mover_.velocity);
        moved_.floor = travel.floor ? std::optional(travel.floor->normal) : std::nullopt;
        if (travel.wall) moved_.wall = travel.wall;
        return travel.floor;
    }

    [[nodiscard]] double top_speed() const {
        const MoveSpeeds& speeds = mover_.speeds;
        const double upright = intent_.sprint ? speeds.sprint : speeds.walk;
        return in_units(mover_.crouching ? speeds.crouch : upright) * std::max(0.0, speeds.scale);
    }

    [[nodiscard]] double in_units(double metres) const {
        return std::max(0.0, metres) * around_.metre();
    }

    Actor actor_;
    Mover& mover_;
    const Intent& intent_;
    Surroundings around_;
    double seconds_;
    Push push_;
    Vector carried_;
    Moved moved_;
};

}  // namespace

Moved move(Actor actor, const Intent& intent, Step& step) {
    if (!actor.has<Mover>()) return {};
    Mover& mover = actor.edit<Mover>();
    const Push push = spend_forces(mover, step.tick());
    const std::optional<Vector> carried = follow_base(actor, mover, step);
    if (intent.facing && std::isfinite(*intent.facing)) mover.facing = *intent.facing;
    if (!carried || mover.mode == MoveMode::seated) return {};
    return Move(actor, mover, intent, push, *carried).run();
}

}  // namespace ft
