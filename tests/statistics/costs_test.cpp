#include <algorithm>
#include <set>
#include <thread>

#include "prediction/uplink_meter.hpp"
#include "statistics/fair.hpp"

namespace ft::fair {
namespace {

using enum CostKind;

void expect_sums(const History& history, const ConnectionStats& now,
                 const ConnectionStats& before = {}) {
    EXPECT_EQ(bits(history.sent), 8 * (now.bytes_sent - before.bytes_sent));
    EXPECT_EQ(bits(history.received), 8 * (now.bytes_received - before.bytes_received));
    for (const std::vector<Cost>* costs : {&history.sent, &history.received}) {
        EXPECT_EQ(find(*costs, malformed).count, 0U);
        EXPECT_LE(find(*costs, pieces).bits, bits(*costs));
        EXPECT_TRUE(std::ranges::is_sorted(*costs, std::greater{}, &Cost::bits));
        EXPECT_EQ(find(*costs, record, "Bee", "Body.idle").bits, 0U);
    }
}

/// Without the headers, which go on while one side waits.
std::vector<std::string> lines(const std::vector<Cost>& costs) {
    std::vector<std::string> lines;
    for (const Cost& cost : costs) {
        if (cost.kind == transport) continue;
        lines.push_back(std::string(to_string(cost.kind)) + " " + cost.class_name + " " +
                        cost.name + " " + std::to_string(cost.bits) + " " +
                        std::to_string(cost.count));
    }
    return lines;
}

TEST(Costs, AddUpToTheBytesOnTheWireAndAreTheSameAtBothEnds) {
    Fair fair({.link = {.latency = 30ms}, .encrypted = false});
    fair.bed.server().keep_history(true);
    Client& client = fair.add_client();
    client.keep_history(true);
    // Packets start with a byte of their own, and other datagrams are short and few.
    std::map<std::uint8_t, std::uint64_t> arrived;
    fair.bed.tap(client, [&](Bytes datagram) { arrived[datagram[0]] += datagram.size() - 1; });
    fair.bed.run(1s);
    fair.stir(600);
    fair.bed.run(2s);
    fair.bed.pause(fair.bed.server());
    fair.bed.run(300ms);

    const History server = fair.bed.server().history(fair.bed.player(client));
    const auto packets =
        *std::ranges::max_element(arrived, {}, [](auto each) { return each.second; });
    EXPECT_EQ(bits(server.sent), 8 * packets.second);
    EXPECT_EQ(bits(client.history().received), 8 * packets.second);
    EXPECT_EQ(lines(server.sent), lines(client.history().received));
    std::set<CostKind> kinds;
    for (const Cost& cost : server.sent) kinds.insert(cost.kind);
    EXPECT_THAT(kinds, testing::ElementsAre(record, motion, predicted, large_field, call, event,
                                            session, framing, transport, pieces));
    for (const std::vector<Cost>& up : {server.received, client.history().sent}) {
        EXPECT_GT(find(up, input, "", "Stick").count, 500U);
        EXPECT_GE(find(up, command, "", "Buy").count, client.stats().commands_sent);
        EXPECT_EQ(find(up, call, "", "Wave").count, client.stats().commands_sent);
        EXPECT_EQ(find(up, session).count, 1U);
    }
}

TEST(Costs, AddUpOnAnyLinkFromAnyMoment) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        TestBedOptions options{.seed = seed, .encrypted = false};
        options.link = {.latency = 10ms * seed,
                        .jitter = 5ms,
                        .loss = 0.02 * static_cast<double>(seed),
                        .duplicates = 0.05,
                        .reordering = 0.05,
                        .bits_per_second = seed % 2 == 0 ? 150'000.0 : 0};
        options.server.motion_stream = static_cast<MotionStream>(seed % 3);
        options.server.send_rate = seed % 4 == 0 ? 10 : 0;
        Fair fair(options);
        Server& server = fair.bed.server();
        Client& client = fair.join();
        const Player player = fair.bed.player(client);
        for (int round = 0; round < 3; ++round) {
            fair.stir(20);
            const ConnectionStats theirs = server.stats(player).connection;
            const ConnectionStats ours = client.stats().connection;
            server.keep_history(true);
            client.keep_history(true);
            fair.stir(80);
            expect_sums(server.history(player), server.stats(player).connection, theirs);
            expect_sums(client.history(), client.stats().connection, ours);
            server.keep_history(false);
            client.keep_history(false);
        }
        EXPECT_TRUE(client.playing());
    }
}

TEST(Costs, AFieldIsChargedItsOwnBitsWhereverItTravels) {
    Fair fair(TestBedOptions{});
    Client& client = fair.join();
    const Actor rock = fair.bed.world().spawn("Rock");
    const Actor stall = fair.bed.world().spawn("Stall");
    fair.bed.run(1s);
    client.keep_history(true);
    rock.edit<Body>().health = 5;
    stall.edit<Bag>().scroll.assign(3000, 1);
    fair.bed.player(client).controlled().front().edit<Bag>().items[3] = 4;
    fair.bed.run(1s);
    stall.edit<Bag>().scroll.assign(5000, 1);
    for (int tick = 0; tick < 90; ++tick) {
        rock.edit<Body>().position.x += static_cast<float>(tick % 2);
        fair.bed.run_ticks(1);
    }

    const std::vector<Cost> costs = client.history().received;
    const Cost health = find(costs, record, "Rock", "Body.health");
    EXPECT_GT(health.count, 0U);
    EXPECT_EQ(health.bits, 10 * health.count);
    const Cost in_parts = find(costs, record, "Stall", "Bag.scroll");
    ASSERT_GT(in_parts.count, 0U);
    EXPECT_NEAR(static_cast<double>(in_parts.bits) / static_cast<double>(in_parts.count), 3000 * 8,
                100);
    EXPECT_NEAR(static_cast<double>(find(costs, large_field, "Stall", "Bag.scroll").bits), 40'000,
                200);
    EXPECT_GT(find(costs, motion, "Rock", "Body.position").count, 60U);
    EXPECT_EQ(find(costs, motion, "Rock", "Body.heading").bits, 0U);
    const Cost heading = find(costs, predicted, "Hero", "Body.heading");
    EXPECT_GT(heading.count, 100U);
    EXPECT_NEAR(static_cast<double>(heading.bits_per_second), 30 * 35, 30 * 3);
    EXPECT_GT(find(costs, predicted, "Hero", "Bag.items").bits, 32U);
    EXPECT_EQ(find(costs, predicted, "Hero", "Body.health").bits, 0U);
    EXPECT_EQ(find(costs, predicted, "Hero", "Bag.coins").bits, 0U);
}

TEST(Costs, AMessageCountsAsItLeavesAndNotAsItIsQueued) {
    Fair fair({.link = {.latency = 20ms, .bits_per_second = 100'000}});
    Server& server = fair.bed.server();
    const Player player = fair.bed.player(fair.join());
    server.keep_history(true);
    ASSERT_TRUE(player.controlled().front().call(Shout{std::string(30'000, 'o')}));
    const ConnectionStats before = server.stats(player).connection;
    fair.bed.run_ticks(2);
    const Cost begun = find(server.history().sent, call, "", "Shout");
    EXPECT_GT(begun.bits, 0U);
    EXPECT_EQ(begun.count, 0U);
    expect_sums(server.history(), server.stats(player).connection, before);
    fair.bed.run(20s);
    const Cost shout = find(server.history().sent, call, "", "Shout");
    EXPECT_NEAR(static_cast<double>(shout.bits), 30'000 * 8, 200);
    EXPECT_EQ(shout.count, 1U);
}

TEST(Costs, TheServersIncludePlayersWhoHaveLeft) {
    Fair fair;
    Server& server = fair.bed.server();
    server.keep_history(true);
    const Player stays = fair.bed.player(fair.join());
    const Player leaves = fair.bed.player(fair.join());
    fair.stir(30);
    const std::uint64_t theirs = bits(server.history(leaves).sent);
    EXPECT_EQ(bits(server.history().sent), theirs + bits(server.history(stays).sent));
    server.kick(leaves, "");
    fair.bed.run(3s);
    EXPECT_THAT(server.history(leaves).sent, testing::IsEmpty());
    EXPECT_EQ(bits(server.history().sent), theirs + bits(server.history(stays).sent));
    EXPECT_EQ(find(server.history().sent, framing).bits_per_second,
              find(server.history(stays).sent, framing).bits_per_second);
}

TEST(Costs, GarbageFromAClientIsCountedWhole) {
    const auto catalog = detail::Catalog::compile(game().description());
    detail::CostTable table;
    detail::UplinkMeter meter(**catalog, table);
    Random random(1);
    std::uint64_t bytes = 0;
    for (int i = 0; i < 2000; ++i) {
        std::vector<std::uint8_t> payload(1 + random.below(40));
        for (std::uint8_t& byte : payload) byte = static_cast<std::uint8_t>(random.next());
        meter.count(payload);
        table.add(meter.purpose(payload), 0, 0);
        bytes += payload.size();
    }
    EXPECT_EQ(bits(table.list()), 8 * bytes);
    EXPECT_GT(find(table.list(), malformed).count, 1000U);
}

struct Outcome {
    std::vector<std::uint8_t> bytes;  // All that clients were sent, which shows what they sent too.
    std::vector<std::string> costs;
};

Outcome play(bool keep, ParallelFor parallel_for = {}) {
    TestBedOptions options{.link = {.latency = 20ms, .loss = 0.05}, .encrypted = false};
    options.server.parallel_for = std::move(parallel_for);
    Fair fair(options);
    Outcome outcome;
    for (int i = 0; i < 34; ++i) {
        fair.bed.tap(fair.add_client(), [&](Bytes more) {
            outcome.bytes.insert(outcome.bytes.end(), more.begin(), more.end());
        });
    }
    for (const bool on : {true, false, true}) {
        fair.bed.server().keep_history(keep && on);
        for (Client* client : fair.clients) client->keep_history(keep && on);
        fair.stir(20);
    }
    outcome.costs = lines(fair.bed.server().history().sent);
    return outcome;
}

TEST(Costs, KeepingThemChangesNoByteWithOrWithoutThreads) {
    std::size_t shared_out = 0;
    const Outcome threaded = play(true, [&](std::size_t count, const auto& job) {
        std::vector<std::thread> threads;
        threads.reserve(count);
        for (std::size_t i = 0; i < count; ++i) threads.emplace_back([&job, i] { job(i); });
        for (std::thread& thread : threads) thread.join();
        ++shared_out;
    });
    const Outcome kept = play(true);
    EXPECT_TRUE(kept.bytes == play(false).bytes);
    EXPECT_TRUE(kept.bytes == threaded.bytes);
    EXPECT_EQ(kept.costs, threaded.costs);
    EXPECT_GT(kept.costs.size(), 10U);
    EXPECT_GT(shared_out, 60U);
}

}  // namespace
}  // namespace ft::fair
