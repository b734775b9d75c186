#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "foretick/movement/collision.hpp"
#include "foretick/world/pose.hpp"
#include "foretick/world/step.hpp"

// A character that walks, jumps and rides. Its settings are in metres, whatever the game's unit.
// Positions, velocities and forces are in the game's units, and like all directions here they are
// relative to the mover's base while it has one.

namespace ft {

class Game;

/// `move` changes between the first two. See also `sit` and `user_mode`.
enum class MoveMode : std::uint8_t { walking, falling, seated };

inline constexpr std::uint8_t max_user_modes = 13;

/// A mode of your own, numbered from 0. In it, `move` follows the velocity that you set and the
/// forces, and slides along what it meets. It applies no gravity, and keeps the mode and the base.
[[nodiscard]] constexpr MoveMode user_mode(std::uint8_t number) {
    return static_cast<MoveMode>(static_cast<std::uint8_t>(MoveMode::seated) + 1 + number);
}

/// The axes along which a mover may go.
enum class MoveSpace : std::uint8_t {
    full,      ///< Three dimensions.
    top_down,  ///< Never moves along the up axis: no floor, no gravity and no jumps.
    side_on,   ///< Never moves along z or, if z is up, along y.
};

/// In metres and seconds. Any system may change them on any tick. Less than zero counts as zero.
struct MoveSpeeds {
    double walk = 6;
    double sprint = 9;
    double crouch = 3;
    double scale = 1;  ///< Multiplies those three: for a haste or a slow.
    double jump = 7;   ///< Upward. The jump's height is jump² / (2 gravity).
    double fall = 55;  ///< The fastest that gravity makes it fall.
    double acceleration = 60;
    double braking = 60;  ///< On the ground, while the intent is to stand.
    double air_acceleration = 15;
    double gravity = 20;
};

/// In metres.
struct MoveShape {
    double radius = 0.4;
    double height = 1.8;
    double crouched_height = 1.1;
    double step_height = 0.4;  ///< The highest ledge that it walks up, or down without falling.
    double max_slope = 45;     ///< In degrees, up to 85. It slides down what is steeper.
    MoveSpace space = MoveSpace::full;
};

/// A velocity that lasts for a time, and leaves no momentum behind.
struct Force {
    enum class Kind : std::uint8_t {
        add,      ///< On top of the mover's own motion: a knockback, a wind.
        steer,    ///< In place of walking and jumping, while gravity goes on: a charge, a root.
        replace,  ///< In place of gravity too: a dash. Of these two kinds, the newest force counts.
    };

    glm::dvec3 velocity{0};
    Tick end{};  ///< The first tick on which it no longer acts.
    Kind kind = Kind::add;
    bool fades = false;     ///< Weakens evenly, to nothing at its end.
    std::uint32_t tag = 0;  ///< Your name for it, if not zero. From 2^31 up, the library's own.
};

inline constexpr std::size_t max_forces = 4;

/// All of a character's state. `describe_mover` says who is sent what.
struct Mover {
    glm::dvec3 position{0};  ///< Of its feet. `Actor::location` gives it in world space.
    glm::dvec3 velocity{0};  ///< Its own, without forces. Add an upward one to launch it.
    double facing = 0;       ///< In radians about the up axis.
    ActorId base{};
    MoveMode mode = MoveMode::walking;
    bool crouching = false;
    MoveSpeeds speeds{};
    MoveShape shape{};
    std::array<Force, max_forces> forces{};  ///< Oldest first.

    /// The library's own: where this machine last saw the base, and when.
    Pose base_pose{};
    Tick base_seen{};

    /// Takes the place of a force with the same tag or, if all are in use, of the first to end.
    void add_force(const Force& force);
    void remove_force(std::uint32_t tag);
};

/// How movers are sent to those who do not predict them.
struct MoverOptions {
    double extent = 32'000;   ///< How far from the origin other viewers can see it, in metres.
    double precision = 0.01;  ///< Of the position that they get, in metres.
    unsigned facing_bits = 10;
    bool share_velocity = false;  ///< Sends them the velocity too, for animation.
};

/// Describes the component `Mover`, as its class's location, rotation and base. The player who
/// predicts it gets all of it exactly; others get position, facing, base, mode and crouching.
void describe_mover(Game& game, const MoverOptions& options = {});

/// What a character tries to do on one tick.
struct Intent {
    glm::dvec3 move{0};  ///< Its part along the ground counts, up to a length of 1.
    std::optional<double> facing{};
    bool jump = false;
    bool sprint = false;
    bool crouch = false;
};

/// What happened on one tick.
struct Moved {
    bool jumped = false;
    std::optional<double> landed;     ///< The speed at which it came down.
    std::optional<glm::dvec3> floor;  ///< The normal of the walkable surface that it ended on.
    std::optional<glm::dvec3> wall;   ///< The normal of the last other surface that was in its way.
    bool crushed = false;             ///< It is inside a solid, with no room to get out.
};

// For an empty handle, or an actor without a `Mover`, each of these does nothing and fails.

/// Moves an actor by one tick. Call it once a tick, from `on_input`.
Moved move(Actor actor, const Intent& intent, Step& step);

/// What the mover would meet if it went that way, such as a wall to climb.
[[nodiscard]] std::optional<Collision::Contact> probe(Actor actor, glm::dvec3 motion);

/// A direction or a facing in world space, as one relative to the mover's base.
[[nodiscard]] glm::dvec3 to_base(Actor actor, glm::dvec3 direction);
[[nodiscard]] double to_base(Actor actor, double facing);

/// Makes the mover relative to `base`, or to the world if that is empty, and leaves it where it is.
/// It fails, and changes nothing, if the base has no pose or rides on this mover.
bool set_base(Actor actor, Actor base);

/// Holds the mover at a place relative to `vehicle`, without collision. It fails as `set_base`
/// does.
bool sit(Actor actor, Actor vehicle, glm::dvec3 seat);
/// Leaves the seat for a place relative to the vehicle. It fails if there is no room there.
bool stand_up(Actor actor, glm::dvec3 exit);

/// Puts the mover at rest at a place in the world, as a cut for every viewer.
void teleport(Actor actor, glm::dvec3 position);

}  // namespace ft
