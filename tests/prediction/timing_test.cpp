#include "prediction/shooter.hpp"

namespace ft::shooter {
namespace {

double mean_wait_ms(Range& range, Duration duration) {
    const auto stats = [&] { return range.bed.server().stats(range.bed.player(range.client)); };
    const PlayerStats before = stats();
    range.bed.run(duration);
    const PlayerStats after = stats();
    return 1000 * to_seconds(after.input_wait - before.input_wait) /
           static_cast<double>(after.inputs_received - before.inputs_received);
}

std::uint64_t missing(Range& range) {
    return range.bed.server().stats(range.bed.player(range.client)).inputs_missing;
}

TEST(Presses, OneBetweenTwoTicksRunsOnce) {
    Range range({.link = {.latency = 50ms}, .updates_per_tick = 8});
    for (int press = 0; press < 8; ++press) {
        range.input.jump = true;
        range.bed.run(102ms);  // So that they fall on every part of a tick.
    }
    range.bed.run(1s);
    EXPECT_EQ(range.hero.get<Hero>().jumps, 8);
    EXPECT_EQ(range.corrections(), 0U);
}

TEST(Presses, OneInAFrameOfSeveralTicksRunsOnce) {
    Range range;
    range.bed.pause(range.client);
    range.bed.run(100ms);
    range.input.jump = true;
    range.bed.pause(range.client, false);
    range.bed.run(1s);
    EXPECT_EQ(range.hero.get<Hero>().jumps, 1);
}

TEST(Presses, AreNotRepeatedWithTheHeldInput) {
    Range range;
    range.input = {.move = 1, .jump = true};
    range.run_client_tick();
    range.bed.link(range.client).set_faults({.loss = 1}, {.latency = 100ms});
    range.bed.run(1s);
    EXPECT_EQ(range.hero.get<Hero>().jumps, 1);
    EXPECT_NEAR(range.hero.get<Body>().position.x, 16 * 0.1, 1e-4);
}

TEST(Presses, ALateOneRunsOnceAndStaysPredictedMeanwhile) {
    Range range;
    range.bed.link(range.client).set_faults({.loss = 1}, {.latency = 100ms});
    range.input.jump = true;
    range.run_client_tick();
    const auto still_shown = [&] { ASSERT_EQ(range.client.pawn().get<Hero>().jumps, 1); };
    range.watch(250ms, still_shown);
    EXPECT_EQ(range.hero.get<Hero>().jumps, 0);
    range.bed.link(range.client).set_faults({.latency = 100ms}, {.latency = 100ms});
    range.watch(1s, still_shown);
    EXPECT_EQ(range.hero.get<Hero>().jumps, 1);
}

TEST(Presses, EachArrivesOnceAmidLoss) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Range range({.seed = seed,
                     .link = {.latency = 60ms,
                              .jitter = 10ms,
                              .loss = 0.3,
                              .duplicates = 0.1,
                              .reordering = 0.1},
                     .encrypted = false});
        for (int press = 0; press < 40; ++press) {
            range.input.jump = true;
            range.bed.run(70ms);
        }
        range.bed.run(2s);
        EXPECT_EQ(range.hero.get<Hero>().jumps, 40) << "seed " << seed;
    }
}

TEST(Presses, TheHostsAreKeptBetweenTicksToo) {
    TestBed bed(game(), {.server = {.host = true}, .updates_per_tick = 8});
    const Actor hero = bed.world().spawn("Hero");
    bed.world().find(bed.world().local_player()).control(hero);
    int reads = 0;
    bed.server().sample<Input>([&] { return Input{.jump = ++reads == 4}; });
    bed.run_ticks(5);
    EXPECT_EQ(hero.get<Hero>().jumps, 1);
}

TEST(Lead, IsSmallOnACleanLinkAndGrowsWithLoss) {
    Range clean({.link = {.latency = 100ms}, .encrypted = false, .updates_per_tick = 8});
    clean.bed.run(60s);
    EXPECT_LT(mean_wait_ms(clean, 5s), 22);
    EXPECT_EQ(missing(clean), 0U);

    Range lossy(
        {.link = {.latency = 100ms, .loss = 0.2}, .encrypted = false, .updates_per_tick = 8});
    lossy.bed.run(20s);
    const std::uint64_t before = missing(lossy);
    EXPECT_GT(mean_wait_ms(lossy, 20s), 60);
    EXPECT_LE(missing(lossy) - before, 2U);
}

TEST(Lead, NoInputIsLateWithoutLatencyAtFifteenHertz) {
    Range range({.updates_per_tick = 1}, {}, 15);
    range.input.move = 1;
    range.bed.run(60s);
    EXPECT_EQ(missing(range), 0U);
    EXPECT_EQ(range.corrections(), 0U);
}

TEST(Lead, FollowsAChangeOfRouteEitherWay) {
    Range range({.link = {.latency = 20ms}, .encrypted = false});
    range.input.move = 1;
    for (const Duration latency : {250ms, 20ms, 60ms}) {
        range.bed.link(range.client).set_faults({.latency = latency}, {.latency = latency});
        range.bed.run(12s);
        const std::uint64_t before = missing(range);
        EXPECT_LT(mean_wait_ms(range, 2s), 70);
        EXPECT_EQ(missing(range), before);
    }
}

