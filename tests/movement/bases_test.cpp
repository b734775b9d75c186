#include <algorithm>
#include <cmath>
#include <numbers>

#include "movement/course.hpp"

namespace course {
namespace {

class Bases : public Course {
protected:
    /// Drops the hero on the middle of a deck that is at rest.
    void board(const std::string& class_name, Metres at = {0, 0, 1}) {
        start({ground()}, {-20, 0, 0});
        deck = spawn_deck(class_name, at);
        ft::teleport(hero, place(at + Metres{0, 0, 0.5}));
        catch_up();
        ASSERT_EQ(mover().base, deck.id());
    }

    void set_going(Metres speed, Metres spin = {0, 0, 0}) {
        deck.edit<Deck>().velocity = offset(speed);
        deck.edit<Deck>().spin = direction(spin);
    }

    /// Another player drives the deck round a bend.
    void drive() {
        set_going({15, 0, 0}, {0, 0, 0.7});
        join(deck).sample<Keys>([] { return Keys{.east = 1}; });
    }

    void run_about() {
        play({.east = 1}, 60);
        EXPECT_TRUE(near(on_deck(), {2.6 - skin, 0, skin}));
        play({.east = -1, .jump = true});
        play({.east = -1}, 50);
        play({.north = 1, .crouch = true}, 30);
        play({}, 10);
        EXPECT_EQ(mover().base, deck.id());
        EXPECT_TRUE(near({0, on_deck().y, on_deck().z}, {0, 1.5, skin}, 0.15));
    }

    [[nodiscard]] Metres on_deck() const { return metres(mover().position); }

