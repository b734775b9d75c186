#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "foretick/core/random.hpp"
#include "foretick/session/test_bed.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int full = 1000;

struct Health {
    int points = full;
    float bar = full;  // The same, in a field that views blend.
    float x = 0;
    bool immune = false;  // Only the server knows.
};

struct Sword {
    int nudges = 0;
    ft::ActorId locked_on;
    // Only the server knows these.
    bool jammed = false;
    bool blunt = false;
};

struct Swing {
    bool held = false;
    bool tapped = false;
};

struct Strike {
    ft::ActorId target;
    int times = 1;
};

void hurt(ft::Actor target) {
    target.overlay<Health>([](Health& health) {
        if (!health.immune) health.bar = static_cast<float>(--health.points);
    });
}

ft::Verdict strike(ft::Actor hero, const Strike& strike, ft::Step& step) {
    if (hero.get<Sword>().jammed) return ft::Verdict::rejected;
    for (int i = 0; i < strike.times && !hero.get<Sword>().blunt; ++i)
        hurt(step.world().find(strike.target));
    return ft::Verdict::accepted;
}

ft::Game make_game() {
    ft::Game game({.name = "overlays"});
    game.component<Health>("Health")
        .field("points", &Health::points)
        .field("bar", &Health::bar, ft::Fixed{0, full, 0.25})
        .field("x", &Health::x, ft::Fixed{0, 100'000, 0.25});
    game.component<Sword>("Sword")
        .field("nudges", &Sword::nudges)
        .field("locked_on", &Sword::locked_on);
    game.input<Swing>().field("held", &Swing::held).field("tapped", &Swing::tapped, ft::press);
    game.command<Strike>("Strike").field("target", &Strike::target).field("times", &Strike::times);
    game.actor<Health, Sword>("Hero").on_command(strike).on_input(
        [](ft::Actor hero, const Swing& swing, ft::Step& step) {
            if (swing.held || swing.tapped) hurt(step.world().find(hero.get<Sword>().locked_on));
        });
    game.actor<Health>("Post", {.visible = !ft::when::switched("hidden")});
    game.actor<Health>("Slow", {.update_rate = 1});
    game.actor<Health>("Runner").on_tick(
        [](ft::Actor runner, ft::Step& /*step*/) { ++runner.edit<Health>().x; });
    game.level("Yard").place("gate", "Post", ft::Placement::no_delete);
    return game;
}

constexpr ft::Faults clean{.latency = 100ms};

struct Duel {
    explicit Duel(std::string_view target_class = "Post", std::uint64_t seed = 1,
                  double send_rate = 0)
        : bed(make_game(), {.seed = seed,
                            .link = clean,
                            .server = {.send_rate = send_rate},
                            .encrypted = false}),
          target(bed.world().spawn(target_class)),
          hero(bed.world().spawn("Hero", Sword{.locked_on = target.id()})) {
        bed.player(client).control(hero);
        bed.run(1s);
    }

    [[nodiscard]] Health drawn() const { return client.view().find(target.id()).get<Health>(); }
    [[nodiscard]] int known() const {
        return client.world().find(target.id()).get<Health>().points;
    }

    /// Runs until the strike has been predicted.
    ft::Prediction strike(int times = 1) {
        const int before = drawn().points;
        ft::Prediction prediction = client.pawn().command(Strike{target.id(), times});
        EXPECT_TRUE(bed.run_until([&] { return drawn().points != before; }, 40ms));
        return prediction;
    }

    /// Whether every frame for that long draws these points, in both fields.
    testing::AssertionResult stays_at(int points, ft::Duration duration) {
        const auto differs = [&] {
            return drawn().points != points || drawn().bar != static_cast<float>(points);
        };
        if (!bed.run_until(differs, duration)) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "drew " << drawn().points << " and " << drawn().bar;
    }

    ft::TestBed bed;
    ft::Actor target;
    ft::Actor hero;
    ft::Client& client = bed.join();
};

TEST(Overlays, ShowAtOnceOnlyInTheirPlayersViewAndHandOverWithoutASeam) {
    for (const char* target_class : {"Post", "Slow", "Runner"}) {
        SCOPED_TRACE(target_class);
        Duel duel(target_class);
        const ft::Client& other = duel.bed.join();
        duel.strike();
        EXPECT_EQ(duel.known(), full);
        EXPECT_EQ(other.view().find(duel.target.id()).get<Health>().points, full);
        EXPECT_TRUE(duel.stays_at(full - 1, 400ms));
        EXPECT_EQ(duel.known(), full - 1);
        EXPECT_TRUE(duel.stays_at(full - 1, 2s));
        EXPECT_EQ(duel.target.get<Health>().points, full - 1);
        EXPECT_THAT(duel.bed.problems(), testing::IsEmpty());
    }
}

TEST(Overlays, WorkOnDormantActorsAndOnALevelsUntouchedOnes) {
    Duel duel;
    duel.target.set_dormant(true);
    duel.strike();
    EXPECT_TRUE(duel.stays_at(full - 1, 2s));

    ASSERT_TRUE(duel.bed.world().change_level("Yard"));
    duel.target = duel.bed.world().placed("gate");
    duel.hero = duel.bed.world().spawn("Hero");
    duel.bed.player(duel.client).control(duel.hero);
    duel.bed.run(1s);
    duel.strike();
    EXPECT_TRUE(duel.stays_at(full - 1, 2s));
}

TEST(Overlays, LeaveOtherFieldsBlending) {
    Duel duel("Runner");
    duel.strike();
    const double offset = duel.client.view().tick() - duel.drawn().x;
    EXPECT_FALSE(duel.bed.run_until(
        [&] { return std::abs(duel.client.view().tick() - duel.drawn().x - offset) > 0.01; }, 1s));
}

TEST(Overlays, GoWithTheReceiptForARefusalThatChangedNothing) {
    Duel duel;
    duel.target.edit<Health>().immune = true;
    const ft::Prediction blow = duel.strike();
    const auto predicted = static_cast<double>(duel.client.world().tick().number);
    ASSERT_TRUE(duel.bed.run_until([&] { return duel.drawn().points == full; }));
    EXPECT_EQ(std::floor(duel.client.view().tick()), predicted);
    EXPECT_EQ(blow.verdict(), ft::Verdict::accepted);
}

TEST(Overlays, GoInTheFrameOfTheirRejection) {
    Duel duel;
    duel.hero.edit<Sword>().jammed = true;
    const ft::Prediction blow = duel.strike();
    ASSERT_TRUE(duel.bed.run_until([&] {
        EXPECT_EQ(duel.drawn().points, blow.verdict() ? full : full - 1);
        return blow.verdict().has_value();
    }));
}

TEST(Overlays, ThatTheServerNeverCameToGoWithALaterStateOrTimeOut) {
    for (const auto& [target_class, wait] : {std::pair{"Runner", 0}, std::pair{"Post", 60}}) {
        Duel duel(target_class);
        duel.hero.edit<Sword>().blunt = true;
        duel.strike();
        const auto predicted = static_cast<double>(duel.client.world().tick().number);
        ASSERT_TRUE(duel.bed.run_until([&] { return duel.drawn().points == full; }));
        EXPECT_EQ(std::floor(duel.client.view().tick()), predicted + wait);
    }
}

TEST(Overlays, DoNotComeBackWithAnActorThatWasLost) {
    Duel duel;
    duel.hero.edit<Sword>().blunt = true;
    duel.target.set_switch("hidden", true);
    duel.strike();
    const auto has_target = [&] { return bool(duel.client.world().find(duel.target.id())); };
    duel.bed.run_ticks(3);
    duel.target.set_switch("hidden", false);
    ASSERT_TRUE(duel.bed.run_until([&] { return !has_target(); }));
    ASSERT_TRUE(duel.bed.run_until(has_target));
    EXPECT_TRUE(duel.stays_at(full, 1s));
}

TEST(Overlays, GoOnADisconnect) {
    Duel duel;
    duel.strike();
    duel.client.disconnect();
    EXPECT_EQ(duel.drawn().points, full);
}

TEST(Overlays, AreOrdinaryPredictedEditsWithinTheGroup) {
    Duel duel;
    duel.target = duel.hero;
    duel.strike();
    EXPECT_EQ(duel.known(), full - 1);
    duel.bed.run(1s);
    EXPECT_EQ(duel.drawn().points, full - 1);
    EXPECT_EQ(duel.client.stats().corrections, 0U);
}

TEST(Overlays, BeyondTheLimitWaitForTheServerAndStillCountOnce) {
    Duel duel;
    duel.strike(300);
    EXPECT_EQ(duel.drawn().points, full - 256);
    ASSERT_TRUE(duel.bed.run_until([&] { return duel.drawn().points != full - 256; }));
    EXPECT_EQ(duel.drawn().points, full - 300);
    EXPECT_TRUE(duel.stays_at(full - 300, 2s));
    EXPECT_EQ(duel.bed.problems().at(0).message,
              "a change to a Post waits for the server: at most 256 overlays are shown");
}

TEST(Overlays, ForAComponentThatTheClassLacksAreReported) {
    Duel duel;
    duel.target.overlay<Sword>([](Sword& sword) { ++sword.nudges; });
    EXPECT_EQ(duel.bed.problems().at(0).message,
              "class Post: an overlay is for a component that it lacks");
}

constexpr ft::Faults bad{
    .latency = 100ms, .jitter = 30ms, .loss = 0.3, .duplicates = 0.1, .reordering = 0.3};

TEST(OverlaysOnABadLink, NeverCountTwiceAndNeverBlinkBack) {
    for (std::uint64_t seed = 1; seed <= 90; ++seed) {
        SCOPED_TRACE(seed);
        Duel duel(std::array{"Post", "Slow", "Runner"}[seed % 3], seed, seed % 4 == 0 ? 20 : 0);
        duel.bed.link(duel.client).set_faults(bad, bad);
        ft::Random random(seed);
        int expected = full;
        for (int blow = 0; blow < 25; ++blow) {
            const int times = 1 + static_cast<int>(random.below(2));
            ++duel.hero.edit<Sword>().nudges;
            duel.client.pawn().command(Strike{duel.target.id(), times});
            ASSERT_TRUE(duel.bed.run_until([&] { return duel.drawn().points != expected; }, 100ms));
            expected -= times;
            ASSERT_EQ(duel.drawn().points, expected);
            ASSERT_TRUE(duel.stays_at(expected, random.below(200) * 1ms));
        }
        ASSERT_TRUE(duel.stays_at(expected, 2s));
        EXPECT_EQ(duel.known(), expected);
    }
}

TEST(OverlaysOnABadLink, HandOverWhenTheirCommandOrPressIsLateAndFramesAreSlow) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        Duel duel(seed % 2 == 0 ? "Post" : "Runner", seed);
        duel.bed.link(duel.client).set_faults({.latency = 100ms, .loss = 1}, bad);
        bool tap = seed > 10;
        if (!tap) duel.strike();
        duel.client.sample<Swing>([&] { return Swing{.tapped = std::exchange(tap, false)}; });
        duel.bed.run_ticks(2);
        ASSERT_TRUE(duel.stays_at(full - 1, 200ms));
        duel.bed.link(duel.client).set_faults(clean, bad);
        for (int frame = 0; frame < 20; ++frame) {
            duel.bed.pause(duel.client);
            duel.bed.run(80ms);
            duel.bed.pause(duel.client, false);
            ASSERT_TRUE(duel.stays_at(full - 1, 5ms));
        }
        EXPECT_EQ(duel.known(), full - 1);
    }
}

TEST(OverlaysOnABadLink, FollowAHeldInputOnEveryTick) {
    Duel duel("Runner");
    duel.bed.link(duel.client).set_faults(clean, bad);
    const ft::Tick start = duel.client.world().tick();
    const auto swings = [&] {
        return std::min<std::int64_t>(duel.client.world().tick() - start, 120);
    };
    duel.client.sample<Swing>([&] { return Swing{swings() < 120}; });
    const auto wrong = [&] { return duel.drawn().points != full - swings(); };
    EXPECT_FALSE(duel.bed.run_until(wrong, 4s));
    EXPECT_EQ(duel.known(), full - 120);
}

}  // namespace
