#include <algorithm>

#include "transport/connection_pair.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

constexpr Faults rough{
    .latency = 40ms, .jitter = 20ms, .loss = 0.25, .duplicates = 0.1, .reordering = 0.1};

std::vector<ByteVector> queue_messages(ConnectionEnd& end, Channel channel,
                                       const std::vector<std::size_t>& sizes) {
    std::vector<ByteVector> messages;
    for (const std::size_t size : sizes) {
        messages.push_back(random_bytes(size, messages.size()));
        EXPECT_TRUE(end.connection.send_message(channel, messages.back()));
    }
    return messages;
}

// Carries packets both ways with no delay or loss, and reads no messages.
Result<> exchange(Connection& from, Connection& to, Time& now) {
    for (now += 1s; from.wants_packet(now); now += 10ms) {
        if (auto read = to.read(from.write({}, now), now); !read)
            return tl::unexpected(read.error());
        EXPECT_TRUE(from.read(to.write({}, now), now));
        now += 50ms;
    }
    return {};
}

TEST(Reliable, ArrivesOnceAndInOrderThroughFaults) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        ConnectionPair pair(rough, seed);
        Random random(seed);
        std::vector<std::size_t> sizes{0, max_fragment_size, max_fragment_size + 1};
        while (sizes.size() < 3000) sizes.push_back(random.below(random.chance(0.01) ? 5000 : 30));
        const auto down = queue_messages(pair.server, Channel::reliable, sizes);
        const auto up = queue_messages(pair.client, Channel::reliable, {7, 30'000, 0});
        pair.run(40s);
        EXPECT_TRUE(pair.client.reliable == down) << "seed " << seed;
        EXPECT_TRUE(pair.server.reliable == up) << "seed " << seed;
    }
}

TEST(Reliable, SurvivesALongBlackout) {
    ConnectionPair pair({.latency = 30ms, .blackout = 59'700ms, .blackout_every = 60s});
    const auto sent = queue_messages(pair.server, Channel::reliable,
                                     std::vector<std::size_t>(4, max_reliable_size));
    pair.server.on_tick = [](ConnectionEnd& end) { end.send(10); };
    pair.run(50s);
    ASSERT_LT(pair.client.reliable.size(), sent.size());
    pair.route->set_faults({.latency = 30ms}, {.latency = 30ms});
    pair.run(10s);
    EXPECT_TRUE(pair.client.reliable == sent);
}

TEST(Channels, RefuseAnOversizedMessageAndCarryLaterOnes) {
    ConnectionPair pair({.latency = 20ms});
    for (const auto& [channel, limit] : {std::pair{Channel::reliable, max_reliable_size},
                                         {Channel::unreliable, max_unreliable_size}}) {
        const Result<> refused =
            pair.server.connection.send_message(channel, ByteVector(limit + 1));
        ASSERT_FALSE(refused);
        EXPECT_EQ(refused.error().code, ErrorCode::over_limit);
        const auto sent = queue_messages(pair.server, channel, {limit, 1});
        pair.run(3s);
        const auto& got =
            channel == Channel::reliable ? pair.client.reliable : pair.client.unreliable;
        EXPECT_TRUE(got == sent);
    }
}

TEST(Channels, RefuseWhatOverfillsAQueueUntilItDrains) {
    struct Case {
        Channel channel;
        std::size_t count;
        std::size_t size;
    };
    for (const auto [channel, count, size] :
         {Case{Channel::reliable, max_reliable_backlog / 1024, 1024},
          Case{Channel::unreliable, max_unreliable_backlog / 1024, 1024},
          Case{Channel::reliable, max_waiting_messages, 0},
          Case{Channel::unreliable, max_waiting_messages, 0}}) {
        ConnectionPair pair({});
        queue_messages(pair.server, channel, std::vector(count, size));
        EXPECT_FALSE(pair.server.connection.send_message(channel, ByteVector(1)));
        pair.run(5s);
        EXPECT_EQ(pair.client.reliable.size() + pair.client.unreliable.size(), count);
        EXPECT_TRUE(pair.server.connection.send_message(channel, ByteVector(1)));
    }
}

TEST(Reliable, FailsTheReadWhenTooMuchIsUnread) {
    for (const auto& [count, size] :
         {std::pair{max_reliable_backlog / 1024, std::size_t{1024}}, {max_waiting_messages, 0}}) {
        Time now{};
        Connection sender(now);
        Connection receiver(now);
        for (std::size_t i = 0; i < count; ++i)
            ASSERT_TRUE(sender.send_message(Channel::reliable, ByteVector(size)));
        ASSERT_TRUE(exchange(sender, receiver, now));
        ASSERT_TRUE(sender.send_message(Channel::reliable, ByteVector(1)));
        const Result<> overfilled = exchange(sender, receiver, now);
        ASSERT_FALSE(overfilled);
        EXPECT_EQ(overfilled.error().code, ErrorCode::over_limit);
    }
}

TEST(Unreliable, IsDroppedWhenTooMuchIsUnread) {
    Time now{};
    Connection sender(now);
    Connection receiver(now);
    for (int i = 0; i < 6; ++i) {
        ASSERT_TRUE(sender.send_message(Channel::unreliable, ByteVector(max_unreliable_size)));
        ASSERT_TRUE(exchange(sender, receiver, now));
    }
    std::size_t kept = 0;
    while (const auto message = receiver.next_message()) kept += message->bytes.size();
    EXPECT_EQ(kept, max_unreliable_backlog);
}

TEST(Unreliable, ArrivesWholeOrNotAtAllAndInOrder) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        ConnectionPair pair(rough, seed);
        Random random(seed);
        std::vector<ByteVector> sent;
        pair.server.on_tick = [&](ConnectionEnd& end) {
            end.send(random.below(200));
            const ByteVector message = random_bytes(8 + random.below(4000), random.next());
            if (end.connection.send_message(Channel::unreliable, message)) sent.push_back(message);
        };
        pair.run(20s);
        EXPECT_GT(pair.client.unreliable.size(), 20U);
        EXPECT_LT(pair.client.unreliable.size(), sent.size() * 3 / 4);
        auto next = sent.begin();
        for (const ByteVector& message : pair.client.unreliable) {
            next = std::find(next, sent.end(), message);
            ASSERT_TRUE(next++ != sent.end()) << "seed " << seed;
        }
    }
}