TEST(Lead, RecoversAtOnceFromALongStallOfTheServer) {
    SimNetwork network(true);
    const Environment environment = system_environment();
    Server server = *Server::create(game(), network.add_link(), {}, environment);
    Client client = *Client::create(
        game(), std::make_unique<FaultyLink>(network.add_link(), Faults{.latency = 50ms}, 1),
        {server.address()}, {}, environment);
    server.on_join([&](Player player) { player.control(server.world().spawn("Hero")); });
    Random random;
    client.sample<Input>([&] { return Input{.move = static_cast<float>(random.between(-1, 1))}; });
    Time now;
    const auto run = [&](Duration duration, bool with_server) {
        for (const Time end = now + duration; now < end; now += 4ms) {
            if (with_server) server.update(now);
            client.update(now);
        }
    };
    run(2s, true);
    run(3s, false);
    run(1500ms, true);
    EXPECT_LT(client.stats().lead, 400ms);
    const std::uint64_t corrections = client.stats().corrections;
    run(3s, true);
    EXPECT_EQ(client.stats().corrections, corrections);
}

TEST(Rates, SendRatesAreIndependentOfTheTickRate) {
    Range range({.link = {.latency = 50ms}, .server = {.send_rate = 25}}, {.send_rate = 20});
    const Actor other = range.bed.world().spawn("Hero");
    other.drive(Input{.move = 1});
    range.input.move = -1;
    range.bed.run(2s);
    const ConnectionStats before = range.client.stats().connection;
    float last = range.drawn_x(other);
    range.bed.run(8ms);
    range.watch(4s, [&] {
        range.input.jump = range.bed.world().tick().number % 30 == 0;
        const float x = range.drawn_x(other);
        ASSERT_NEAR(x - std::exchange(last, x), 0.05, 0.015);
    });
    const ConnectionStats after = range.client.stats().connection;
    EXPECT_NEAR(static_cast<double>(after.packets_received - before.packets_received), 100, 2);
    EXPECT_LT(after.packets_sent - before.packets_sent, 4U * (20 + 25) + 4);
    EXPECT_EQ(range.corrections(), 0U);
    EXPECT_EQ(missing(range), 0U);
}

TEST(InputDelay, PostponesInputsAndCommandsAndShortensTheLead) {
    const Range direct;
    Range range({.link = {.latency = 100ms}}, {.input_delay = 100ms});
    EXPECT_NEAR(to_seconds(direct.client.stats().lead - range.client.stats().lead), 0.1, 0.005);

    range.input.jump = true;
    range.client.pawn().command(Stow{3});
    const Tick asked = range.client.world().tick();
    ASSERT_TRUE(range.bed.run_until([&] { return range.client.pawn().get<Hero>().jumps == 1; }));
    EXPECT_EQ(range.client.world().tick() - asked, 7);
    EXPECT_EQ(range.client.pawn().get<Hero>().bag.size(), 1U);
    range.bed.run(1s);
    EXPECT_EQ(range.hero.get<Hero>().bag.at(3), 1);
    EXPECT_EQ(range.corrections(), 0U);
}

TEST(InputDelay, LongerThanTheRoundTripStillPredictsRight) {
    Range range({.link = {.latency = 10ms}}, {.input_delay = 500ms});
    Random random;
    range.watch(3s, [&] { range.input.move = static_cast<float>(random.between(-1, 1)); });
    EXPECT_EQ(range.corrections(), 0U);
}

TEST(InputDelay, ChangesInPlayWithoutACorrection) {
    Range range({.link = {.latency = 100ms}});
    Random random;
    for (const Duration delay : {1000ms, 0ms, 100ms, 1000ms, 0ms}) {
        ASSERT_TRUE(range.client.set_input_delay(delay));
        const Prediction stowed = range.client.pawn().command(Stow{3});
        range.watch(1s, [&] { range.input.move = static_cast<float>(random.between(-1, 1)); });
        EXPECT_EQ(stowed.verdict(), Verdict::accepted);
        EXPECT_EQ(range.client.stats().lead < 20ms, delay == 1s);
    }
    EXPECT_EQ(range.corrections(), 0U);
    EXPECT_FALSE(range.client.set_input_delay(1001ms));
}

TEST(InterpolationDelay, ChangesInPlay) {
    Range range({.link = {.latency = 100ms}});
    const double natural = to_seconds(range.client.stats().interpolation_delay);
    ASSERT_TRUE(range.client.set_interpolation_delay(0s));
    range.bed.run(4s);
    EXPECT_NEAR(to_seconds(range.client.stats().interpolation_delay), 0, 0.002);
    ASSERT_TRUE(range.client.set_interpolation_delay(std::nullopt));
    range.bed.run(4s);
    EXPECT_NEAR(to_seconds(range.client.stats().interpolation_delay), natural, 0.005);
    EXPECT_FALSE(range.client.set_interpolation_delay(-1ms));
}

}  // namespace
}  // namespace ft::shooter
