#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <vector>

#include "foretick/core/random.hpp"
#include "foretick/transport/sim_network.hpp"
#include "transport/connection.hpp"

namespace ft::test {

using ByteVector = std::vector<std::uint8_t>;

inline ByteVector copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

inline ByteVector random_bytes(std::size_t size, std::uint64_t seed) {
    Random random(seed);
    ByteVector bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
    return bytes;
}

/// One end of a `ConnectionPair`, with a record of all that happened to it.
struct ConnectionEnd {
    Connection connection{Time{}};
    std::unique_ptr<Link> link;
    Address peer;
    Time now{};
    Time next_tick{};
    Duration tick{};
    bool eager = false;  ///< It also reads and acknowledges between ticks.
    std::function<void(ConnectionEnd&)> on_tick;

    std::vector<Sequence> settled_at_write;  ///< By sequence.
    std::vector<Sequence> payloads_written;
    std::vector<Packet> payloads_read;  ///< Their bytes are gone.
    std::size_t payload_bytes_read = 0;
    std::vector<Fate> fates;
    std::vector<ByteVector> reliable;
    std::vector<ByteVector> unreliable;

    /// False if no sequence was free.
    bool send(std::size_t payload_size) {
        static const ByteVector filler(max_payload_size, 0x5a);
        const Sequence sequence = connection.next_sequence();
        const Sequence settled = connection.settled();
        const Bytes packet = connection.write({filler.data(), payload_size}, now);
        if (packet.empty()) return false;
        if (connection.next_sequence() != sequence) settled_at_write.push_back(settled);
        if (payload_size != 0) payloads_written.push_back(sequence);
        link->send(peer, packet, now);
        return true;
    }

    /// Sends up to `wanted` bytes of payload within the allowance, and returns how many.
    std::size_t fill(std::size_t wanted) {
        const std::size_t allowed = std::min(wanted, connection.allowance(now));
        for (std::size_t sent = 0; sent < allowed; sent += max_payload_size)
            send(std::min(allowed - sent, max_payload_size));
        return allowed;
    }

    void receive() {
        while (const auto datagram = link->receive(now)) {
            const auto packet = connection.read(datagram->bytes, now);
            ASSERT_TRUE(packet) << packet.error().message;
            const Packet read = packet->value_or(Packet{});
            if (!read.payload.empty()) payloads_read.push_back({read.sequence, read.settled, {}});
            payload_bytes_read += read.payload.size();
            while (const auto fate = connection.next_fate()) fates.push_back(*fate);
            while (const auto message = connection.next_message())
                (message->channel == Channel::reliable ? reliable : unreliable)
                    .push_back(copy_of(message->bytes));
        }
    }

    void update(Time time) {
        now = time;
        const bool ticks = now >= next_tick;
        if (!ticks && !eager) return;
        if (ticks) next_tick += tick;
        receive();
        if (ticks && on_tick) on_tick(*this);
        while (connection.wants_packet(now)) send(0);
    }
};

/// Two connections in virtual time. Each reads and writes only on its own ticks, and their clocks
/// differ a little, while the network between them moves every millisecond.
class ConnectionPair {
public:
    explicit ConnectionPair(const Faults& each_way, std::uint64_t seed = 1, double tick_rate = 30) {
        SimNetwork network;
        server.link = network.add_link();
        client.link = network.add_link();
        near_ = network.add_link();
        auto far = network.add_link();
        server.peer = near_->address();
        client.peer = far->address();
        route = std::make_unique<FaultyLink>(std::move(far), each_way, seed);
        Random random(seed);
        server.tick = from_seconds(1 / tick_rate);
        client.tick = from_seconds(random.between(0.998, 1.002) / tick_rate);
        client.next_tick += from_seconds(random.between(0, 1) / tick_rate);
    }

    void run(Duration duration) {
        run_until([] { return false; }, duration);
    }

    /// False if `done` did not come true within `limit`.
    bool run_until(const std::function<bool()>& done, Duration limit) {
        for (const Time end = now + limit; now < end && !done();) step();
        return done();
    }

    ConnectionEnd server;
    ConnectionEnd client;
    std::unique_ptr<FaultyLink> route;  ///< Outgoing is from the server to the client.
    Time now{};

private:
    void step() {
        server.update(now);
        client.update(now);
        while (const auto datagram = near_->receive(now))
            route->send(client.link->address(), datagram->bytes, now);
        while (const auto datagram = route->receive(now))
            near_->send(server.link->address(), datagram->bytes, now);
        now += std::chrono::milliseconds(1);
    }

    std::unique_ptr<Link> near_;
};

}  // namespace ft::test
