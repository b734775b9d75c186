#include <gtest/gtest.h>

#include "transport/dial_rig.hpp"

namespace ft::dial_test {
namespace {

const Address home = at("10.0.0.1:4242");

TEST(SecureLink, TheLinkSuppliesTheIdentity) {
    DialRig rig(true);
    rig.listen();
    rig.join({}, home);
    EXPECT_EQ(rig.arrivals.at(0).identity, 4242U);
    EXPECT_EQ(rig.arrivals.at(0).address, home);
}

TEST(SecureLink, APacketTravelsInTheClearBehindOneByte) {
    DialRig rig(true);
    rig.listen();
    Dialer& client = rig.join();
    const Blob payload{'h', 'e', 'l', 'l', 'o'};
    client.send(payload, rig.now);
    EXPECT_EQ(blob(Bytes(rig.log.back().bytes).subspan(1)),
              blob(Connection(rig.now).write(payload, rig.now)));
}

TEST(SecureLink, AReconnectReplacesTheOldConnectionEvenOnAFullServer) {
    DialRig rig(true);
    rig.listen({.max_clients = 1});
    rig.crash(rig.join({}, home));
    EXPECT_EQ(state(rig.join({}, home)), "connected");
    EXPECT_EQ(rig.arrivals.size(), 2U);
    EXPECT_EQ(last_reason(rig.farewells), "replaced");
}

// Everything that both sides send in a connection's life, from the knock to the goodbyes.
std::vector<Sent> record_a_connection(DialRig& rig) {
    rig.log.clear();
    Dialer& client = rig.join({}, home);
    for (int i = 0; i < 5; ++i, rig.step()) {
        client.send(Blob{0xee}, rig.now);
        rig.server->send(0, Blob{0xee}, rig.now);
    }
    client.disconnect({DisconnectReason::left, ""}, rig.now);
    rig.server->disconnect(0, {DisconnectReason::kicked, ""}, rig.now);
    rig.crash(client);
    rig.server_payloads.clear();
    return rig.log;
}

TEST(SecureLink, StaleDatagramsDoNoHarmAtAnyStageOfTheNextConnection) {
    for (std::uint64_t seed = 1; seed <= 50; ++seed) {
        DialRig rig(true, seed);
        Random random(seed);
        rig.listen();
        const std::vector<Sent> stale = record_a_connection(rig);
        Dialer& client = rig.dial({}, home);
        for (int i = 0; i < 20; ++i, rig.step()) {
            for (const Sent& sent : stale) {
                if (random.chance(0.5)) rig.inject(sent);
            }
        }
        client.send(Blob{1}, rig.now);
        rig.server->send(0, Blob{2}, rig.now);
        rig.step();
        EXPECT_EQ(rig.arrivals.size(), 2U) << seed;
        EXPECT_TRUE(rig.farewells.empty()) << seed;
        EXPECT_EQ(rig.server_payloads[0], std::vector<Blob>{Blob{1}}) << seed;
        EXPECT_EQ(rig.client_payloads[&client], std::vector<Blob>{Blob{2}}) << seed;
    }
}

TEST(SecureLink, StaleKnocksAdmitNobodyEvenAfterARestart) {
    DialRig rig(true);
    rig.listen();
    const std::vector<Sent> stale = record_a_connection(rig);
    for (int start = 0; start < 2; ++start, rig.listen()) {
        for (const Sent& sent : stale) rig.inject(sent);
        rig.step();
        EXPECT_EQ(rig.arrivals.size(), 1U);
    }
}

TEST(SecureLink, APacketThatDoesNotParseEndsOnlyItsOwnConnection) {
    DialRig rig(true);
    rig.listen();
    Dialer& bystander = rig.join();
    Dialer& client = rig.join();
    rig.route = [](Sent& sent) {
        sent.bytes.resize(2);
        return true;
    };
    client.send(Blob{1}, rig.now);
    rig.route = nullptr;
    rig.step();
    EXPECT_EQ(last_reason(rig.farewells), "protocol_error");
    EXPECT_EQ(state(client), "protocol_error");
    EXPECT_EQ(state(bystander), "connected");
}

}  // namespace
}  // namespace ft::dial_test