TEST(Reliable, ProgressesBesideFullPayloadsAndAFloodOfUnreliableMessages) {
    for (const bool heeds_allowance : {true, false}) {
        ConnectionPair pair({.latency = 50ms, .bits_per_second = 512'000, .queue = 1s});
        const auto sent = queue_messages(pair.server, Channel::reliable, {50'000});
        pair.server.on_tick = [&](ConnectionEnd& end) {
            while (end.connection.send_message(Channel::unreliable, ByteVector(1000))) continue;
            if (!heeds_allowance) end.send(max_payload_size);
            while (end.fill(max_payload_size) != 0) continue;
        };
        pair.run(10s);
        EXPECT_TRUE(pair.client.reliable == sent);
        EXPECT_GT(pair.client.unreliable.size(), 50U);
        EXPECT_GT(pair.client.payload_bytes_read, 150'000U);
    }
}

TEST(Channels, ASmallMessageRidesWithAFullPayload) {
    Connection sender{Time{}};
    Connection receiver{Time{}};
    const ByteVector payload = random_bytes(max_payload_size, 1);
    const ByteVector message = random_bytes(80, 2);
    ASSERT_TRUE(sender.send_message(Channel::reliable, message));
    const auto packet = receiver.read(sender.write(payload, {}), {});
    EXPECT_EQ(copy_of(packet.value().value_or(Packet{}).payload), payload);
    EXPECT_EQ(copy_of(receiver.next_message().value_or(Message{}).bytes), message);
    EXPECT_FALSE(sender.wants_packet({}));
}

TEST(Channels, GiveBackTheirMemoryAfterABurst) {
    ConnectionPair pair({.latency = 30ms, .loss = 0.05});
    EXPECT_LT(pair.server.connection.memory(), 4000U);
    const auto sent = queue_messages(pair.server, Channel::reliable, {max_reliable_size});
    EXPECT_GT(pair.server.connection.memory(), max_reliable_size);
    pair.run(16s);
    EXPECT_TRUE(pair.client.reliable == sent);
    EXPECT_LT(pair.server.connection.memory(), 4000U);
    EXPECT_LT(pair.client.connection.memory(), 4000U);
}

}  // namespace
}  // namespace ft::test
