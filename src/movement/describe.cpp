#include "foretick/movement/mover.hpp"
#include "foretick/session/game.hpp"

namespace ft {
namespace {

constexpr double fastest_shown_metres = 250;
constexpr double shown_speed_step_metres = 0.05;
/// Small, since an error that is let pass may decide later whether the mover clears an edge.
constexpr double tolerance_metres = 1e-5;

Struct<MoveSpeeds> speeds_format() {
    return Struct<MoveSpeeds>()
        .field("walk", &MoveSpeeds::walk)
        .field("sprint", &MoveSpeeds::sprint)
        .field("crouch", &MoveSpeeds::crouch)
        .field("scale", &MoveSpeeds::scale)
        .field("jump", &MoveSpeeds::jump)
        .field("fall", &MoveSpeeds::fall)
        .field("acceleration", &MoveSpeeds::acceleration)
        .field("braking", &MoveSpeeds::braking)
        .field("air_acceleration", &MoveSpeeds::air_acceleration)
        .field("gravity", &MoveSpeeds::gravity);
}

Struct<MoveShape> shape_format() {
    return Struct<MoveShape>()
        .field("radius", &MoveShape::radius)
        .field("height", &MoveShape::height)
        .field("crouched_height", &MoveShape::crouched_height)
        .field("step_height", &MoveShape::step_height)
        .field("max_slope", &MoveShape::max_slope)
        .field("space", &MoveShape::space, up_to(MoveSpace::side_on));
}

Struct<Force> force_format() {
    return Struct<Force>()
        .field("velocity", &Force::velocity)
        .field("end", &Force::end)
        .field("kind", &Force::kind, up_to(Force::Kind::replace))
        .field("fades", &Force::fades)
        .field("tag", &Force::tag);
}

}  // namespace

void describe_mover(Game& game, const MoverOptions& options) {
    const double metre = game.options().units_per_metre;
    const auto metres = [&](double most, double step) {
        return Fixed{.min = -most * metre, .max = most * metre, .step = step * metre};
    };
    const Tolerance tolerance{tolerance_metres * metre};
    game.component<Mover>("Mover")
        .location("position", &Mover::position, metres(options.extent, options.precision),
                  tolerance)
        .rotation("facing", &Mover::facing, Angle{.bits = options.facing_bits})
        .base("base", &Mover::base)
        .field("mode", &Mover::mode, up_to(user_mode(max_user_modes - 1)))
        .field("crouching", &Mover::crouching)
        .field("velocity", &Mover::velocity, metres(fastest_shown_metres, shown_speed_step_metres),
               options.share_velocity ? when::always : when::autonomous, tolerance)
        .field("speeds", &Mover::speeds, speeds_format(), when::autonomous, Tolerance{0})
        .field("shape", &Mover::shape, shape_format(), when::autonomous, Tolerance{0})
        .field("forces", &Mover::forces, force_format(), when::autonomous, tolerance);
}

}  // namespace ft
