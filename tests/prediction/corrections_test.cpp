#include <algorithm>

#include "foretick/core/random.hpp"
#include "playground.hpp"

namespace ft::playground {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Corrections : public testing::Test, public Scene {
protected:
    void SetUp() override { warm_up(); }

    /// Moves the hero on the server, and runs until the client has found out.
    void shove() {
        const std::uint64_t before = corrections();
        hero.edit<Body>().position.y += 10;
        ASSERT_TRUE(bed.run_until([&] { return corrections() > before; }));
    }

    [[nodiscard]] std::vector<Role> bolts() const {
        std::vector<Role> roles;
        for (const Actor bolt : client.world().actors<Bolt>()) roles.push_back(bolt.role());
        return roles;
    }

    /// Each changes all of its bytes on every tick.
    std::vector<Actor> add_wagons(int count) {
        std::vector<Actor> wagons;
        for (int i = 0; i < count; ++i)
            wagons.emplace_back(bed.world().spawn("Wagon")).set_owner(bed.player(client));
        return wagons;
    }
};

TEST_F(Corrections, RestoreTheServersTickAndRunEachLaterOneAgain) {
    input.move = {1, 0};
    const Tick started = client.world().tick();
    bed.run(1s);
    on_client.resimulated.clear();
    const Tick shoved = bed.world().tick() + 1;
    shove();
    const Tick now = client.world().tick();
    EXPECT_NEAR(pawn().get<Body>().position.x, 0.1 * static_cast<double>(now - started), 1e-4);
    EXPECT_EQ(pawn().get<Body>().position.y, 10);
    ASSERT_GE(on_client.resimulated.size(), 6);
    for (std::size_t i = 0; i < on_client.resimulated.size(); ++i)
        EXPECT_EQ(on_client.resimulated[i], shoved + 1 + static_cast<std::int64_t>(i));
    expect_convergence();
    EXPECT_EQ(corrections(), 1);
}

TEST_F(Corrections, NeedADifferenceBeyondTheTolerance) {
    hero.edit<Body>().position.x = 0.0009F;
    bed.run(1s);
    EXPECT_EQ(corrections(), 0);
    hero.edit<Body>().position.x = 0.0011F;
    bed.run(1s);
    EXPECT_EQ(corrections(), 1);
    EXPECT_EQ(pawn().get<Body>().position.x, 0.0011F);
}

TEST_F(Corrections, RollLocalMembersBackFromTheClientsOwnHistory) {
    const auto offset = [&] { return client.world().tick().number - pawn().get<Purse>().ticks; };
    const std::int64_t before = offset();
    hero.edit<Purse>().ticks = -1000;
    bed.run(1s);
    EXPECT_EQ(corrections(), 0);
    shove();
    EXPECT_EQ(offset(), before);
}

TEST_F(Corrections, NeitherFollowFromNorDisturbUnpredictedFields) {
    hero.edit<Purse>().coins = 40;
    ASSERT_TRUE(bed.run_until([&] { return pawn().get<Purse>().coins == 40; }));
    EXPECT_EQ(corrections(), 0);
    pawn().command(Cast{});
    shove();
    EXPECT_EQ(pawn().get<Purse>().coins, 40);
    expect_convergence();
    EXPECT_EQ(pawn().get<Purse>().coins, 41);
}

TEST_F(Corrections, AWriteOutsideTheGroupIsReportedAndDiscarded) {
    const Actor crate = bed.world().spawn("Crate");
    hero.edit<Purse>().target = crate.id();
    bed.run(1s);
    pawn().command(Cast{});
    run_client_tick();
    EXPECT_EQ(client.world().find(crate.id()).get<Body>().position.x, 0);
    EXPECT_THAT(
        problems(),
        ElementsAre("predicted code wrote to a Crate, which is outside the prediction group"));
    expect_convergence();
    EXPECT_EQ(crate.get<Body>().position.x, 1);
}

TEST_F(Corrections, MakeNoTwinsOfPredictedSpawns) {
    pawn().command(Cast{.bolts = 2});
    shove();
    ASSERT_TRUE(on_client.castings.back().resimulating);
    EXPECT_THAT(bolts(), ElementsAre(Role::autonomous_proxy, Role::autonomous_proxy));
    EXPECT_FALSE(bed.run_until([&] { return bolts().size() > 2; }, 1s));
    EXPECT_THAT(bolts(), ElementsAre(Role::simulated_proxy, Role::simulated_proxy));
    EXPECT_EQ(on_client.bolts_begun, 2);
    EXPECT_THAT(on_client.bolt_ends, IsEmpty());
}

TEST_F(Corrections, EndTheSpawnsOfARejectedCommandOnBothSides) {
    on_server.vetoes = {1};
    pawn().command(Cast{.id = 1, .bolts = 1});
    run_client_tick();
    EXPECT_THAT(bolts(), ElementsAre(Role::autonomous_proxy));
    expect_convergence();
    EXPECT_THAT(bolts(), IsEmpty());
    EXPECT_THAT(on_client.bolt_ends, ElementsAre(EndReason::rejected));
    EXPECT_THAT(on_server.bolt_ends, ElementsAre(EndReason::rejected));
}

TEST_F(Corrections, AGroupOfSeveralPacketsArrivesAsAUnit) {
    const std::vector<Actor> wagons = add_wagons(5);
    bed.run(2s);
    const Faults lossy{.latency = 50ms, .loss = 0.1};
    bed.link(client).set_faults(lossy, lossy);
    const auto torn = [&] {
        const Cargo& first = client.world().find(wagons[0].id()).get<Cargo>();
        return std::ranges::any_of(wagons, [&](Actor wagon) {
            return client.world().find(wagon.id()).get<Cargo>().hold != first.hold;
        });
    };
    for (int round = 0; round < 10; ++round) {
        for (const Actor wagon : wagons) wagon.edit<Cargo>().loads += 100;
        EXPECT_FALSE(bed.run_until(torn, 500ms));
    }
    EXPECT_EQ(corrections(), 10);
    EXPECT_EQ(client.world().find(wagons[4].id()).get<Cargo>().loads,
              wagons[4].get<Cargo>().loads + (client.world().tick() - bed.world().tick()));
}

TEST_F(Corrections, AnActorPastTheGroupsSizeIsReportedAndSimulated) {
    const std::vector<Actor> wagons = add_wagons(13);
    for (const Actor wagon : wagons) wagon.set_ticking(false);
    expect_convergence();
    EXPECT_EQ(client.world().find(wagons[11].id()).role(), Role::autonomous_proxy);
    EXPECT_EQ(client.world().find(wagons[12].id()).role(), Role::simulated_proxy);
    EXPECT_THAT(problems(), ElementsAre("a Wagon is no longer predicted: a prediction group holds "
                                        "at most 8192 bytes"));
}

TEST_F(Corrections, AnActorPastTheGroupsCountIsReported) {
    for (std::size_t i = 0; i < max_predicted_actors; ++i)
        bed.player(client).control(bed.world().spawn("Cart"));
    expect_convergence();
    EXPECT_EQ(client.controlled().size(), max_predicted_actors);
    EXPECT_THAT(problems(), ElementsAre("a player cannot predict a Cart: the limit is 64 actors"));
}

TEST_F(Corrections, AFrozenClientPlaysOnWithoutReconnecting) {
    input.move = {1, 0};
    for (const Duration freeze : {100ms, 400ms, 1500ms, 4000ms}) {
        SCOPED_TRACE(freeze / 1ms);
        const std::uint64_t resimulated = client.stats().ticks_resimulated;
        bed.pause(client);
        bed.run(freeze);
        bed.pause(client, false);
        bed.run(1s);
        const std::uint64_t settled = corrections();
        const float start = hero.get<Body>().position.x;
        bed.run_ticks(120);
        EXPECT_NEAR(hero.get<Body>().position.x - start, 12, 1e-2);
        EXPECT_EQ(corrections(), settled);
        EXPECT_LE(client.stats().ticks_resimulated - resimulated, 120);
        EXPECT_LT(client.stats().lead, 250ms);
    }
    expect_convergence();
}

TEST_F(Corrections, TheLeadComesBackDownAfterAHitch) {
    const Duration usual = client.stats().lead;
    bed.pause(client);
    bed.run(200ms);
    bed.pause(client, false);
    bed.run(10s);
    EXPECT_LT(std::chrono::abs(client.stats().lead - usual), 10ms);
}

TEST_F(Corrections, AClientThatHearsNothingForLongerThanItsHistorySnaps) {
    input.move = {1, 0};
    cut_downlink();
    hero.edit<Body>().position.y = 10;
    bed.run(4s);
    mend();
    bed.run(2s);
    EXPECT_EQ(pawn().get<Body>().position.y, 10);
    EXPECT_LT(client.stats().lead, 400ms);
    expect_convergence();
}

TEST(PredictionProperty, UnderAnyFaultsEveryCommandEndsOnceAndTheWorldsConverge) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        SCOPED_TRACE(seed);
        Random dice(seed);
        Scene scene({.seed = seed,
                     .link = {.latency = from_seconds(dice.between(0, 0.2)),
                              .jitter = from_seconds(dice.between(0, 0.03)),
                              .loss = dice.between(0, 0.25),
                              .burst = dice.between(1, 4),
                              .duplicates = dice.between(0, 0.1),
                              .reordering = dice.between(0, 0.25)}});
        scene.warm_up();
        std::vector<Prediction> predictions{{}};
        std::vector<int> endings;
        for (int id = 0; id < 150; ++id) {
            scene.input.move = {dice.between(-1, 1), dice.between(-1, 1)};
            if (dice.chance(0.2)) scene.on_server.vetoes.insert(id);
            if (dice.chance(0.1)) scene.hero.edit<Body>().position.x += 1;
            if (dice.chance(0.05)) scene.bed.player(scene.client).release(scene.hero);
            if (dice.chance(0.5)) scene.bed.player(scene.client).control(scene.hero);
            endings.push_back(0);
            const Prediction base = dice.chance(0.3) ? predictions.back() : Prediction{};
            predictions.push_back(scene.pawn().command(Cast{.id = id, .bolts = 1}, base));
            predictions.back().on_rejected_or_caught_up([&endings, id] { ++endings[id]; });
            scene.bed.pause(scene.client, dice.chance(0.05));
            scene.bed.run_ticks(dice.below(8));
        }
        scene.bed.pause(scene.client, false);
        scene.expect_convergence();

        const auto accepted =
            std::ranges::count(predictions, std::optional(Verdict::accepted), &Prediction::verdict);
        const std::vector<int> ran = scene.on_server.ids();
        std::int64_t bolts = 0;
        for ([[maybe_unused]] const Actor bolt : scene.client.world().actors<Bolt>()) ++bolts;
        EXPECT_GT(accepted, 10);
        EXPECT_EQ(std::ranges::adjacent_find(ran, std::greater_equal{}), ran.end());
        EXPECT_THAT(endings, testing::Each(1));
        EXPECT_EQ(scene.pawn().get<Purse>().mana, full_mana - accepted);
        EXPECT_EQ(bolts, accepted);
        EXPECT_THAT(scene.problems(), IsEmpty());
    }
}

}  // namespace
}  // namespace ft::playground
