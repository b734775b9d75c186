#include "prediction/shooter.hpp"

namespace ft::shooter {
namespace {

using testing::ElementsAre;
using What = Throw::What;

Actor flier(const Client& client) { return client.world().actors<Flight>().first(); }

TEST(PredictedSpawns, AppearOnTheTickOfThePressAndBecomeTheServersActorWithoutAJump) {
    Range range;
    range.input.fire = true;
    range.run_client_tick();
    const Actor arrow = flier(range.client);
    ASSERT_TRUE(arrow);
    const Tick born = range.client.world().tick();

    range.watch(1s, [&] {
        ASSERT_TRUE(arrow);
        ASSERT_EQ(range.client.world().actors<Flight>().count(), 1U);
        const auto age = static_cast<float>(range.client.world().tick() - born);
        ASSERT_NEAR(arrow.get<Body>().position.x, age * arrow_speed / 60, 1e-3);
    });
    const Actor original = range.bed.world().actors<Flight>().first();
    EXPECT_EQ(arrow.id(), original.id());
    EXPECT_EQ(original.owning_actor(), range.hero);
    EXPECT_EQ(arrow.role(), Role::autonomous_proxy);
    EXPECT_EQ(range.corrections(), 0U);
    EXPECT_THAT(range.log.lines, ElementsAre("Arrow began"));
}

TEST(PredictedSpawns, AnUnrelatedCorrectionLeavesOneProjectileOnItsPath) {
    Range range;
    range.client.pawn().command(Throw{});
    range.run_client_tick();
    const Actor arrow = flier(range.client);
    const Tick born = range.client.world().tick();
    range.watch(600ms, [&] {
        ++range.hero.edit<Hero>().coins;
        ASSERT_EQ(range.client.world().actors<Flight>().count(), 1U);
        ASSERT_NEAR(arrow.get<Body>().position.x,
                    static_cast<float>(range.client.world().tick() - born) * arrow_speed / 60,
                    1e-3);
    });
    EXPECT_GT(range.corrections(), 20U);
    EXPECT_THAT(range.log.lines, ElementsAre("Arrow began"));
}

TEST(PredictedSpawns, OneThatHitsAWallBeforeTheServersCopyArrivesNeverReappears) {
    for (const bool corrected : {false, true}) {
        Range range;
        range.client.pawn().command(Throw{.wall = 2});
        range.run_client_tick();
        ASSERT_TRUE(range.bed.run_until([&] { return !flier(range.client); }, 100ms));
        range.watch(1s, [&] {
            if (corrected) ++range.hero.edit<Hero>().coins;
            ASSERT_FALSE(flier(range.client));
        });
        EXPECT_THAT(range.log.lines, ElementsAre("Arrow began", "Arrow ended"));
        EXPECT_EQ(range.corrections() > 0, corrected);
    }
}

TEST(PredictedSpawns, OneWhoseEndWasPredictedWronglyComesBackUnderItsHandle) {
    Range range;
    range.client.pawn().command(Throw{.wall = 2});
    range.run_client_tick();
    const Actor arrow = flier(range.client);
    ASSERT_TRUE(range.bed.run_until([&] { return !range.bed.world().actors<Flight>().empty(); }));
    EXPECT_FALSE(arrow);
    range.bed.world().actors<Flight>().first().edit<Flight>().wall = 1000;
    range.bed.run(1s);
    EXPECT_TRUE(arrow);
    EXPECT_THAT(range.log.lines, ElementsAre("Arrow began", "Arrow ended", "Arrow began"));
}

TEST(PredictedSpawns, DisappearWithARejectedCommand) {
    Range range;
    range.hero.edit<Hero>().disarmed = true;
    range.client.pawn().command(Throw{});
    range.run_client_tick();
    const Actor arrow = flier(range.client);
    ASSERT_TRUE(arrow);
    range.bed.run(1s);
    EXPECT_FALSE(arrow);
    EXPECT_THAT(range.log.lines, ElementsAre("Arrow began", "Arrow rejected"));
    EXPECT_TRUE(range.bed.converged());
}

TEST(PredictedSpawns, ATurretLeavesTheGroupOnceConfirmed) {
    Range range;
    range.client.pawn().command(Throw{What::turret});
    range.run_client_tick();
    const Actor turret = flier(range.client);
    EXPECT_EQ(turret.role(), Role::autonomous_proxy);
    range.watch(1s,
                [&] { ASSERT_TRUE(turret && range.client.world().actors<Flight>().count() == 1); });
    EXPECT_EQ(turret.role(), Role::simulated_proxy);

    range.bed.world().find(turret.id()).edit<Body>().position.y = 7;
    range.bed.run(1s);
    EXPECT_EQ(turret.get<Body>().position.y, 7);
    EXPECT_EQ(range.corrections(), 0U);
    EXPECT_THAT(range.log.lines, ElementsAre("Turret began"));
}

TEST(PredictedSpawns, TheirLifespanIsPredictedToo) {
    Range range;
    range.client.pawn().command(Throw{What::spark});
    range.run_client_tick();
    const Tick born = range.client.world().tick();
    range.watch(1s, [&] {
        ASSERT_EQ(static_cast<bool>(flier(range.client)), range.client.world().tick() - born < 6);
    });
    EXPECT_EQ(range.corrections(), 0U);
    EXPECT_THAT(range.log.lines, ElementsAre("Spark began", "Spark ended"));
}

TEST(PredictedSpawns, BeginAndEndInPairsAndSettleToTheServersUnderFaults) {
    for (std::uint64_t seed = 1; seed <= 25; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Range range(
            {.seed = seed,
             .link = {.latency = 80ms, .jitter = 20ms, .loss = 0.2, .burst = 4, .reordering = 0.1},
             .encrypted = false});
        std::size_t thrown = 0;
        for (int tick = 0; tick < 240; ++tick) {
            range.hero.edit<Hero>().disarmed = random.chance(0.2);
            if (random.chance(0.1)) {
                range.client.pawn().command(Throw{static_cast<What>(random.below(3)),
                                                  static_cast<float>(random.between(1, 20))});
                ++thrown;
            }
            range.bed.run_ticks(1);
            ASSERT_LE(range.client.world().actors<Flight>().count(), thrown);
        }
        range.bed.run(6s);
        const Result<> converged = range.bed.converged();
        ASSERT_TRUE(converged) << converged.error().message;
        const auto begun = std::ranges::count_if(
            range.log.lines, [](const std::string& line) { return line.ends_with("began"); });
        ASSERT_EQ(2 * begun - std::ssize(range.log.lines),
                  range.bed.world().actors<Flight>().count());
    }
}

TEST(PredictedLists, KeepThePredictedItemBesideOneThatTheServerAdds) {
    Range range;
    range.client.pawn().command(Stow{1});
    range.hero.edit<Hero>().bag[2] = 5;
    range.run_client_tick();
    range.watch(1s, [&] { ASSERT_EQ(range.client.pawn().get<Hero>().bag.at(1), 1); });
    EXPECT_EQ(range.client.pawn().get<Hero>().bag, (std::map<int, float>{{1, 1}, {2, 5}}));
    EXPECT_EQ(range.corrections(), 1U);

    range.hero.edit<Hero>().bag[2] += 1e-5F;
    range.bed.run(1s);
    EXPECT_EQ(range.corrections(), 1U) << "an item is compared with the field's tolerance";
}

TEST(Mispredictions, AreNamedWithTheirActorFieldTickAndValues) {
    Range range;
    std::vector<Correction> corrections;
    range.client.on_correction(
        [&](const Correction& correction) { corrections.push_back(correction); });
    range.hero.edit<Body>().position = {2.5, -1};
    const Tick tick = range.bed.world().tick() + 1;
    range.bed.run(1s);
    ASSERT_EQ(corrections.size(), 1U);
    EXPECT_EQ(corrections[0].actor, range.client.pawn());
    EXPECT_EQ(corrections[0].message(), "tick " + std::to_string(tick.number) +
                                            ": Hero, field Body.position: predicted (x: 0, y: 0), "
                                            "but the server had (x: 2.5, y: -1)");
}

TEST(Mispredictions, TheCheckingModeNamesAFieldThatDependsOnUndescribedState) {
    for (const bool forgetful : {false, true}) {
        Range range({.link = {.latency = 100ms}}, {.check_prediction = true});
        range.input.move = 1;
        range.watch(150ms, [&] {
            if (forgetful) range.log.wind = 1;
        });
        EXPECT_EQ(range.corrections() > 0, forgetful);
        EXPECT_GT(range.client.stats().ticks_resimulated, 1000U);
        ASSERT_EQ(range.bed.problems().size(), forgetful ? 1U : 0U);
        if (forgetful) {
            EXPECT_THAT(
                range.bed.problems()[0].message,
                testing::StartsWith("class Hero, field Body.position came out differently"));
        }
    }
}

}  // namespace
}  // namespace ft::shooter
