#include <gtest/gtest.h>

#include "transport/dial_rig.hpp"

// What holds on every kind of link.
namespace ft::dial_test {
namespace {

using enum DisconnectReason;

const Faults rough{.latency = 50ms, .loss = 0.25, .duplicates = 0.05, .reordering = 0.1};

class AnyLink : public testing::TestWithParam<bool> {
protected:
    DialRig rig{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Transport, AnyLink, testing::Bool(),
                         [](const auto& each) { return each.param ? "Secure" : "Open"; });

TEST_P(AnyLink, PayloadsOfEverySizeTravelBothWays) {
    Listener& server = rig.listen();
    Dialer& client = rig.join();
    std::vector<Blob> sent;
    for (const std::size_t size : {std::size_t{1}, std::size_t{2}, max_payload_size}) {
        sent.emplace_back(size, std::uint8_t{7});
        EXPECT_TRUE(client.send(sent.back(), rig.now));
        EXPECT_TRUE(server.send(0, sent.back(), rig.now));
    }
    rig.step();
    EXPECT_EQ(rig.server_payloads[0], sent);
    EXPECT_EQ(rig.client_payloads[&client], sent);
    EXPECT_EQ(server.drops().total() + client.drops().total(), 0U);
}

TEST_P(AnyLink, FlushAloneCarriesALargeReliableMessageThroughLoss) {
    rig.faults = rough;
    Listener& server = rig.listen();
    Dialer& client = rig.join();
    const Blob message(20'000, 9);
    ASSERT_TRUE(server.connection(0).send_message(Channel::reliable, message));
    Blob arrived;
    rig.run_until([&] {
        if (const auto next = client.connection()->next_message()) arrived = blob(next->bytes);
        return !arrived.empty();
    });
    EXPECT_EQ(arrived, message);
}

TEST_P(AnyLink, AJoinTakesFourRoundTripsOrTwoOnASecureLink) {
    rig.faults = Faults{.latency = 45ms};
    rig.listen();
    rig.dial();
    const Duration round_trip = 110ms;  // With the rig's steps.
    EXPECT_LE(rig.run_until([&] { return rig.all_joined(); }),
              (GetParam() ? 2 : 4) * round_trip + DialRig::step_length);
}

TEST_P(AnyLink, EveryClientJoinsOnceThroughLossAndReordering) {
    rig.faults = rough;
    rig.listen({.max_clients = 200});
    for (int i = 0; i < 200; ++i) rig.dial();
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 3s);
    rig.run(500ms);
    EXPECT_EQ(rig.arrivals.size(), 200U);
    EXPECT_TRUE(rig.farewells.empty());
    EXPECT_EQ(rig.server->drops().malformed + rig.server->drops().unauthentic, 0U);
}

TEST_P(AnyLink, ACrowdOfBotsJoinsFromOneHost) {
    rig.listen({.max_clients = 256});
    Address from = at("127.0.0.1:40000");
    for (int i = 0; i < 256; ++i, ++from.port) rig.dial({}, from);
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 500ms);
}

TEST_P(AnyLink, TheFirstAddressToAnswerWins) {
    rig.server_address = at("[2001:db8::1]:7777");
    rig.dialled = {at("192.0.2.9:7777"), rig.server_address, at("192.0.2.10:7777")};
    rig.listen();
    rig.dial({}, at("[2001:db8::2]:5000"));
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 100ms);
}

TEST_P(AnyLink, AFullServerSaysSoUntilAPlaceIsFree) {
    rig.listen({.max_clients = 2});
    Dialer& first = rig.join();
    rig.join();
    EXPECT_EQ(state(rig.join()), "server_full");
    EXPECT_EQ(last_reason(rig.refusals), "server_full");

    first.disconnect({left, ""}, rig.now);
    rig.join().send(Blob{1}, rig.now);
    rig.step();
    EXPECT_EQ(rig.server_payloads[0], std::vector<Blob>{Blob{1}});
}

TEST_P(AnyLink, OnlyOneOfTwoRacingClientsGetsTheLastPlace) {
    rig.listen({.max_clients = 1});
    Dialer& first = rig.dial();
    Dialer& second = rig.dial();
    rig.run(1s);
    EXPECT_EQ(state(first), "connected");
    EXPECT_EQ(state(second), "server_full");
}

TEST_P(AnyLink, AnotherProtocolIsRefusedByName) {
    rig.listen({.protocol_id = 1});
    EXPECT_EQ(state(rig.join({.protocol_id = 2})), "different_game");
    EXPECT_EQ(last_reason(rig.refusals), "different_game");
}

TEST_P(AnyLink, AnAbsentServerIsNoAnswerAfterTheTimeout) {
    Dialer& client = rig.dial({.timeout = 2s});
    rig.now += 1h;  // The timeout runs from the first `receive`.
    EXPECT_EQ(rig.run_until([&] { return client.ended().has_value(); }), 2s + DialRig::step_length);
    EXPECT_EQ(state(client), "no_answer");
    EXPECT_EQ(client.connection(), nullptr);
    EXPECT_FALSE(client.send(Blob{1}, rig.now));
}

TEST_P(AnyLink, IdlePeersKeepAliveTenTimesASecond) {
    rig.listen({.timeout = 1s});
    Dialer& client = rig.join({.timeout = 1s});
    rig.log.clear();
    rig.run(5s);
    EXPECT_EQ(state(client), "connected");
    EXPECT_EQ(rig.log.size(), 100U);
}

TEST_P(AnyLink, EachSideTimesOutByItsOwnSetting) {
    rig.listen({.timeout = 3s});
    Dialer& client = rig.join({.timeout = 2s});
    rig.step();
    rig.route = [](Sent&) { return false; };
    const Duration first = rig.run_until([&] { return client.ended().has_value(); });
    const Duration second = first + rig.run_until([&] { return !rig.farewells.empty(); });
    EXPECT_NEAR(to_seconds(first), 2, 0.1);
    EXPECT_NEAR(to_seconds(second), 3, 0.1);
    EXPECT_EQ(state(client), "timed_out");
    EXPECT_EQ(last_reason(rig.farewells), "timed_out");
}

TEST_P(AnyLink, APeerThatCannotBeHeardIsToldSo) {
    rig.listen({.timeout = 1s});
    Dialer& client = rig.join();
    rig.route = [&](Sent& sent) { return sent.from == rig.server_address; };
    rig.run(1100ms);
    EXPECT_EQ(state(client), "timed_out");
}

TEST_P(AnyLink, AFrozenServerReadsItsBacklogBeforeJudging) {
    rig.listen({.timeout = 1s});
    Dialer& client = rig.join({.timeout = 1min});
    rig.step();
    for (int i = 0; i < Listener::max_datagrams_per_receive; ++i) {
        rig.inject({at("10.9.9.9:1"), rig.server_address, {}});
    }
    rig.server_frozen = true;
    rig.run(5s);
    rig.server_frozen = false;
    rig.run(2s);
    EXPECT_EQ(state(client), "connected");
}

TEST_P(AnyLink, AFreezeOfBothSidesEndsNothingButRareUpdatesStillTimeOut) {
    rig.faults = Faults{.latency = 50ms};
    rig.listen();
    Dialer& client = rig.join();
    rig.now += 1min;
    rig.run(1s);
    EXPECT_EQ(state(client), "connected");

    rig.crash(client);
    for (int i = 0; i < 5; ++i, rig.now += 1min) rig.step();
    EXPECT_EQ(last_reason(rig.farewells), "timed_out");
}

TEST_P(AnyLink, GoodbyesCarryTheirReasonAndTextThroughLoss) {
    rig.faults = rough;
    Listener& server = rig.listen();
    for (int i = 0; i < 20; ++i) rig.dial();
    rig.run_until([&] { return rig.all_joined(); });
    for (int i = 0; i < 10; ++i) rig.clients[i]->disconnect({left, "bye"}, rig.now);
    rig.run(500ms);
    ASSERT_EQ(rig.farewells.size(), 10U);
    for (const Farewell& farewell : rig.farewells) EXPECT_EQ(farewell.why.detail, "bye");

    for (PeerIndex i = 0; i < 20; ++i)
        server.disconnect(i, {server_stopped, "à\nbientôt"}, rig.now);
    rig.run(500ms);
    EXPECT_EQ(rig.farewells.size(), 10U);
    for (int i = 10; i < 20; ++i) {
        ASSERT_EQ(state(*rig.clients[i]), "server_stopped");
        EXPECT_EQ(rig.clients[i]->ended()->detail, "àbientôt");
    }
}

TEST_P(AnyLink, AHandlerMayKickAClientAsItArrives) {
    struct Bouncer : DialRig {
        using DialRig::DialRig;
        void connected(PeerIndex index, const Peer& /*peer*/) override {
            server->disconnect(index, {kicked, "banned"}, now);
            EXPECT_FALSE(server->send(index, Blob{1}, now));
        }
    } bouncer(GetParam());
    bouncer.faults = rough;
    bouncer.listen();
    for (int i = 0; i < 20; ++i) bouncer.dial();
    bouncer.run(4s);
    for (const auto& client : bouncer.clients) {
        ASSERT_EQ(state(*client), "kicked");
        EXPECT_EQ(client->ended()->detail, "banned");
    }
}

TEST_P(AnyLink, AClientThatCancelsAsItIsAdmittedLeavesNoGhost) {
    rig.faults = Faults{.latency = 50ms};
    rig.listen();
    Dialer& client = rig.dial();
    rig.run_until([&] { return !rig.arrivals.empty(); });
    ASSERT_EQ(state(client), "dialling");
    client.disconnect({left, ""}, rig.now);
    rig.run(100ms);
    EXPECT_EQ(last_reason(rig.farewells), "left");
}

TEST_P(AnyLink, APayloadIsNotLostWithTheFirstKeepAlive) {
    Listener& server = rig.listen();
    Dialer& client = rig.dial();
    const int replies_before_admission = GetParam() ? 1 : 3;
    int replies = 0;
    rig.route = [&](Sent& sent) {
        return sent.to == rig.server_address || replies++ != replies_before_admission;
    };
    rig.run_until([&] { return !rig.arrivals.empty(); });
    ASSERT_EQ(state(client), "dialling");
    server.send(0, Blob{1}, rig.now);
    rig.step();
    EXPECT_EQ(rig.client_payloads[&client], std::vector<Blob>{Blob{1}});

    rig.step();
    rig.log.clear();
    server.send(0, Blob{2}, rig.now);
    EXPECT_EQ(rig.log.size(), 1U) << "a client that has been heard needs no more announcing";
}

}  // namespace
}  // namespace ft::dial_test
