#include <cmath>

#include "arena/ring.hpp"

namespace arena {
namespace {

/// Counts the corrections of a client from now on.
struct Corrections {
    [[nodiscard]] std::uint64_t count() const { return client.stats().corrections - before; }

    const ft::Client& client;
    std::uint64_t before = client.stats().corrections;
};

TEST(ArenaHero, WalksUntilAWallStopsItWithoutACorrection) {
    Ring ring;
    const Corrections corrections{ring.red.client};
    ring.red.input.move = {-1, 0};
    ring.bed.run(600ms);
    const double from = ring.red.position().x;
    ring.bed.run_ticks(30);
    EXPECT_NEAR(from - ring.red.position().x, 3, 0.01);
    ring.bed.run(2s);
    EXPECT_NEAR(ring.red.position().x, hero_radius - half_floor.x, 0.01);
    EXPECT_EQ(corrections.count(), 0U);
}

TEST(ArenaHero, HasAGhostThatTrailsItsPrediction) {
    Ring ring;
    ring.red.input.move = {1, 0};
    ring.bed.run(1s);
    const ft::Actor mine = ring.red.client.pawn();
    EXPECT_GT(mine.get<ft::Mover>().position.x - mine.get<Hero>().confirmed.x, 1.2);
    ring.red.input.move = {0, 0};
    ring.bed.run(1s);
    EXPECT_NEAR(mine.get<Hero>().confirmed.x, ring.red.position().x, metres.step);
}

TEST(ArenaHero, SpawnsClearOfTheWalls) {
    Ring ring;
    for (std::uint32_t number = 0; number < 1000; ++number) {
        const ft::Collision::Body body{spawn_point(number), {0, 0, 1}, hero_radius, 1.8, {}};
        EXPECT_FALSE(solids(ring.bed.world()).overlap(body)) << number;
    }
}

TEST(ArenaDash, GoesTheWayOfTheAimAndCostsStamina) {
    Ring ring;
    const Corrections corrections{ring.red.client};
    ring.use(ring.red, "Dash", 40ms);
    EXPECT_LE(ring.red.buttons().attribute("Stamina"), 80);
    EXPECT_EQ(ring.red.position().x, -6);
    ring.bed.run(1s);
    EXPECT_NEAR(ring.red.position().x, -6 + 3.4, 0.01);
    EXPECT_EQ(corrections.count(), 0U);
}

TEST(ArenaDash, WakesTheSentryWhoseStunRejectsTheNextOne) {
    Ring ring;
    ring.sentry().loaded_at = {};
    const ft::Prediction first = ring.red.buttons().press("Dash");
    ring.bed.run(130ms);
    const ft::Prediction second = ring.red.buttons().press("Dash");
    ring.bed.run(500ms);
    EXPECT_EQ(first.verdict(), ft::Verdict::accepted);
    EXPECT_EQ(second.verdict(), ft::refusal::blocked);
    EXPECT_EQ(ring.red.client.stats().commands_rejected, 1U);
    EXPECT_GT(ring.sentry().loaded_at, ring.bed.world().tick());
}

TEST(ArenaSprint, IsFasterUntilTheStaminaIsGone) {
    Ring ring;
    const Corrections corrections{ring.red.client};
    ring.use(ring.red, "Sprint", 1s);
    EXPECT_DOUBLE_EQ(ring.red.hero.get<ft::Mover>().speeds.walk, 9.6);
    EXPECT_LT(ring.red.truth().attribute("Stamina"), 80);
    ASSERT_TRUE(ring.bed.run_until([&] { return !ring.red.truth().active("Sprint"); }, 4s));
    EXPECT_LE(ring.red.truth().attribute("Stamina"), 5);
    EXPECT_DOUBLE_EQ(ring.red.hero.get<ft::Mover>().speeds.walk, 6);
    ring.bed.run(6s);
    EXPECT_EQ(ring.red.truth().attribute("Stamina"), 100);
    EXPECT_EQ(corrections.count(), 0U);
}

TEST(ArenaSprint, EndsOnRelease) {
    Ring ring;
    ring.use(ring.red, "Sprint");
    ring.red.buttons().release("Sprint");
    ring.bed.run(500ms);
    EXPECT_FALSE(ring.red.truth().has_tag("State.Sprinting"));
}

TEST(ArenaFireball, ShowsAtOnceAndItsBurnStacksToThree) {
    Ring ring;
    ring.blue.truth().set_base("MaxHealth", 1000);
    ring.blue.truth().set_base("Health", 1000);
    const Corrections corrections{ring.red.client};
    ring.use(ring.red, "Fireball", 40ms);
    const auto balls = ring.red.client.world().actors<Fireball>();
    EXPECT_TRUE(balls.begin() != balls.end());
    ring.bed.run(680ms);
    EXPECT_EQ(ring.blue.truth().stacks("Burn"), 1);
    for (int more = 0; more < 3; ++more) ring.use(ring.red, "Fireball", 720ms);
    EXPECT_EQ(ring.blue.truth().stacks("Burn"), 3);
    const double before = ring.blue.health();
    ring.bed.run_ticks(60);
    EXPECT_EQ(before - ring.blue.health(), 2 * 3 * 2);
    EXPECT_EQ(corrections.count(), 0U);
}

TEST(ArenaAttacks, AreStoppedByAWall) {
    Ring ring;
    ring.place(ring.red, {0, -7.6});
    ring.place(ring.blue, {1.2, -5.2});
    ring.red.input.aim = std::atan2(2.4F, 1.2F);
    for (const char* power : {"Shot", "Fireball", "Shockwave"}) ring.use(ring.red, power);
    EXPECT_EQ(ring.red.client.stats().commands_accepted, 3U);
    EXPECT_EQ(ring.blue.health(), 100);
    EXPECT_FALSE(ring.blue.truth().has_tag("Debuff"));
}

/// Blue runs past, and red shoots at where it is drawn.
double damage_to_a_runner(bool uncompensated) {
    Ring ring;
    ring.place(ring.red, {-14, -1});
    ring.place(ring.blue, {-5, -6});
    ring.blue.input.move = {0, 1};
    ring.bed.run(1300ms);
    const glm::dvec3 way =
        *ring.red.client.view().find(ring.blue.hero.id()).location() - ring.red.position();
    ring.red.input = {.aim = static_cast<float>(std::atan2(way.y, way.x)),
                      .uncompensated = uncompensated};
    ring.use(ring.red, "Shot");
    return 100 - ring.blue.health();
}

TEST(ArenaShot, HitsWhatWasDrawnOnlyWithLagCompensation) {
    EXPECT_EQ(damage_to_a_runner(false), 12);
    EXPECT_EQ(damage_to_a_runner(true), 0);
}

TEST(ArenaShot, HitsAStandingHeroWithoutLagCompensation) {
    Ring ring;
    ring.red.input.uncompensated = true;
    ring.use(ring.red, "Shot");
    EXPECT_EQ(ring.blue.health(), 88);
    EXPECT_EQ(ring.red.health(), 100);
}

TEST(ArenaShockwave, StunsAndACleanseEndsThat) {
    Ring ring;
    ring.blue.truth().apply("Burn");
    ring.use(ring.red, "Shockwave", 400ms);
    const glm::dvec3 stunned_at = ring.blue.position();
    ring.blue.input.move = {1, 0};
    EXPECT_EQ(ring.blue.buttons().can_activate("Shot"), ft::refusal::blocked);
    ring.bed.run(250ms);
    EXPECT_EQ(ring.blue.position(), stunned_at);
    ring.use(ring.blue, "Cleanse", 40ms);
    EXPECT_FALSE(ring.blue.buttons().has_tag("Debuff"));
    ring.bed.run(300ms);
    EXPECT_FALSE(ring.blue.truth().has_tag("Debuff"));
    EXPECT_FALSE(ring.blue.truth().apply("Stun"));
    EXPECT_FALSE(ring.red.truth().has_tag("Debuff"));
}

TEST(ArenaStealth, KeepsAHeroFromOtherClientsUntilItAttacks) {
    Ring ring;
    const ft::World& blues = ring.blue.client.world();
    ring.use(ring.red, "Stealth");
    EXPECT_FALSE(blues.find(ring.red.hero.id()));
    EXPECT_TRUE(blues.find(contender_of(ring.red.hero).id()));
    EXPECT_TRUE(ring.red.client.pawn());
    ring.use(ring.red, "Shot");
    EXPECT_TRUE(blues.find(ring.red.hero.id()));
}

TEST(ArenaStealth, WearsOff) {
    Ring ring;
    ring.use(ring.red, "Stealth", 4500ms);
    EXPECT_TRUE(ring.blue.client.world().find(ring.red.hero.id()));
    EXPECT_FALSE(ring.red.truth().active("Stealth"));
}

TEST(ArenaPickup, HealsOnceAndComesBack) {
    Ring ring;
    ring.red.truth().set_base("Health", 10);
    ring.place(ring.red, {-11.5, 0});
    EXPECT_EQ(ring.red.health(), 50);
    ring.bed.run(8s);
    EXPECT_EQ(ring.red.health(), 50);
    ring.bed.run(2s);
    EXPECT_EQ(ring.red.health(), 90);
}

TEST(ArenaDoor, BarsTheVaultUntilItIsOpenedAndThenShutsAgain) {
    Ring ring;
    ring.place(ring.red, {-5, 0});
    const Corrections corrections{ring.red.client};
    ring.red.input.move = {1, 0};
    ring.bed.run(1s);
    EXPECT_LT(ring.red.position().x, -3.5);
    const ft::Actor door = ring.bed.world().placed("west door");
    ring.use(ring.red, "Open", 40ms);
    EXPECT_GT(ring.red.client.view().find(door.id()).get<Door>().shuts_at, ring.bed.world().tick());
    ASSERT_TRUE(ring.bed.run_until([&] { return ring.red.position().x > -2; }, 2s));
    EXPECT_EQ(corrections.count(), 0U);
    ring.bed.run(5s);
    EXPECT_EQ(ring.red.truth().attribute("Power"), 2);
    ring.red.input.move = {-1, 0};
    ring.bed.run(2s);
    EXPECT_GT(ring.red.position().x, -2.7);
}

TEST(ArenaDoor, CannotBeOpenedFromAfar) {
    Ring ring;
    ring.use(ring.red, "Open", 1s);
    EXPECT_EQ(ring.bed.world().placed("west door").get<Door>().shuts_at, ft::Tick{});
}

TEST(ArenaDeath, IsScoredAndEndsInAPredictedRespawn) {
    Ring ring;
    ring.blue.truth().set_base("Health", 12);
    ring.use(ring.red, "Shot", 1s);
    EXPECT_TRUE(ring.blue.buttons().has_tag("Out.Dead"));
    ring.use(ring.red, "Shot");
    EXPECT_EQ(ring.red.score().kills, 1U);
    EXPECT_EQ(ring.blue.score().deaths, 1U);
    const Corrections corrections{ring.blue.client};
    ring.bed.run(2s);
    EXPECT_EQ(ring.blue.health(), 100);
    EXPECT_EQ(ring.blue.position(), spawn_point(2));
    EXPECT_FALSE(ring.blue.truth().apply("Wound"));
    EXPECT_EQ(corrections.count(), 0U);
}

TEST(ArenaDeath, ByABurnCountsForItsCaster) {
    Ring ring;
    ring.blue.truth().set_base("Health", 14);
    ring.use(ring.red, "Fireball", 2s);
    EXPECT_EQ(ring.red.score().kills, 1U);
}

}  // namespace
}  // namespace arena
