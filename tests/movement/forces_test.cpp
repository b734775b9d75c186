#include "movement/course.hpp"

namespace course {
namespace {

using Kind = ft::Force::Kind;

class Forces : public Course {
protected:
    /// Predicted, on the first of the ticks for which it lasts.
    void apply(Metres speed, int ticks, ft::Force force = {}, Keys keys = {}) {
        // The server runs it later, so the one before must have run there first.
        if (action) play({}, 20);
        action = [=](ft::Actor self, ft::Step& step) mutable {
            force.velocity = offset(speed);
            force.end = step.tick() + ticks;
            self.edit<ft::Mover>().add_force(force);
        };
        keys.act = true;
        play(keys);
    }
};
INSTANTIATE_TEST_SUITE_P(In, Forces, testing::ValuesIn(settings()));

TEST_P(Forces, ADashCoversExactlyItsDistanceWhateverIsHeld) {
    start({ground()});
    apply({20, 0, 0}, 12, {.kind = Kind::replace}, {.north = 1});
    play({.north = 1, .jump = true}, 11);
    EXPECT_TRUE(near(position(), {4, 0, skin}));
    play({}, 30);
    EXPECT_TRUE(near(position(), {4, 0, skin}));
}

TEST_P(Forces, ADashCrossesAGapButAChargeFallsIn) {
    start({box({-100, -9, -9}, {100, 9, -5}), box({-1, -1, -5}, {1, 1, 0}),
           box({5, -1, -5}, {7, 1, 0})});
    apply({12, 0, 0}, 30, {.kind = Kind::replace});
    play({}, 40);
    EXPECT_TRUE(near(position(), {6, 0, skin}));
    apply({-12, 0, 0}, 30, {.kind = Kind::steer});
    play({}, 90);
    EXPECT_TRUE(near(position(), {1.4 + skin, 0, -5 + skin}));
}

TEST_P(Forces, NoSpeedPassesAThinWall) {
    start({ground(), box({5, -5, 0}, {5.01, 5, 3})});
    apply({5000, 0, 0}, 3);
    play({}, 5);
    EXPECT_TRUE(near(position(), {4.6 - skin, 0, skin}));
}

TEST_P(Forces, AKnockbackFadesOnTopOfWalking) {
    start({ground()});
    play({.north = 1}, 30);
    const Metres before = position();
    apply({-12, 0, 0}, 19, {.fades = true}, {.north = 1});
    play({.north = 1}, 59);
    EXPECT_TRUE(near(position() - before, {-2, 6, 0}));
}

TEST_P(Forces, AnUpwardForceOrVelocityLeavesTheGround) {
    start({ground()});
    apply({0, 0, 6}, 30, {.kind = Kind::replace});
    play({}, 29);
    EXPECT_TRUE(near(position(), {0, 0, 3 + skin}));
    play({}, 60);
    action = [](ft::Actor self, ft::Step&) {
        self.edit<ft::Mover>().velocity = offset({8, 0, 10});
    };
    play({.act = true});
    play({.east = 1}, 29);
    EXPECT_TRUE(near(position(), {4, 0, 2.5 + skin}));
}

TEST_P(Forces, ARootHoldsUntilItIsRemoved) {
    start({ground()});
    apply({0, 0, 0}, 6000, {.kind = Kind::steer, .tag = 7});
    play({.east = 1, .jump = true}, 30);
    EXPECT_TRUE(near(position(), {0, 0, skin}));
    action = [](ft::Actor self, ft::Step&) { self.edit<ft::Mover>().remove_force(7); };
    play({.east = 1, .act = true}, 10);
    EXPECT_TRUE(near(velocity(), {6, 0, 0}));
}

TEST_P(Forces, TheServersKnockbackCostsOneCorrection) {
    start({ground()});
    hero.edit<ft::Mover>().add_force({offset({6, 0, 0}), bed.world().tick() + 31});
    catch_up();
    EXPECT_EQ(client->stats().corrections, 1U);
    EXPECT_TRUE(near(position(), {3, 0, skin}));
}

TEST_P(Forces, TheNewestOverrideCountsAndAddedOnesAddUp) {
    start({ground()});
    action = [](ft::Actor self, ft::Step& step) {
        ft::Mover& pushed = self.edit<ft::Mover>();
        pushed.add_force({offset({1, 0, 0}), step.tick() + 60, Kind::steer});
        pushed.add_force({offset({0, 1, 0}), step.tick() + 60});
        pushed.add_force({offset({10, 0, 0}), step.tick() + 30, Kind::replace});
        pushed.add_force({offset({0, 2, 0}), step.tick() + 60});
    };
    play({.act = true});
    play({}, 70);
    EXPECT_TRUE(near(position(), {5.5, 3, skin}));
}

TEST(ForceList, ReplacesTheSameTagOrElseTheFirstToEnd) {
    ft::Mover mover;
    const auto ends = [&] {
        std::vector<std::int64_t> all;
        all.reserve(mover.forces.size());
        for (const ft::Force& force : mover.forces) all.push_back(force.end.number);
        return all;
    };
    mover.add_force({.end = {40}, .tag = 1});
    mover.add_force({.end = {10}});
    mover.add_force({.end = {50}, .tag = 1});
    EXPECT_EQ(ends(), (std::vector<std::int64_t>{0, 0, 10, 50}));
    for (const int end : {30, 20, 15}) mover.add_force({.end = {end}});
    EXPECT_EQ(ends(), (std::vector<std::int64_t>{50, 30, 20, 15}));
}

}  // namespace
}  // namespace course
