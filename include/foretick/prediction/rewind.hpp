#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "foretick/world/hit_shape.hpp"
#include "foretick/world/step.hpp"

namespace ft {

namespace detail {
class PoseHistory;
}

/// Where a trace touched a hitbox or a wall, in world space.
struct TraceHit {
    Actor actor;              ///< Empty for a wall.
    std::string_view hitbox;  ///< Its name, which lasts as long as the world.
    glm::dvec3 point{0};      ///< On the surface, or the trace's start if that is inside.
    glm::dvec3 normal{0};     ///< Out of the surface, with length 1.
    /// How far the trace had moved. For an overlap, how far `point` is from its centre.
    double distance = 0;
};

/// The host's own collision: the first wall that a sphere touches as it moves, with its `distance`
/// from `from`. A radius of zero is a ray. It must answer alike on the client and on the server.
using Walls = std::function<std::optional<TraceHit>(glm::dvec3 from, glm::dvec3 to, double radius)>;

/// A ray, a moving sphere or, without `to`, an overlap: a sphere that stays where it is.
struct Trace {
    glm::dvec3 from{0};
    std::optional<glm::dvec3> to{};
    double radius = 0;
    /// The trace passes through the hitboxes for which this is false.
    std::function<bool(const TraceHit&)> filter{};
    /// They stop a trace that moves. An overlap leaves out what they hide from its centre.
    Walls walls{};
    bool hits_shooter = false;
};

/// A hitbox as it was at some moment, in world space.
struct PosedHitbox {
    std::string_view name;
    HitShape shape;
};

/// The world as a shooter saw it: the actors that its client predicts as they are now, and the
/// others as they were drawn at `Step::view_tick`. The answers are the same on that client, in its
/// resimulations and on the server. No actor is moved. Make one where you need it: it holds for
/// this tick, or this command, only.
class Rewind {
public:
    /// `shooter` is a controlled actor, or any other in the same prediction group. One that no
    /// remote client predicts sees the present.
    Rewind(Step& step, Actor shooter);

    /// The moment that others are seen at, in ticks, within `ServerOptions::max_rewind`.
    [[nodiscard]] double tick() const { return moment_; }

    /// The nearest hitbox or wall. A trace that is not finite, or has a negative radius, is
    /// reported and hits nothing.
    [[nodiscard]] std::optional<TraceHit> trace(const Trace& trace) const;
    /// The nearest hitbox of each actor, nearest first, and then the wall that stopped the trace.
    [[nodiscard]] std::vector<TraceHit> trace_all(const Trace& trace) const;

    /// In world space. Nothing for an actor that has no location, has ended, or had not begun.
    /// Shoot from the shooter's pose here, which follows what it stands on as it saw that.
    [[nodiscard]] std::optional<Pose> pose(Actor actor) const;
    /// Those that were switched on, in the order of their description.
    [[nodiscard]] std::vector<PosedHitbox> hitboxes(Actor actor) const;
    /// The actors that existed then and have hitboxes, or whose class is `rewound`.
    [[nodiscard]] std::vector<Actor> actors() const;

private:
    detail::PoseHistory* history_;
    Actor shooter_;
    double moment_;
};

}  // namespace ft
