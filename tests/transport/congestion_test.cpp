#include "transport/congestion_scenarios.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t seeds = 20;

double send_rate(const ConnectionPair& pair) { return pair.server.connection.stats().bandwidth; }

class AtTickRate : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Congestion, AtTickRate, testing::Values(15, 30, 60, 128),
                         testing::PrintToStringParamName());

TEST_P(AtTickRate, AJoinOverANarrowLinkIsQuickAndBarelyOverflowsItsQueue) {
    const Faults narrow{.latency = 50ms, .loss = 0.05, .bits_per_second = 2e6, .queue = 100ms};
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const Join result = join(narrow, 230'000, seed, GetParam());
        EXPECT_LT(result.seconds, 2) << "seed " << seed;
        EXPECT_LT(result.dropped, 0.05) << "seed " << seed;
    }
}

TEST_P(AtTickRate, AGreedySenderFillsALinkButNotItsQueue) {
    for (const double bits_per_second : {128e3, 512e3, 2e6}) {
        const Faults deep{.latency = 50ms, .bits_per_second = bits_per_second, .queue = 1s};
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            const Saturation result = saturate(deep, 20s, seed, GetParam());
            EXPECT_LT(result.queue_ms, 100) << bits_per_second << " bit/s, seed " << seed;
            EXPECT_GT(result.link_used, 0.8) << bits_per_second << " bit/s, seed " << seed;
        }
    }
}

TEST_P(AtTickRate, AnOrdinaryGameIsNeverThrottledByJitterOrModestLoss) {
    for (const Duration latency : {15ms, 200ms}) {
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            const Faults faults{.latency = latency, .jitter = 20ms, .loss = 0.05};
            ConnectionPair pair(faults, seed, GetParam());
            std::size_t refused = 0;
            play(pair, 60'000, refused);
            pair.run(20s);
            EXPECT_EQ(refused, 0U) << "seed " << seed;
            EXPECT_GE(send_rate(pair), initial_send_rate) << "seed " << seed;
        }
    }
}

TEST(Congestion, DoesNotInflateWhileIdleAndThenRampsQuickly) {
    ConnectionPair pair({.latency = 50ms, .loss = 0.05});
    std::size_t refused = 0;
    play(pair, 12'000, refused);
    pair.run(60s);
    EXPECT_EQ(send_rate(pair), initial_send_rate);

    play(pair, 500'000, refused);
    pair.run(2s);
    EXPECT_GT(refused, 0U);
    refused = 0;
    pair.run(5s);
    EXPECT_EQ(refused, 0U);
}

TEST(Congestion, NeverGoesPastItsCeiling) {
    ConnectionPair pair({.latency = 10ms});
    std::size_t refused = 0;
    play(pair, 2 * max_send_rate, refused);
    pair.run(4s);
    EXPECT_EQ(send_rate(pair), max_send_rate);
}

TEST(Congestion, HeavyLossLowersTheRateToAFloorAndItRecovers) {
    ConnectionPair pair({.latency = 50ms, .jitter = 20ms, .loss = 0.25, .reordering = 0.1});
    std::size_t refused = 0;
    play(pair, 200'000, refused);
    pair.run(30s);
    EXPECT_LT(send_rate(pair), initial_send_rate / 2);
    const std::size_t before = pair.client.payload_bytes_read;
    pair.run(10s);
    EXPECT_GT(pair.client.payload_bytes_read - before, 80'000U);

    pair.route->set_faults({.latency = 50ms}, {.latency = 50ms});
    pair.run(15s);
    EXPECT_GT(send_rate(pair), 200'000);
}

TEST(Congestion, ALinkThatDropsWithoutQueueingIsNotFlooded) {
    ConnectionPair pair({.latency = 50ms, .bits_per_second = 400e3, .queue = 30ms}, 1, 60);
    std::size_t refused = 0;
    play(pair, 200'000, refused);
    EXPECT_GT(measure_link(pair, 400e3, 30s).link_used, 0.7);
    const FaultStats& stats = pair.route->outgoing_stats();
    EXPECT_LT(share(stats.overflowed, stats.offered), 0.2);
}

TEST(Congestion, FollowsALinkWhoseCapacityChanges) {
    Faults link{.latency = 50ms, .bits_per_second = 2e6, .queue = 1s};
    ConnectionPair pair(link);
    std::size_t refused = 0;
    play(pair, 1e6, refused);
    for (const double bits_per_second : {2e6, 256e3, 2e6}) {
        link.bits_per_second = bits_per_second;
        pair.route->set_faults(link, link);
        pair.run(15s);
        const Saturation result = measure_link(pair, bits_per_second, 10s);
        EXPECT_LT(result.queue_ms, 100) << bits_per_second;
        EXPECT_GT(result.link_used, 0.8) << bits_per_second;
    }
}

TEST(Congestion, ALongerRouteIsNotTakenForAQueueForLong) {
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        ConnectionPair pair({.latency = 15ms, .jitter = 5ms}, seed);
        std::size_t refused = 0;
        play(pair, 60'000, refused);
        pair.run(5s);
        pair.route->set_faults({.latency = 200ms, .jitter = 5ms}, {.latency = 200ms});
        pair.run(3s);
        refused = 0;
        pair.run(5s);
        EXPECT_EQ(refused, 0U) << "seed " << seed;
    }
}

TEST(Congestion, MessagesAloneKeepToTheRateHoweverOftenTheyAreFlushed) {
    ConnectionPair pair({.latency = 50ms, .bits_per_second = 256e3, .queue = 1s});
    pair.server.eager = pair.client.eager = true;
    for (int i = 0; i < 4; ++i)
        ASSERT_TRUE(
            pair.server.connection.send_message(Channel::reliable, ByteVector(max_reliable_size)));
    pair.run(5s);
    const Saturation result = measure_link(pair, 256e3, 20s);
    EXPECT_LT(result.queue_ms, 100);
    EXPECT_GT(result.link_used, 0.8);
}

TEST(Congestion, PacketsPastTheAllowanceLeaveATrickleForTheRest) {
    Connection connection{Time{}};
    const ByteVector full(max_payload_size);
    std::size_t allowed = 0;
    for (Time now{}; now < Time{3s}; now += 5ms) {
        if (now >= Time{1s}) allowed += connection.allowance(now) >= max_payload_size ? 1 : 0;
        connection.write(full, now);
    }
    EXPECT_GE(allowed, 3U);
    EXPECT_LE(allowed, 4U);
}

}  // namespace
}  // namespace ft::test
