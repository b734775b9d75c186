#include <gtest/gtest.h>

#include "transport/dial_rig.hpp"

namespace ft::dial_test {
namespace {

const Address home = at("10.1.1.1:1000");
const Address stranger = at("10.6.6.6:666");

Blob mutated(Blob bytes, Random& random) {
    const auto any_byte = [&] { return static_cast<std::uint8_t>(random.next()); };
    const auto size = static_cast<std::uint32_t>(bytes.size());
    switch (random.below(6)) {
        case 0:
            bytes[random.below(size)] ^= static_cast<std::uint8_t>(1U << random.below(8));
            break;
        case 1: bytes.resize(random.below(size)); break;
        case 2: bytes.resize(size + 1 + random.below(1500), any_byte()); break;
        case 3: bytes.front() = any_byte(); break;
        case 4:
            for (std::uint8_t& byte : std::span(bytes).subspan(1)) byte = any_byte();
            break;
        default: break;  // A plain replay.
    }
    return bytes;
}

TEST(BadDatagrams, EachKindHasItsOwnCounterOnBothSides) {
    DialRig rig;
    Listener& server = rig.listen();
    Dialer& client = rig.join({}, home);
    rig.step();
    rig.log.clear();
    client.send(Blob(50), rig.now);
    server.send(0, Blob(50), rig.now);
    for (const Sent& real : std::vector(rig.log)) {
        Blob forged = real.bytes;
        forged[1] += 100;
        rig.inject({real.from, real.to, Blob(max_datagram_size + 1)});
        rig.inject({real.from, real.to, Blob(max_datagram_size)});
        rig.inject({real.from, real.to, {}});
        rig.inject({real.from, real.to, blob(Bytes(real.bytes).first(10))});
        rig.inject({real.from, real.to, forged});
        rig.inject({stranger, real.to, real.bytes});
        rig.inject(real);
    }
    rig.step();
    for (const DropStats& drops : {server.drops(), client.drops()}) {
        EXPECT_EQ(drops.oversized, 1U);
        EXPECT_EQ(drops.malformed, 3U);
        EXPECT_EQ(drops.unauthentic, 1U);
        EXPECT_EQ(drops.unexpected, 1U);
        EXPECT_EQ(drops.replayed, 1U);
    }
}

// Two players exchange numbered payloads while `noise` runs before each step.
void expect_undisturbed_play(DialRig& rig, const std::function<void()>& noise) {
    Dialer& first = rig.join();
    Dialer& second = rig.join();
    std::vector<Blob> sent;
    for (std::uint8_t number = 0; number < 50; ++number, rig.step()) {
        sent.push_back({number});
        first.send(sent.back(), rig.now);
        rig.server->send(1, sent.back(), rig.now);
        noise();
    }
    EXPECT_EQ(rig.server_payloads[0], sent);
    EXPECT_EQ(rig.client_payloads[&second], sent);
    EXPECT_EQ(rig.arrivals.size(), 2U);
    EXPECT_TRUE(rig.farewells.empty());
    EXPECT_TRUE(rig.all_joined());
}

Sent mutated_from_log(const DialRig& rig, Random& random) {
    Sent sent = rig.log[random.below(static_cast<std::uint32_t>(rig.log.size()))];
    sent.bytes = mutated(sent.bytes, random);
    return sent;
}

TEST(BadDatagrams, MutationsInAPlayersNameAreAllCountedAndNobodyNotices) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        DialRig rig(false, seed);
        Random random(seed);
        rig.listen();
        expect_undisturbed_play(rig, [&] {
            for (int i = 0; i < 20; ++i) rig.inject(mutated_from_log(rig, random));
        });
        EXPECT_EQ(rig.server->drops().total() + rig.clients[0]->drops().total() +
                      rig.clients[1]->drops().total(),
                  50U * 20U);
    }
}

TEST(BadDatagrams, MutationsFromAStrangerDisturbNobodyOnEitherKindOfLink) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        DialRig rig(seed % 2 == 0, seed);
        Random random(seed);
        rig.listen();
        expect_undisturbed_play(rig, [&] {
            for (int i = 0; i < 20; ++i) {
                const Sent sent = mutated_from_log(rig, random);
                if (sent.from != rig.server_address) rig.inject({stranger, sent.to, sent.bytes});
            }
        });
        EXPECT_GT(rig.server->drops().total(), 0U);
    }
}

TEST(BadDatagrams, AHandshakeSurvivesForgeriesFromThoseWhoCannotSeeIt) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        DialRig rig(false, seed);
        Random random(seed);
        rig.listen();
        rig.join({}, stranger);
        const std::vector<Sent> known = rig.log;
        rig.dial({}, home);
        for (int step = 0; step < 5; ++step, rig.step()) {
            for (const Sent& sent : known) {
                rig.inject({home, rig.server_address, mutated(sent.bytes, random)});
                rig.inject({rig.server_address, home, mutated(sent.bytes, random)});
            }
        }
        EXPECT_TRUE(rig.all_joined()) << seed;
    }
}

TEST(BadDatagrams, OneReceiveReadsABoundedNumber) {
    DialRig rig;
    Listener& server = rig.listen();
    Dialer& client = rig.join({}, home);
    rig.step();
    for (int i = 0; i < 10'000; ++i) {
        rig.inject({stranger, rig.server_address, {}});
        rig.inject({stranger, home, {}});
    }
    rig.step();
    EXPECT_EQ(server.drops().total(), std::uint64_t{Listener::max_datagrams_per_receive});
    EXPECT_EQ(client.drops().total(), std::uint64_t{Dialer::max_datagrams_per_round});
}

}  // namespace
}  // namespace ft::dial_test
