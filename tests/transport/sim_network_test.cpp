#include "foretick/transport/sim_network.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace ft {
namespace {

using namespace std::chrono_literals;

struct Arrival {
    int number;
    Duration delay;
    friend bool operator==(const Arrival&, const Arrival&) = default;
};

struct Trial {
    std::vector<Arrival> arrivals;
    FaultStats stats;

    [[nodiscard]] bool in_order() const {
        return std::ranges::is_sorted(arrivals, {}, &Arrival::number);
    }
};

enum class Direction { outgoing, incoming };

// Sends a numbered datagram each millisecond. On the wire each is 125 bytes, or 1,000 bits.
Trial run_trial(const Faults& faults, int count, Direction direction = Direction::outgoing,
                std::uint64_t seed = 1) {
    SimNetwork network;
    const auto plain = network.add_link();
    FaultyLink faulty(network.add_link(), faults, seed);
    const bool outgoing = direction == Direction::outgoing;
    Link& from = outgoing ? faulty : *plain;
    Link& to = outgoing ? *plain : faulty;
    Trial trial;
    std::array<std::uint8_t, 97> bytes{};
    for (int step = 0; step < count + 1000; ++step) {
        const Time now{step * 1ms};
        std::memcpy(bytes.data(), &step, sizeof step);
        if (step < count) from.send(to.address(), bytes, now);
        from.flush(now);
        while (const auto datagram = to.receive(now)) {
            int number = 0;
            std::memcpy(&number, datagram->bytes.data(), sizeof number);
            EXPECT_EQ(datagram->from, from.address());
            trial.arrivals.push_back({number, (step - number) * 1ms});
        }
    }
    trial.stats = outgoing ? faulty.outgoing_stats() : faulty.incoming_stats();
    return trial;
}

TEST(SimNetwork, LinksHaveTheirOwnAddressesAndOutliveIt) {
    auto network = std::make_unique<SimNetwork>();
    const auto first = network->add_link();
    auto second = network->add_link();
    network.reset();
    EXPECT_EQ(first->address().to_string(), "10.0.0.1:7777");
    EXPECT_FALSE(first->secure());
    const Address other = second->address();
    first->send(other, {}, {});
    EXPECT_TRUE(second->receive({}));
    second.reset();
    first->send(other, {}, {});
    first->send(Address{}, {}, {});
    EXPECT_FALSE(first->receive({}));
}

TEST(SimNetwork, SecureLinksKnowWhoIsWho) {
    SimNetwork network(true);
    const FaultyLink server(network.add_link(), {}, 1);
    EXPECT_TRUE(server.secure());
    const std::uint64_t first = server.identity(network.add_link()->address());
    EXPECT_NE(first, 0U);
    EXPECT_NE(first, server.identity(network.add_link()->address()));
}

TEST(SimNetwork, AFullInboxLosesDatagrams) {
    const auto link = SimNetwork().add_link();
    for (std::size_t i = 0; i <= max_waiting_datagrams; ++i) link->send(link->address(), {}, {});
    std::size_t count = 0;
    while (link->receive({})) ++count;
    EXPECT_EQ(count, max_waiting_datagrams);
}

TEST(FaultyLink, DelaysBothDirections) {
    for (const Direction direction : {Direction::outgoing, Direction::incoming})
        EXPECT_EQ(run_trial({.latency = 30ms}, 2, direction).arrivals,
                  (std::vector<Arrival>{{0, 30ms}, {1, 30ms}}));
}

TEST(FaultyLink, JitterStaysInRangeAndKeepsOrder) {
    const Trial trial = run_trial({.latency = 50ms, .jitter = 20ms}, 2000);
    const auto [least, most] = std::ranges::minmax(trial.arrivals, {}, &Arrival::delay);
    EXPECT_TRUE(trial.in_order());
    EXPECT_GE(least.delay, 30ms);
    EXPECT_LE(most.delay, 70ms);
    EXPECT_GT(most.delay - least.delay, 10ms);
}

TEST(FaultyLink, LosesTheStatedShareInRunsOfTheStatedLength) {
    for (const double burst : {1.0, 5.0}) {
        const Trial trial = run_trial({.loss = 0.1, .burst = burst}, 50'000);
        double runs = 0;
        for (std::size_t i = 1; i < trial.arrivals.size(); ++i)
            runs += trial.arrivals[i].number > trial.arrivals[i - 1].number + 1 ? 1 : 0;
        const auto lost = static_cast<double>(trial.stats.lost);
        EXPECT_EQ(trial.stats.lost + trial.arrivals.size(), trial.stats.offered);
        EXPECT_NEAR(lost, 5000, 500);
        EXPECT_NEAR(lost / runs, std::max(burst, 1 / 0.9), 0.1 * burst);
    }
}

TEST(FaultyLink, DuplicatesAndReorders) {
    const Trial repeated = run_trial({.duplicates = 0.2}, 5000);
    EXPECT_NEAR(static_cast<double>(repeated.arrivals.size()), 6000, 100);
    const Trial shuffled = run_trial({.reordering = 0.2, .reorder_delay = 10ms}, 5000);
    EXPECT_EQ(shuffled.arrivals.size(), 5000U);
    EXPECT_FALSE(shuffled.in_order());
    EXPECT_EQ(std::ranges::max(shuffled.arrivals, {}, &Arrival::delay).delay, 10ms);
}

TEST(FaultyLink, ANarrowLinkQueuesAndThenDrops) {
    const Trial trial = run_trial({.bits_per_second = 500'000, .queue = 100ms}, 10'000);
    EXPECT_NEAR(static_cast<double>(trial.stats.delivered), 5050, 1);
    EXPECT_EQ(trial.stats.overflowed, 10'000 - trial.stats.delivered);
    EXPECT_EQ(trial.stats.bytes_delivered, 125 * trial.stats.delivered);
    EXPECT_NEAR(to_seconds(trial.stats.queued) / 5050, 0.1, 0.002);
}

TEST(FaultyLink, BlacksOutTheEndOfEachPeriod) {
    const Trial trial = run_trial({.blackout = 30ms, .blackout_every = 100ms}, 1000);
    EXPECT_EQ(trial.arrivals.size(), 700U);
    for (const Arrival& arrival : trial.arrivals) ASSERT_LT(arrival.number % 100, 70);
}

TEST(FaultyLink, RepeatsFromItsSeed) {
    const Faults faults{.latency = 20ms, .jitter = 10ms, .loss = 0.2, .reordering = 0.1};
    const auto run = [&](std::uint64_t seed) {
        return run_trial(faults, 500, Direction::incoming, seed).arrivals;
    };
    EXPECT_EQ(run(7), run(7));
    EXPECT_NE(run(7), run(8));
}

TEST(Faults, CheckNamesTheBadSetting) {
    const auto message = [](const Faults& faults) {
        const Result<> valid = check(faults);
        return valid ? "" : valid.error().message;
    };
    EXPECT_EQ(message({.loss = 1, .blackout = 1s, .blackout_every = 1s}), "");
    EXPECT_EQ(message({.loss = 5}), "the network's loss must be a share from 0 to 1, not 5");
    EXPECT_THAT(message({.latency = -1ms}), testing::HasSubstr("latency"));
    EXPECT_THAT(message({.burst = 0.5}), testing::HasSubstr("burst"));
    EXPECT_THAT(message({.duplicates = std::nan("")}), testing::HasSubstr("duplicates"));
    EXPECT_THAT(message({.bits_per_second = -1}), testing::HasSubstr("bits_per_second"));
    EXPECT_THAT(message({.blackout = 1s}), testing::HasSubstr("blackout_every"));
}

}  // namespace
}  // namespace ft
