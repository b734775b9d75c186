#include "prediction/hit_geometry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include <glm/gtc/quaternion.hpp>

#include "foretick/core/random.hpp"

namespace {

using ft::HitShape;
using ft::detail::first_touch;
using ft::detail::Probe;
using ft::detail::Touch;
using glm::dvec3;

constexpr double exact = 1e-9;

void expect_touch(const std::optional<Touch>& touch, dvec3 point, dvec3 normal, double distance) {
    ASSERT_TRUE(touch);
    EXPECT_LT(glm::distance(touch->point, point), exact);
    EXPECT_LT(glm::distance(touch->normal, normal), exact);
    EXPECT_NEAR(touch->distance, distance, exact);
}

TEST(HitGeometry, ARayStopsOnEachKindOfShape) {
    const Probe ray = Probe::between({0, 0, 0}, {20, 0, 0}, 0);
    expect_touch(first_touch(HitShape::sphere({10, 3, 0}, 5), ray), {6, 0, 0}, {-0.8, -0.6, 0}, 6);
    expect_touch(first_touch(HitShape::capsule({10, 0, 4}, {10, 0, -4}, 1), ray), {9, 0, 0},
                 {-1, 0, 0}, 9);
    expect_touch(first_touch(HitShape::capsule({15, 0, 0}, {8, 0, 0}, 1), ray), {7, 0, 0},
                 {-1, 0, 0}, 7);
    const glm::dquat quarter = glm::angleAxis(std::numbers::pi / 2, dvec3{0, 0, 1});
    expect_touch(first_touch(HitShape::box({10, 0, 0}, {1, 2, 3}, quarter), ray), {8, 0, 0},
                 {-1, 0, 0}, 8);
}

TEST(HitGeometry, ASphereRoundsTheEdgeOfABox) {
    const HitShape box = HitShape::box({0, 0, 0}, {1, 1, 1});
    expect_touch(first_touch(box, Probe::between({-10, 4, 0}, {10, 4, 0}, 5)), {-1, 1, 0},
                 {-0.8, 0.6, 0}, 5);
    EXPECT_FALSE(first_touch(box, Probe::between({-10, 1.8, 1.8}, {10, 1.8, 1.8}, 1)));
}

TEST(HitGeometry, AProbeThatStartsInsideTouchesAtOnce) {
    expect_touch(first_touch(HitShape::box({0, 0, 0}, {1, 1, 1}),
                             Probe::between({0, -0.9, 0}, {9, 0, 0}, 0)),
                 {0, -0.9, 0}, {0, -1, 0}, 0);
    expect_touch(
        first_touch(HitShape::sphere({2, 2, 2}, 1), Probe::between({2, 2, 2}, {2, 2, 2}, 0)),
        {2, 2, 2}, {1, 0, 0}, 0);
}

TEST(HitGeometry, AProbeTouchesNothingBehindItOrPastItsEnd) {
    const HitShape ball = HitShape::sphere({10, 0, 0}, 1);
    EXPECT_FALSE(first_touch(ball, Probe::between({0, 0, 0}, {8.999, 0, 0}, 0)));
    EXPECT_FALSE(first_touch(ball, Probe::between({11.001, 0, 0}, {20, 0, 0}, 0)));
}

TEST(HitGeometry, AMillimetreCountsFromTwentyKilometres) {
    const HitShape coin = HitShape::sphere({20'000, 0, 0}, 0.01);
    EXPECT_TRUE(first_touch(coin, Probe::between({0, 0.009, 0}, {30'000, 0.009, 0}, 0)));
    EXPECT_FALSE(first_touch(coin, Probe::between({0, 0.011, 0}, {30'000, 0.011, 0}, 0)));
}

TEST(HitGeometry, ACapsuleThatSwingsThroughTheHorizontalIsBlendedThroughIt) {
    const HitShape middle =
        ft::detail::between(HitShape::capsule({0, 0, 0}, {2, 0, 0.2}, 0.1),
                            HitShape::capsule({0, 0, 0}, {2, 0, -0.2}, 0.1), 0.5);
    expect_touch(first_touch(middle, Probe::between({5, 0, 0}, {0, 0, 0}, 0)), {2.1, 0, 0},
                 {1, 0, 0}, 2.9);
}

TEST(HitGeometry, AShapeNeedsAVolumeAndFiniteNumbers) {
    EXPECT_TRUE(HitShape::capsule({1, 1, 1}, {1, 1, 1}, 1).valid());
    EXPECT_FALSE(HitShape::sphere({0, 0, 0}, 0).valid());
    EXPECT_FALSE(HitShape::sphere({std::nan(""), 0, 0}, 1).valid());
    EXPECT_FALSE(HitShape::box({0, 0, 0}, {1, 0, 1}).valid());
    EXPECT_FALSE(HitShape::box({0, 0, 0}, {1, -1, 1}).valid());
    EXPECT_FALSE(HitShape::box({0, 0, 0}, {1, 1, 1}, {2, 0, 0, 0}).valid());
}

/// A shape, with its signed distance worked out from how it was described.
struct Model {
    HitShape shape;
    std::function<double(dvec3)> distance;
};

/// Half of the cases are on a grid, where probes run along faces and through edges.
struct Dice {
    ft::Random random;
    bool on_grid = random.chance(0.5);

    double number(double low, double high) {
        const double value = random.between(low, high);
        return on_grid ? std::ceil(value * 2) / 2 : value;
    }
    dvec3 vector(double low, double high) {
        return {number(low, high), number(low, high), number(low, high)};
    }
};

Model random_model(Dice& dice) {
    const dvec3 a = dice.vector(-1, 1);
    const dvec3 b = dice.vector(-1, 1);
    const double radius = dice.number(0.1, 1.5);
    const std::uint32_t kind = dice.random.below(3);
    if (kind == 0 || a == b)
        return {HitShape::sphere(a, radius), [=](dvec3 p) { return glm::distance(p, a) - radius; }};
    if (kind == 1) {
        return {HitShape::capsule(a, b, radius), [=](dvec3 p) {
                    const double along = glm::dot(p - a, b - a) / glm::dot(b - a, b - a);
                    return glm::distance(p, glm::mix(a, b, std::clamp(along, 0.0, 1.0))) - radius;
                }};
    }
    const dvec3 half = dice.vector(0.1, 1.5);
    const glm::dquat turn = dice.on_grid ? glm::dquat(1, 0, 0, 0) : glm::dquat(dice.vector(-3, 3));
    return {HitShape::box(a, half, turn), [=](dvec3 p) {
                const dvec3 beyond = glm::abs(glm::inverse(turn) * (p - a)) - half;
                return glm::length(glm::max(beyond, 0.0)) +
                       std::min(0.0, std::max({beyond.x, beyond.y, beyond.z}));
            }};
}

/// The least room between the shape and the probe, at many places up to `until`.
double least_room(const Model& model, const Probe& probe, double until) {
    constexpr int samples = 500;
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; i <= samples; ++i)
        least =
            std::min(least, model.distance(probe.from + probe.direction * (until * i / samples)));
    return least - probe.radius;
}

void expect_first_contact(const Model& model, const Probe& probe, const Touch& touch) {
    constexpr double nudge = 1e-4;
    const dvec3 centre = probe.from + probe.direction * touch.distance;
    EXPECT_LE(touch.distance, probe.length);
    EXPECT_GT(least_room(model, probe, touch.distance), -exact);
    EXPECT_NEAR(model.distance(touch.point), 0, exact);
    EXPECT_LT(glm::distance(touch.point + touch.normal * probe.radius, centre), exact);
    EXPECT_NEAR(model.distance(touch.point + touch.normal * nudge), nudge, exact);
}

TEST(HitGeometry, AgreesWithSamplingAlongTheProbe) {
    int misses = 0;
    int starts_inside = 0;
    int contacts = 0;
    for (std::uint64_t seed = 1; seed <= 6000 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Dice dice{ft::Random(seed)};
        const Model model = random_model(dice);
        const dvec3 from = dice.vector(-4, 4);
        const dvec3 to = dice.random.chance(0.15) ? from : dice.vector(-3, 3);
        const Probe probe =
            Probe::between(from, to, dice.random.chance(0.5) ? 0 : dice.number(0, 1));
        const std::optional<Touch> touch = first_touch(model.shape, probe);
        EXPECT_NEAR(ft::detail::nearest_point(model.shape, from).distance,
                    std::max(0.0, model.distance(from)), exact);
        if (!touch) {
            ++misses;
            EXPECT_GT(least_room(model, probe, probe.length), -exact);
            continue;
        }
        EXPECT_TRUE(probe.reaches({0, 0, 0}, ft::detail::reach_of(model.shape) + exact));
        if (touch->distance == 0) {
            ++starts_inside;
            EXPECT_LT(model.distance(from), probe.radius + exact);
        } else {
            ++contacts;
            expect_first_contact(model, probe, *touch);
        }
    }
    EXPECT_GT(std::min({misses, starts_inside, contacts}), 200);
}

}  // namespace
