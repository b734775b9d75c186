#include <algorithm>

#include "transport/connection_pair.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

constexpr Faults rough{
    .latency = 40ms, .jitter = 20ms, .loss = 0.25, .duplicates = 0.1, .reordering = 0.1};
constexpr Faults dead{.loss = 1};

void expect_exact_fates(const ConnectionEnd& sender, const ConnectionEnd& receiver) {
    std::vector<Sequence> decided;
    std::vector<Sequence> delivered;
    for (const Fate& fate : sender.fates) {
        decided.push_back(fate.sequence);
        if (fate.delivered) delivered.push_back(fate.sequence);
    }
    std::vector<Sequence> read;
    for (const Packet& packet : receiver.payloads_read) {
        read.push_back(packet.sequence);
        ASSERT_EQ(packet.settled, sender.settled_at_write.at(packet.sequence));
    }
    EXPECT_EQ(decided, sender.payloads_written);
    EXPECT_EQ(delivered, read);
}

void start_chatter(ConnectionPair& pair, int packets_a_tick) {
    pair.server.on_tick = pair.client.on_tick = [packets_a_tick](ConnectionEnd& end) {
        for (int i = 0; i < packets_a_tick; ++i) end.send(10);
    };
}

void stop_and_expect_exact_fates(ConnectionPair& pair) {
    pair.server.on_tick = pair.client.on_tick = nullptr;
    pair.run(8s);
    expect_exact_fates(pair.server, pair.client);
    expect_exact_fates(pair.client, pair.server);
}

TEST(Fates, AreExactThroughFaultsAndManyWraparounds) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        ConnectionPair pair(rough, seed, 60);
        start_chatter(pair, 10);
        pair.run(25s);
        EXPECT_GT(pair.server.connection.settled(), 12'288U);
        stop_and_expect_exact_fates(pair);
    }
}

TEST(Fates, AreExactAfterBlackoutsThatUseEverySequence) {
    for (const auto& [down, up] : {std::pair{dead, dead}, {dead, rough}, {rough, dead}}) {
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            ConnectionPair pair(rough, seed, 60);
            start_chatter(pair, 4);
            pair.run(2s);
            pair.route->set_faults(down, up);
            pair.run(30s);
            EXPECT_FALSE(pair.server.send(1));
            EXPECT_FALSE(pair.client.send(1));
            EXPECT_EQ(pair.server.connection.allowance(pair.now), 0U);

            const Sequence stuck_at = pair.server.connection.next_sequence();
            pair.route->set_faults(rough, rough);
            pair.run(3s);
            EXPECT_GT(pair.server.connection.settled(), stuck_at);
            stop_and_expect_exact_fates(pair);
        }
    }
}

TEST(Fates, AreNeverGuessedFromSilence) {
    ConnectionPair pair({});
    pair.route->set_faults({}, dead);
    pair.server.send(10);
    pair.run(60s);
    EXPECT_TRUE(pair.server.fates.empty());
    pair.route->set_faults({}, {});
    pair.run(1s);
    ASSERT_EQ(pair.server.fates.size(), 1U);
    EXPECT_TRUE(pair.server.fates[0].delivered);
}

TEST(Fates, ResolveForALostLastPacketAndThenThePairFallsSilent) {
    ConnectionPair pair(dead);
    pair.server.send(10);
    pair.run(1s);
    pair.route->set_faults({.latency = 50ms}, {.latency = 50ms});
    pair.run(1s);
    ASSERT_EQ(pair.server.fates.size(), 1U);
    EXPECT_FALSE(pair.server.fates[0].delivered);

    const auto packets =
        pair.route->outgoing_stats().offered + pair.route->incoming_stats().offered;
    pair.run(10s);
    EXPECT_EQ(pair.route->outgoing_stats().offered + pair.route->incoming_stats().offered, packets);
}

TEST(Fates, ComeOldestFirstWhenAcksOutgrowAPacket) {
    Connection sender{Time{}};
    Connection receiver{Time{}};
    const ByteVector full(max_payload_size);
    for (std::size_t i = 0; i < max_unsettled_packets; ++i) {
        const Bytes packet = sender.write(full, {});
        if (i % 2 == 0) continue;
        ASSERT_TRUE(receiver.read(packet, {}));
    }
    Sequence next = 0;
    int exchanges = 0;
    for (; next < max_unsettled_packets && exchanges < 20; ++exchanges) {
        const Bytes acks = receiver.write(full, {});
        ASSERT_LE(acks.size(), max_packet_size);
        ASSERT_TRUE(sender.read(acks, {}));
        while (const auto fate = sender.next_fate()) {
            ASSERT_EQ(fate->sequence, next++);
            ASSERT_EQ(fate->delivered, fate->sequence % 2 == 1 || next > max_unsettled_packets);
        }
        ASSERT_TRUE(receiver.read(sender.write(full, {}), {}));
    }
    EXPECT_GT(exchanges, 1);
    EXPECT_GE(next, max_unsettled_packets);
}

TEST(Fates, ARepeatedOrOvertakenPacketIsNothingUpToTheLimit) {
    Connection sender{Time{}};
    Connection receiver{Time{}};
    const ByteVector payload{1};
    // The worst case: the straggler is as far from its `settled` as a packet can be.
    for (std::size_t i = 1; i < max_unsettled_packets; ++i) sender.write(payload, {});
    const ByteVector straggler = copy_of(sender.write(payload, {}));
    ASSERT_TRUE(receiver.read(sender.write({}, Time{1s}), {}));
    for (std::size_t i = 0; i < max_overtaking_packets; ++i) {
        ASSERT_TRUE(sender.read(receiver.write({}, {}), {}));
        const ByteVector packet = copy_of(sender.write(payload, {}));
        ASSERT_TRUE(receiver.read(packet, {}).value());
        ASSERT_FALSE(receiver.read(packet, {}).value());
        ASSERT_FALSE(receiver.read(straggler, {}).value());
    }
}

TEST(Fates, KeepTheNewestWhenNobodyReadsThem) {
    Connection sender{Time{}};
    Connection receiver{Time{}};
    const ByteVector payload{1};
    for (std::size_t i = 0; i <= max_unread_fates; ++i) {
        ASSERT_TRUE(receiver.read(sender.write(payload, {}), {}));
        ASSERT_TRUE(sender.read(receiver.write({}, {}), {}));
    }
    EXPECT_EQ(sender.next_fate().value_or(Fate{}).sequence, 1U);
}

TEST(Fates, AnEndThatWritesOnlyEmptyPacketsNeverRunsOutOfSequences) {
    ConnectionPair pair({.latency = 50ms, .loss = 0.05}, 1, 128);
    pair.client.on_tick = [](ConnectionEnd& end) {
        end.send(0);
        ASSERT_LT(end.connection.next_sequence() - end.connection.settled(), 300U);
    };
    pair.run(30s);
    EXPECT_LT(pair.server.connection.stats().packets_sent, 64U);
}

}  // namespace
}  // namespace ft::test
