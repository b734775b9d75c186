#include "transport/connection_pair.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

// A server that sends a payload on each tick, to a client that only answers.
void start_stream(ConnectionPair& pair) {
    pair.server.on_tick = [](ConnectionEnd& end) { end.send(300); };
    pair.server.eager = pair.client.eager = true;
}

double milliseconds(Duration duration) { return 1000 * to_seconds(duration); }

ByteVector forge(const Header& header, const std::vector<Fragment>& fragments = {},
                 std::size_t payload_size = 0) {
    BitWriter bits;
    write_header(bits, header);
    ByteVector packet = copy_of(bits.bytes());
    packet.resize(4 * max_packet_size);
    const std::uint8_t* end = write_fragments(&packet[bits.bytes().size()], fragments);
    packet.resize(static_cast<std::size_t>(end - packet.data()) + payload_size);
    return packet;
}

std::string error_of(Connection& connection, const ByteVector& packet) {
    const auto read = connection.read(packet, {});
    return read ? "" : read.error().message;
}

std::string error_of(const ByteVector& packet) {
    Connection connection{Time{}};
    return error_of(connection, packet);
}

TEST(Connection, AStreamsHeadersAverageUnderThreeBytes) {
    for (const Duration latency : {15ms, 50ms, 100ms}) {
        ConnectionPair pair({.latency = latency, .loss = 0.01});
        pair.server.on_tick = [](ConnectionEnd& end) { end.send(300); };
        pair.run(30s);
        const ConnectionStats& stats = pair.server.connection.stats();
        EXPECT_EQ(stats.packets_sent, pair.server.payloads_written.size());
        EXPECT_LT(stats.bytes_sent, stats.packets_sent * 303);
    }
}

TEST(Connection, WritesTheDocumentedBits) {
    Connection server{Time{}};
    Connection client{Time{}};
    const ByteVector payload{0xaa};
    ASSERT_TRUE(client.read(server.write(payload, {}), {}));
    EXPECT_EQ(copy_of(server.write(payload, {})), (ByteVector{0x00, 0x08, 0xaa}));
    ASSERT_TRUE(server.send_message(Channel::reliable, ByteVector{0xbb}));
    const ByteVector third = copy_of(server.write(payload, {}));
    EXPECT_EQ(third, (ByteVector{0x00, 0x90, 0x02, 0x06, 0x20, 0x00, 0xbb, 0xaa}));
    ASSERT_TRUE(client.read(third, {}));
    // Acks from 0: one arrived, one was lost, one arrived, 2 ms ago.
    EXPECT_EQ(copy_of(client.write({}, Time{2ms})),
              (ByteVector{0x00, 0x80, 0x04, 0x80, 0x79, 0x0e}));
}

TEST(Connection, APayloadCallsForAcksAndAcksDoNot) {
    Connection server{Time{}};
    Connection client{Time{}};
    ASSERT_TRUE(client.read(server.write(ByteVector{1}, {}), {}));
    EXPECT_TRUE(client.wants_packet({}));
    ASSERT_TRUE(server.read(client.write({}, {}), {}));
    EXPECT_FALSE(client.wants_packet(Time{1h}));
    EXPECT_FALSE(server.wants_packet(Time{1h}));
}

TEST(Connection, BothEndsFollowAChangeOfRouteWithinASecond) {
    ConnectionPair pair({});
    start_stream(pair);
    for (const Duration latency : {20ms, 100ms, 30ms}) {
        pair.route->set_faults({.latency = latency}, {.latency = latency});
        pair.run(1s + 2 * latency);
        for (const ConnectionEnd* end : {&pair.server, &pair.client})
            EXPECT_NEAR(milliseconds(end->connection.stats().round_trip), milliseconds(2 * latency),
                        20);
    }
}

TEST(Connection, LateAcksDoNotLengthenTheRoundTrip) {
    Connection server{Time{}};
    Connection client{Time{}};
    ASSERT_TRUE(server.read(client.write({}, {}), Time{20ms}));
    ASSERT_TRUE(client.read(server.write({}, Time{5s}), Time{5020ms}));
    EXPECT_EQ(client.stats().round_trip, 40ms);
}

TEST(Connection, BothEndsEstimateTheLossOfTheirOwnPackets) {
    ConnectionPair pair({}, 1, 60);
    pair.route->set_faults({.latency = 30ms, .loss = 0.05}, {.latency = 30ms, .loss = 0.2});
    start_stream(pair);
    pair.run(5s);
    double down = 0;
    double up = 0;
    for (int i = 0; i < 50; ++i) {
        pair.run(1s);
        down += pair.server.connection.stats().loss / 50;
        up += pair.client.connection.stats().loss / 50;
    }
    EXPECT_NEAR(down, 0.05, 0.02);
    EXPECT_NEAR(up, 0.2, 0.03);
}

