#include <algorithm>
#include <utility>

#include "playground.hpp"

namespace ft::playground {
namespace {

constexpr std::uint64_t history_ticks = 180;

/// Runs one update of the bed, and returns how many ticks the client resimulated in it.
std::uint64_t resimulated_in_an_update(Scene& scene) {
    const std::uint64_t before = scene.client.stats().ticks_resimulated;
    scene.bed.run(1ns);
    return scene.client.stats().ticks_resimulated - before;
}

TEST(SlowClient, AtTenFramesASecondKeepsLatencyQueuesAndResimulationsBounded) {
    constexpr int ticks_per_frame = 6;
    // The simulated link moves only with the client's frames, so a round trip takes three of them.
    // The lead adds one more, and a margin.
    constexpr int most_lead = 5 * ticks_per_frame;
    Scene scene({.link = {.latency = 50ms}, .encrypted = false, .updates_per_tick = 1});
    scene.input.move = {1, 0};
    scene.warm_up();
    const auto run_frame = [&] {
        scene.pawn().command(Cast{});
        scene.bed.pause(scene.client);
        for (int tick = 1; tick < ticks_per_frame; ++tick) {
            scene.hero.edit<Body>().position.y += 0.1F;  // So that every packet is a correction.
            scene.bed.run_ticks(1);
        }
        scene.bed.pause(scene.client, false);
        return resimulated_in_an_update(scene);
    };
    for (int frame = 0; frame < 100; ++frame) run_frame();
    const PlayerStats settled = scene.bed.server().stats(scene.bed.player(scene.client));
    const Duration settled_lead = scene.client.stats().lead;
    EXPECT_LE(scene.bed.world().ticks(settled_lead), most_lead);

    for (int frame = 0; frame < 600; ++frame) {
        const std::uint64_t resimulated = run_frame();
        const ClientStats stats = scene.client.stats();
        ASSERT_GT(resimulated, 0);
        ASSERT_LE(resimulated, most_lead);
        ASSERT_LE(stats.lead, settled_lead + 10ms);
        ASSERT_LT(stats.interpolation_delay, 150ms);
        ASSERT_LE(stats.commands_sent - stats.commands_accepted, 5);
    }
    const PlayerStats later = scene.bed.server().stats(scene.bed.player(scene.client));
    EXPECT_EQ(later.inputs_missing, settled.inputs_missing);
    EXPECT_LE(later.memory, settled.memory);
}

class OldServer : public testing::TestWithParam<std::int64_t> {};

TEST_P(OldServer, AVehicleIsReconciledWithinARoundTripOfTakingItAndTheHeroOfLeavingIt) {
    constexpr std::int64_t round_trip_and_a_few = 12 + 4;
    Scene scene({.link = {.latency = 100ms}, .server = {.first_tick = {GetParam()}}});
    Actor taken = scene.bed.world().spawn("Cart");
    scene.input.move = {1, 0};
    scene.client.sample<Pedal>([] { return Pedal{3}; });
    scene.warm_up();
    scene.bed.run(30s);
    Actor left = scene.hero;
    for (const double metres_a_second : {3, 6, 3, 6}) {
        const std::uint64_t corrections = scene.corrections();
        scene.bed.player(scene.client).release(left);
        scene.bed.player(scene.client).control(taken);
        scene.bed.run_ticks(2);
        taken.edit<Body>().position.y += 5;
        scene.bed.run_ticks(round_trip_and_a_few - 2);
        ASSERT_EQ(scene.client.pawn().id(), taken.id());
        EXPECT_EQ(scene.client.pawn().get<Body>().position.y, taken.get<Body>().position.y);
        EXPECT_EQ(scene.corrections(), corrections + 1);

        scene.bed.run_ticks(4);
        const float start = taken.get<Body>().position.x;
        scene.bed.run_ticks(60);
        EXPECT_NEAR(taken.get<Body>().position.x - start, metres_a_second, 1e-2);
        EXPECT_EQ(scene.corrections(), corrections + 1);
        std::swap(left, taken);
    }
    EXPECT_THAT(scene.problems(), testing::IsEmpty());
    scene.expect_convergence();
}

// The vehicle changes hands as the tick's low 16 or 32 bits wrap around, or far past both.
INSTANTIATE_TEST_SUITE_P(FirstTicks, OldServer,
                         testing::Values((std::int64_t{1} << 16) - 2000,
                                         (std::int64_t{1} << 32) - 2000, std::int64_t{1} << 47));

TEST(OldCorrections, OneFromBeforeTheHistorySnapsWithBoundedWork) {
    Scene scene({.link = {.latency = 50ms}, .encrypted = false});
    scene.input.move = {1, 0};
    scene.warm_up();
    scene.bed.link(scene.client).set_faults(scene.link, {.latency = 3500ms});
    scene.hero.edit<Body>().position.y = 10;
    std::uint64_t longest = 0;
    for (const Time end = scene.bed.now() + 5s; scene.bed.now() < end;)
        longest = std::max(longest, resimulated_in_an_update(scene));
    EXPECT_EQ(longest, history_ticks);
    EXPECT_EQ(scene.pawn().get<Body>().position.y, 10);

    scene.mend();
    scene.bed.run(10s);
    EXPECT_LT(scene.client.stats().lead, 400ms);
    scene.expect_convergence();
}

}  // namespace
}  // namespace ft::playground