    ft::Actor deck;
};
INSTANTIATE_TEST_SUITE_P(In, Bases, testing::ValuesIn(settings()));

TEST_P(Bases, APlatformCarriesItsRider) {
    board("Platform");
    set_going({3, 0, 2});
    bed.run_ticks(60);
    EXPECT_TRUE(near(where(hero), {3, 0, 3 + skin}));
    EXPECT_TRUE(near(on_deck(), {0, 0, skin}));
    run_about();
}

TEST_P(Bases, ATurningPlatformTurnsItsRider) {
    board("Platform");
    play({.east = 1}, 60);
    play({}, 30);
    set_going({0, 0, 0}, {0, 0, std::numbers::pi / 2});
    bed.run_ticks(60);
    EXPECT_TRUE(near(where(hero), {0, 2.6 - skin, 1 + skin}));
    EXPECT_TRUE(near(hero.pose()->rotation * direction({1, 0, 0}), direction({0, 1, 0})));
    EXPECT_TRUE(near(ft::to_base(hero, direction({0, 1, 0})), direction({1, 0, 0})));
    EXPECT_NEAR(ft::to_base(hero, std::numbers::pi / 2), 0, 1e-9);

    set_going({0, 0, 0});
    ASSERT_TRUE(ft::set_base(hero, {}));
    EXPECT_TRUE(near(where(hero), {0, 2.6 - skin, 1 + skin}));
    EXPECT_NEAR(hero.get<ft::Mover>().facing, std::numbers::pi / 2, 1e-9);
    catch_up();
}

TEST_P(Bases, APassengerRunsAndJumpsInAnotherPlayersCarUncorrected) {
    board("Car");
    drive();
    run_about();
    EXPECT_GT(length(where(hero)), 20);
}

TEST_P(Bases, APassengerWalksOnARollingDeckUncorrected) {
    board("Platform", {0, 0, 30});
    set_going({5, 0, 0}, {0.1, 0.05, 0.3});
    run_about();
}

TEST_P(Bases, APassengerIsDrawnWhereTheCarIsDrawn) {
    board("Car");
    drive();
    for (int frame = 0; frame < 60; ++frame) {
        play({});
        const ft::View view = client->view();
        EXPECT_TRUE(near(where(view.find(hero.id())) - where(view.find(deck.id())), {0, 0, skin}));
    }
}

TEST_P(Bases, ASeatHoldsAPassengerUncorrected) {
    board("Car");
    drive();
    action = [id = deck.id()](ft::Actor self, ft::Step& step) {
        if (self.get<ft::Mover>().mode != ft::MoveMode::seated) {
            EXPECT_TRUE(ft::sit(self, step.world().find(id), offset({3.5, 0, 1})));
        } else {
            EXPECT_FALSE(ft::stand_up(self, offset({3, 0, 0})));
            EXPECT_TRUE(ft::stand_up(self, offset({-2, 0, 0.2})));
        }
    };
    play({.act = true});
    play({.east = 1, .jump = true}, 90);
    EXPECT_TRUE(near(on_deck(), {3.5, 0, 1}));
    EXPECT_TRUE(near(metres(deck.pose()->to_local(*hero.location())), {3.5, 0, 1}));
    play({.act = true});
    play({}, 30);
    EXPECT_TRUE(near(on_deck(), {-2, 0, skin}));
}

TEST_P(Bases, LeavingInTheAirKeepsThePlatformsSpeed) {
    board("Platform", {0, 0, 20});
    set_going({0, 5, 0});
    const ft::Mover& truth = hero.get<ft::Mover>();
    for (int tick = 0; tick < 90 && truth.base; ++tick) play({.east = -1});
    EXPECT_TRUE(near(metres(truth.velocity), {-6, 5, 0}));
    play({}, 120);
    catch_up();
}

TEST_P(Bases, ARiderStaysWhereItWasWhenItsBaseEnds) {
    board("Platform", {10, 5, 3});
    deck.destroy();
    catch_up();
    EXPECT_FALSE(mover().base);
    EXPECT_TRUE(near(position(), {10, 5, skin}));
}

TEST_P(Bases, APlatformPushesAMoverAndCrushesItAtAWall) {
    start({ground(), box({5, -9, 0}, {6, 9, 3})});
    deck = spawn_deck("Platform", {-5, 0, 1});
    set_going({2, 0, 0});
    bed.run_ticks(60);
    EXPECT_TRUE(near(where(hero), {1.4 + skin, 0, skin}));
    EXPECT_TRUE(std::ranges::none_of(moves, &ft::Moved::crushed));
    bed.run_ticks(102);
    set_going({0, 0, 0});
    catch_up();
    EXPECT_TRUE(near(position(), {4.6 - skin, 0, skin}));
    EXPECT_TRUE(moves.back().crushed);
}

TEST_P(Bases, APlatformThatFollowsTheTickIsBoardedAndLeftUncorrected) {
    start({ground()});
    ASSERT_TRUE(bed.world().change_level("harbour", {&hero, 1}));
    catch_up();
    play({.east = 1}, 50);
    EXPECT_EQ(mover().base, bed.world().placed("ferry").id());
    play({.east = -1}, 70);
    EXPECT_FALSE(mover().base);
}

TEST_P(Bases, RefusesABaseThatRidesOnTheMover) {
    start({ground()});
    const ft::Actor child = bed.world().spawn("Hero", ft::Mover{.position = place({1, 0, 0})});
    ASSERT_TRUE(ft::sit(child, hero, offset({0, 0, 2})));
    EXPECT_FALSE(ft::set_base(hero, child));
    EXPECT_FALSE(ft::sit(hero, hero, {0, 0, 0}));
    EXPECT_TRUE(near(where(child), {0, 0, 2 + skin}));
}

TEST_P(Bases, NothingHappensToWhatIsNoMover) {
    start({ground()});
    const ft::Actor nobody;
    EXPECT_FALSE(ft::set_base(nobody, hero));
    EXPECT_FALSE(ft::sit(nobody, hero, {0, 0, 0}));
    EXPECT_FALSE(ft::stand_up(nobody, {0, 0, 0}));
    EXPECT_FALSE(ft::probe(nobody, {0, 0, -1}));
    EXPECT_FALSE(ft::move(nobody, {.jump = true}, bed.world().step()).jumped);
    ft::teleport(nobody, {1, 2, 3});
    EXPECT_EQ(ft::to_base(nobody, 1.0), 1.0);
    EXPECT_EQ(ft::to_base(nobody, glm::dvec3{1, 2, 3}), (glm::dvec3{1, 2, 3}));
}

}  // namespace
}  // namespace course