TEST(Connection, StopsGrowingOnceWarm) {
    ConnectionPair pair({.latency = 50ms});
    pair.server.on_tick = [](ConnectionEnd& end) {
        ASSERT_TRUE(end.connection.send_message(Channel::reliable, ByteVector(40)));
        end.send(300);
    };
    pair.run(3s);
    const std::size_t warm = pair.server.connection.memory() + pair.client.connection.memory();
    pair.run(60s);
    EXPECT_EQ(pair.server.connection.memory() + pair.client.connection.memory(), warm);
    EXPECT_LT(warm, 10'000U);
}

TEST(Connection, RefusesMalformedHeaders) {
    const std::string impossible = "a packet's header is cut short or impossible";
    EXPECT_EQ(error_of({}), impossible);
    EXPECT_EQ(error_of({0x00}), impossible);
    EXPECT_EQ(error_of({0x00, 0x80, 0x80}), impossible);  // Padding that is not zero.
    EXPECT_EQ(error_of(forge({.sequence = 5, .settled = 5})), impossible);
    EXPECT_EQ(error_of(forge({.sequence = max_unsettled_packets + 1})), impossible);
    EXPECT_EQ(error_of(forge({.sequence = max_unsettled_packets}, {}, 1)),
              "a packet has contents but no sequence");
    EXPECT_EQ(error_of(forge({}, {}, max_payload_size + 1)), "a payload is over the size limit");
    EXPECT_EQ(error_of(ByteVector(max_packet_size + 1)), "a packet is over the size limit");

    Connection connection{Time{}};
    EXPECT_EQ(error_of(connection, forge({})), "");
    EXPECT_EQ(error_of(connection, forge({.sequence = 1, .settled = 1})), "");
    EXPECT_EQ(error_of(connection, forge({.sequence = 2})),
              "a packet takes back fates that its sender knew");
}

TEST(Connection, RefusesAcksOfWhatWasNeverSent) {
    Connection connection{Time{}};
    connection.write(ByteVector{1}, {});
    EXPECT_EQ(error_of(connection, forge({.acks = Acks{.end = 2}})),
              "a packet acknowledges what was never sent");
    EXPECT_NE(error_of(connection, forge({.acks = Acks{.begin = 7, .end = 8}})), "");
    EXPECT_FALSE(connection.next_fate());
    EXPECT_EQ(error_of(connection, forge({.acks = Acks{.end = 1}})), "");
}

TEST(Connection, RefusesImpossibleFragments) {
    const ByteVector full(max_fragment_size);
    const Header header{.has_fragments = true};
    const Fragment early{Channel::reliable, 1, true, {}};
    const std::string misplaced = "a reliable fragment is repeated or too far ahead";
    EXPECT_EQ(error_of(forge(header)), "a fragment is cut short");
    EXPECT_EQ(error_of(forge(header, {{Channel::reliable, 0, false, {}}})),
              "a fragment has an impossible size");
    EXPECT_EQ(error_of(forge(header, {early, early})), misplaced);
    EXPECT_EQ(error_of(forge(header, {{Channel::reliable, reliable_window, true, {}}})), misplaced);
    EXPECT_EQ(error_of(forge(header, {{Channel::reliable, reliable_window - 1, true, full}})), "");
}

TEST(Connection, AMessageThatNeverEndsCostsBoundedMemoryAndThenFails) {
    const ByteVector full(max_fragment_size);
    for (const auto& [channel, limit] : {std::pair{Channel::reliable, max_reliable_size},
                                         {Channel::unreliable, max_unreliable_size}}) {
        Connection connection{Time{}};
        for (std::uint32_t i = 0; i <= limit / max_fragment_size; ++i) {
            const std::uint32_t tag = channel == Channel::reliable || i == 0 ? i : 2;
            const ByteVector packet =
                forge({.sequence = i, .has_fragments = true}, {{channel, tag, false, full}});
            EXPECT_EQ(error_of(connection, packet).empty(), i < limit / max_fragment_size);
        }
        EXPECT_LT(connection.memory(), 2 * limit + 4000);
    }
}

TEST(Connection, SurvivesDamagedPackets) {
    std::size_t refused = 0;
    std::size_t accepted = 0;
    for (std::uint64_t seed = 1; seed <= 2000; ++seed) {
        Random random(seed);
        std::array ends{Connection{Time{}}, Connection{Time{}}};
        for (Time now{}; now < Time{2s}; now += 10ms) {
            const std::uint32_t from = random.below(2);
            const auto channel = random.chance(0.5) ? Channel::reliable : Channel::unreliable;
            ASSERT_TRUE(ends[from].send_message(channel, ByteVector(random.below(200))));
            ByteVector packet = copy_of(ends[from].write(ByteVector(random.below(3)), now));
            const auto size = static_cast<std::uint32_t>(packet.size());
            const bool damaged = random.chance(0.1);
            const auto bit = static_cast<std::uint8_t>(1U << random.below(8));
            if (damaged) packet[random.below(std::min(size, 12U))] ^= bit;
            if (random.chance(0.2)) continue;
            if (!ends[1 - from].read(packet, now)) {
                ++refused;
                break;
            }
            accepted += damaged ? 1 : 0;
            ASSERT_GE(ends[1 - from].stats().bandwidth, min_send_rate);
            ASSERT_LE(ends[1 - from].allowance(now), max_send_rate);
        }
    }
    EXPECT_GT(refused, 500U);
    EXPECT_GT(accepted, 500U);
}

}  // namespace
}  // namespace ft::test
