#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <glm/ext/quaternion_trigonometric.hpp>

#include "movement/course.hpp"

namespace course {
namespace {

class Walking : public Course {
protected:
    /// How far it goes in a second, once it is up to speed.
    Metres pace(const Keys& keys) {
        play(keys, 20);
        const Metres before = position();
        play(keys, 60);
        return position() - before;
    }

    [[nodiscard]] bool never_left_the_floor() const {
        return std::ranges::all_of(moves, [](const ft::Moved& moved) { return !!moved.floor; });
    }

    double height_of_jump(Keys keys = {}) {
        keys.jump = true;
        play(keys);
        keys.jump = false;
        double top = position().z;
        for (int tick = 0; tick < 60; ++tick) {
            play(keys);
            top = std::max(top, position().z);
        }
        return top;
    }
};
INSTANTIATE_TEST_SUITE_P(In, Walking, testing::ValuesIn(settings()));

TEST_P(Walking, WalksSprintsAndCrouchesAtItsSpeeds) {
    start({ground()});
    EXPECT_TRUE(near(position(), {0, 0, skin}));
    EXPECT_TRUE(near(pace({.east = 1}), {6, 0, 0}));
    EXPECT_TRUE(near(pace({.north = 1, .sprint = true}), {0, 9, 0}));
    EXPECT_TRUE(near(pace({.east = -1, .sprint = true, .crouch = true}), {-3, 0, 0}));
    EXPECT_TRUE(near(pace({.east = 1, .north = 1}), Metres{1, 1, 0} * (6 / std::numbers::sqrt2)));
    EXPECT_TRUE(near(pace({}), {0, 0, 0}));
    EXPECT_TRUE(never_left_the_floor());
}

TEST_P(Walking, StandsOnAnEndlessFloorWithoutAnyCollision) {
    start({}, {0, 0, 2});
    EXPECT_TRUE(near(position(), {0, 0, skin}));
    EXPECT_TRUE(near(pace({.east = 1}), {6, 0, 0}));
}

TEST_P(Walking, SpeedsChangeOnAnyTickByAnyAmount) {
    start({ground()});
    action = [](ft::Actor self, ft::Step&) { self.edit<ft::Mover>().speeds.scale *= 1.04; };
    play({.act = true});
    EXPECT_TRUE(near(pace({.east = 1}), {6.24, 0, 0}));

    hero.edit<ft::Mover>().speeds.walk = 2;
    catch_up();
    EXPECT_EQ(client->stats().corrections, 1U);
    EXPECT_TRUE(near(pace({.east = 1}), {2.08, 0, 0}));
}

TEST_P(Walking, JumpsInAnExactArcAndOnlyFromTheGround) {
    start({ground()});
    play({.jump = true}, 21);
    EXPECT_TRUE(near(position(), {0, 0, skin + 7.0 * 7 / (2 * 20)}));
    EXPECT_EQ(mover().mode, ft::MoveMode::falling);
    play({}, 30);
    EXPECT_TRUE(near(position(), {0, 0, skin}));
    EXPECT_EQ(mover().mode, ft::MoveMode::walking);
    EXPECT_EQ(std::ranges::count(moves, true, &ft::Moved::jumped), 1);
    ASSERT_EQ(std::ranges::count_if(moves, [](const auto& each) { return !!each.landed; }), 1);
    EXPECT_NEAR(moves[42].landed.value() / GetParam().metre, 7 + 10 * tick_seconds, 1e-6);
}

TEST_P(Walking, FallsOffAnEdgeNoFasterThanItsLimit) {
    start({ground(), box({-1, -1, 0}, {1, 1, 30})}, {0, 0, 30}, {.speeds = {.fall = 10}});
    play({.east = 1}, 90);
    EXPECT_EQ(mover().mode, ft::MoveMode::falling);
    EXPECT_TRUE(near(velocity(), {6, 0, -10}));
    play({}, 180);
    EXPECT_NEAR(position().z, skin, 1e-6);
}

TEST_P(Walking, ACeilingEndsAJump) {
    start({ground(), box({-5, -5, 2.3}, {5, 5, 3})});
    const double top = height_of_jump();
    EXPECT_LE(top, 0.5);
    EXPECT_GT(top, 0.49);
}

TEST_P(Walking, SlidesAlongAWallAndStopsInACorner) {
    start({ground(), box({2, -20, 0}, {3, 20, 3}), box({-20, 10, 0}, {20, 11, 3})});
    play({.east = 1, .north = 1}, 90);
    EXPECT_NEAR(position().x, 1.6 - skin, 1e-6);
    EXPECT_TRUE(near(velocity(), {0, 6 / std::numbers::sqrt2, 0}, 1e-3));
    EXPECT_TRUE(near(moves.back().wall.value(), direction({-1, 0, 0})));
    play({.east = 1, .north = 1}, 90);
    EXPECT_TRUE(near(position(), {1.6 - skin, 9.6 - skin, skin}));
    EXPECT_TRUE(near(velocity(), {0, 0, 0}));
}

TEST_P(Walking, SlidesAlongATurnedWall) {
    const glm::dquat turn = angleAxis(std::numbers::pi / 6, direction({0, 0, 1}));
    start({ground(), box({2, -30, 0}, {3, 30, 3}).turned(turn)});
    play({.east = 1}, 60);
    EXPECT_TRUE(near(pace({.east = 1}), Metres{1, -std::numbers::sqrt3, 0} * 1.5, 1e-3));
}

TEST_P(Walking, DoesNotCatchOnSeams) {
    std::vector<ft::Solid> tiles;
    for (int x = -2; x < 20; ++x) {
        tiles.push_back(box({x, -2, -1}, {x + 1, 2, 0}));
        tiles.push_back(box({x, 0.4, 0}, {x + 1, 2, 3}));
    }
    start(tiles);
    play({.east = 1, .north = 1}, 40);
    EXPECT_TRUE(near(pace({.east = 1, .north = 1}), {6 / std::numbers::sqrt2, 0, 0}, 1e-3));
    EXPECT_TRUE(never_left_the_floor());
}

TEST_P(Walking, CrouchesUnderACeilingAndCannotStandUpThere) {
    start({ground(), box({2, -5, 1.3}, {5, 5, 3})});
    play({.east = 1}, 60);
    EXPECT_NEAR(position().x, 1.6 - skin, 1e-6);
    play({.east = 1, .crouch = true}, 30);
    EXPECT_GT(position().x, 3);
    play({.east = 1}, 20);
    EXPECT_TRUE(mover().crouching);
    EXPECT_TRUE(near(velocity(), {3, 0, 0}));
    play({.east = 1}, 40);
    EXPECT_FALSE(mover().crouching);
    EXPECT_TRUE(near(velocity(), {6, 0, 0}));
}

TEST_P(Walking, WalksUpAndDownASlopeWithoutLeavingIt) {
    start({ground(), ramp({1, -5, 0}, {11, 5, 10}), box({11, -5, 0}, {30, 5, 10})});
    EXPECT_TRUE(near(pace({.east = 1}), {6, 0, 6}));
    play({}, 10);
    EXPECT_TRUE(near(pace({}), {0, 0, 0}));
    play({.east = 1}, 60);
    EXPECT_NEAR(position().z, 10 + skin, 1e-6);
    play({.east = -1, .sprint = true}, 150);
    EXPECT_NEAR(position().z, skin, 1e-6);
    EXPECT_TRUE(never_left_the_floor());
}

TEST_P(Walking, CannotWalkOrJumpUpASteepSlope) {
    start({ground(), ramp({1, -5, 0}, {6, 5, 5.5})}, {0, 0, 0},
          {.speeds = {.air_acceleration = 90}});
    play({.east = 1}, 60);
    EXPECT_NEAR(position().z, skin, 1e-6);
    EXPECT_TRUE(never_left_the_floor());
    for (int jump = 0; jump < 3; ++jump) EXPECT_LT(height_of_jump({.east = 1}), 1.23);
}

TEST_P(Walking, SlidesDownASteepSlope) {
    start({ground(), ramp({1, -5, 0}, {6, 5, 10})}, {4, 0, 7});
    play({}, 60);
    EXPECT_NEAR(position().z, skin, 1e-6);
    EXPECT_LT(position().x, 0.6);
}

TEST_P(Walking, JumpsOutOfAGrooveBetweenSteepSlopes) {
    start({ramp({0, -5, 0}, {3, 5, 6}), ramp({0, -5, 0}, {-3, 5, 6})}, {0.3, 0, 3});
    EXPECT_EQ(mover().mode, ft::MoveMode::walking);
    EXPECT_TRUE(near(position(), {0, 0, 0.8}, 0.005));
    EXPECT_NEAR(height_of_jump(), 0.8 + 1.225, 0.005);
}

TEST_P(Walking, ClimbsAndDescendsStairsAtFullSpeed) {
    std::vector<ft::Solid> stairs{ground()};
    for (int i = 0; i < 10; ++i)
        stairs.push_back(box({2 + i * 0.3, -5, 0}, {20, 5, (i + 1) * 0.4}));
    start(stairs);
    EXPECT_TRUE(near(pace({.east = 1}), {6, 0, 3.6}, 0.41));
    EXPECT_TRUE(near(position(), {7.75, 0, 4 + skin}));
    play({.east = -1}, 100);
    EXPECT_NEAR(position().z, skin, 1e-6);
    EXPECT_TRUE(never_left_the_floor());
}

TEST_P(Walking, IsStoppedByAHighStepOrOneWithNoHeadroom) {
    start({ground(), box({2, -5, 0}, {5, 5, 0.42}), box({-5, -5, 0}, {-2, 5, 0.3}),
           box({-5, -5, 2}, {-1, 5, 3})});
    play({.east = 1}, 60);
    EXPECT_TRUE(near(position(), {1.6 - skin, 0, skin}));
    play({.east = -1}, 60);
    EXPECT_TRUE(near(position(), {-1.6 + skin, 0, skin}));
}

TEST_P(Walking, IsPushedOutOfASolidThatItStartsIn) {
    start({ground(), box({0.1, -5, 0}, {5, 5, 3})}, {0, 0, -0.1});
    EXPECT_TRUE(near(position(), {-0.3 - skin, 0, skin}));
}

TEST_P(Walking, TopDownHasWallsButNoGravityOrJumps) {
    start({box({2, -20, -5}, {3, 20, 5})}, {0, 0, 0},
          {.shape = {.space = ft::MoveSpace::top_down}});
    play({.east = 1, .north = 1, .jump = true}, 90);
    EXPECT_NEAR(position().x, 1.6 - skin, 1e-6);
    EXPECT_EQ(position().z, 0);
    EXPECT_TRUE(near(velocity(), {0, 6 / std::numbers::sqrt2, 0}, 1e-3));
}

TEST_P(Walking, SideOnJumpsButKeepsItsDepth) {
    const glm::dquat turn = angleAxis(0.5, direction({0, 0, 1}));
    start({ground(), box({9, -5, 0}, {10, 5, 3}).turned(turn)}, {0, 0, 0},
          {.shape = {.space = ft::MoveSpace::side_on}});
    EXPECT_TRUE(near(pace({.east = 1, .north = 1}), {6, 0, 0}));
    EXPECT_NEAR(height_of_jump({.east = 1}), skin + 1.225, 1e-6);
    EXPECT_TRUE(near(position(), {9.5 - (0.9 + skin) / std::cos(0.5), 0, skin}));
}

TEST_P(Walking, AUsersModeClimbsAWall) {
    start({ground(), box({1, -5, 0}, {9, 5, 3})});
    action = [](ft::Actor self, ft::Step&) {
        const bool at_wall = ft::probe(self, offset({0.1, 0, 0})).has_value();
        ft::Mover& climber = self.edit<ft::Mover>();
        if (at_wall) climber.velocity = offset({0, 0, 2});
        if (at_wall || climber.mode == ft::user_mode(0))
            climber.mode = at_wall ? ft::user_mode(0) : ft::MoveMode::falling;
    };
    play({.east = 1}, 30);
    play({.east = 1, .act = true}, 60);
    EXPECT_EQ(mover().mode, ft::user_mode(0));
    EXPECT_TRUE(near(position(), {0.6 - skin, 0, 2 + skin}));
    play({.east = 1, .act = true}, 60);
    EXPECT_EQ(mover().mode, ft::MoveMode::walking);
    EXPECT_NEAR(position().z, 3 + skin, 1e-6);
}

TEST_P(Walking, IgnoresNumbersThatAreNotFinite) {
    start({ground()});
    action = [](ft::Actor self, ft::Step& step) {
        const glm::dvec3 nonsense{std::numeric_limits<double>::quiet_NaN()};
        self.edit<ft::Mover>().velocity = nonsense;
        self.edit<ft::Mover>().add_force({nonsense, step.tick() + 10});
        ft::teleport(self, nonsense);
        ft::move(self, {.move = nonsense, .facing = nonsense.x}, step);
    };
    play({.act = true}, 3);
    EXPECT_TRUE(near(position(), {0, 0, skin}));
    EXPECT_EQ(mover().facing, 0);
}

TEST_P(Walking, OthersGetOnlyWhatTheyDraw) {
    start({ground()}, {0, 0, 0}, {.facing = 1, .speeds = {.crouch = 4}});
    ft::Client& other = join(bed.world().spawn("Hero", ft::Mover{.position = place({9, 9, 0})}));
    play({.north = 1, .crouch = true}, 60);
    const ft::Actor seen = other.world().find(hero.id());
    EXPECT_TRUE(seen.get<ft::Mover>().crouching);
    EXPECT_NEAR(seen.get<ft::Mover>().facing, 1, std::numbers::pi / 1024);
    EXPECT_EQ(seen.get<ft::Mover>().speeds.crouch, 3);
    EXPECT_EQ(seen.get<ft::Mover>().velocity, glm::dvec3{0});
    play({}, 60);
    EXPECT_TRUE(near(where(seen), position(), 0.006));
    EXPECT_TRUE(bed.converged());
}

}  // namespace
}  // namespace course
