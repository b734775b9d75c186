#pragma once

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <vector>

#include "foretick/prediction/rewind.hpp"
#include "foretick/session/test_bed.hpp"

/// What the tests of traces and of lag compensation share.
namespace shooting_range {

using namespace std::chrono_literals;
using glm::dvec3;

struct Body {
    dvec3 position{0};
    double yaw = 0;
    ft::ActorId base;
    bool crouched = false;
};

/// In units and radians a second.
struct Motion {
    dvec3 velocity{0};
    double spin = 0;
};

inline constexpr double target_radius = 0.4;

inline void move(ft::Actor actor, ft::Step& step) {
    const Motion& motion = actor.get<Motion>();
    if (motion.velocity == dvec3{0} && motion.spin == 0) return;
    actor.edit<Body>().position += motion.velocity * double{step.seconds()};
    actor.edit<Body>().yaw += motion.spin * double{step.seconds()};
}

inline std::optional<ft::HitShape> head(ft::Actor actor) {
    return ft::HitShape::sphere({0, 0, actor.get<Body>().crouched ? 1.0 : 1.75}, 0.25);
}

/// Dropped by crouching.
inline std::optional<ft::HitShape> shield(ft::Actor actor) {
    if (actor.get<Body>().crouched) return std::nullopt;
    return ft::HitShape::box({-1, 0, 1}, {0.125, 0.5, 0.25});
}

/// A `Target` is one sphere, and a `Soldier` has a head, legs and a shield towards -x. A `Platform`
/// and a `Raft` have no hitboxes, and only the first asks to be rewound.
inline ft::Game make_game() {
    ft::Game game({.name = "range"});
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{-1000, 1000, 0.001})
        .rotation("yaw", &Body::yaw, ft::Angle{})
        .base("base", &Body::base)
        .field("crouched", &Body::crouched);
    game.component<Motion>("Motion")
        .field("velocity", &Motion::velocity, ft::when::owner)
        .field("spin", &Motion::spin, ft::when::owner);
    game.actor<Body, Motion>("Target").on_tick(move).hitbox(
        "ball", ft::HitShape::sphere({0, 0, 0}, target_radius));
    game.actor<Body, Motion>("Soldier")
        .on_tick(move)
        .hitbox("head", head)
        .hitbox("legs", ft::HitShape::capsule({0, 0, 0.25}, {0, 0, 0.5}, 0.25))
        .hitbox("shield", shield);
    game.actor<Body, Motion>("Platform").on_tick(move).rewound();
    game.actor<Body, Motion>("Raft").on_tick(move);
    return game;
}

inline testing::AssertionResult near(dvec3 actual, dvec3 expected, double tolerance = 1e-9) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << actual.x << ", " << actual.y << ", " << actual.z << " is not " << expected.x << ", "
           << expected.y << ", " << expected.z;
}

}  // namespace shooting_range
