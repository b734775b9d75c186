#include <gmock/gmock.h>

#include <limits>
#include <set>

#include "transport/netcode/ledger.hpp"
#include "transport/netcode_client.hpp"

// The rules of netcode 1.02 and its security advisories, on a server with a backend.
namespace ft::dial_test {
namespace {

using testing::HasSubstr;

const Key backend_key = key_of(7);
const Address home = at("10.1.1.1:1000");
const Address elsewhere = at("10.2.2.2:2000");
const Blob keep_alive_body(8);

class Netcode : public testing::Test {
protected:
    Netcode() { restart(); }

    void restart(ListenOptions options = {}) {
        options.backend_key = backend_key;
        rig.listen(options);
    }

    ConnectToken token(TokenOptions options = {}) {
        if (options.server == Address{}) options.server = rig.server_address;
        if (options.client_id == 0) options.client_id = ++last_id;
        return make_token(backend_key, options, rig.environment()).value();
    }

    ManualClient manual(const TokenOptions& options = {}) {
        return {netcode::read_token(token(options)).value()};
    }

    // A token as another backend might make it.
    ManualClient listing(const std::vector<Address>& servers) {
        ManualClient client = manual();
        client.token.terms.servers = servers;
        netcode::seal_token(client.token.sealed, {{last_id}, client.token.terms}, backend_key);
        return client;
    }

    // The reason why the server stayed silent.
    std::string silence(const Address& from, Bytes datagram) {
        const std::uint64_t drops = rig.server->drops().total();
        rig.refusals.clear();
        EXPECT_TRUE(rig.exchange(from, datagram).empty());
        EXPECT_EQ(rig.server->drops().total(), drops + 1);
        return rig.refusals.empty() ? "dropped" : rig.refusals.back().message();
    }

    DialRig rig;
    std::uint64_t last_id = 100;
};

TEST_F(Netcode, ATokenBringsItsAddressIdentityAndUserData) {
    rig.dialled = {elsewhere};
    EXPECT_EQ(state(rig.join({.token = token({.client_id = 42, .user_data = {1, 2}})})),
              "connected");
    EXPECT_EQ(rig.arrivals.at(0).identity, 42U);
    EXPECT_EQ(rig.arrivals.at(0).user_data, (TokenData{1, 2}));
}

TEST_F(Netcode, AClientWithoutATokenIsToldThatItNeedsOne) {
    EXPECT_EQ(state(rig.join()), "token_required");
    EXPECT_EQ(last_reason(rig.refusals), "token_required");
}

TEST_F(Netcode, ARequestOfTheWrongSizeVersionOrProtocolGetsSilence) {
    const Blob request = manual().request();
    Blob longer = request;
    longer.push_back(0);
    Blob older = request;
    older[12] = '1';
    EXPECT_EQ(silence(home, Bytes(request).first(request.size() - 1)), "dropped");
    EXPECT_EQ(silence(home, longer), "dropped");
    EXPECT_EQ(silence(home, older), "dropped");
    EXPECT_THAT(silence(home, manual({.protocol_id = 5}).request()), HasSubstr("protocol id"));
}

TEST_F(Netcode, ATokenThatDoesNotOpenOrParseGetsSilence) {
    ManualClient extended = manual();
    --extended.token.sealed.expires;
    EXPECT_THAT(silence(home, extended.request()), HasSubstr("does not open"));
    EXPECT_THAT(silence(home, listing({}).request()), HasSubstr("not valid"));
    EXPECT_THAT(silence(home, listing(std::vector(33, rig.server_address)).request()),
                HasSubstr("not valid"));
    EXPECT_TRUE(listing(std::vector(32, rig.server_address)).connect(rig, home));
}

TEST_F(Netcode, ATokenExpiresOnItsSecondEvenHalfWayThroughAHandshake) {
    const ManualClient client = manual();
    rig.now += 29s;
    const Blob response = client.respond(rig, home);
    rig.now += 1s;
    EXPECT_THAT(silence(home, client.request()), HasSubstr("expired"));
    EXPECT_EQ(silence(home, response), "dropped");
}

TEST_F(Netcode, AClientNamesAnExpiredUnreadableOrRefusedToken) {
    const ConnectToken old = token();
    rig.now += 30s;
    EXPECT_EQ(state(rig.join({.token = old})), "token_expired");
    EXPECT_EQ(state(rig.join({.token = ConnectToken{}})), "bad_token");

    const auto foreign = make_token(key_of(8), {.server = rig.server_address}, rig.environment());
    EXPECT_THAT(rig.join({.token = *foreign}).ended()->message(), HasSubstr("refuses the token"));
    EXPECT_EQ(last_reason(rig.refusals), "bad_token");
}

TEST_F(Netcode, ATokenMustListAPublicAddressOfThisServer) {
    const Address outside = at("[2001:db8::1234]:7777");
    EXPECT_THAT(silence(home, manual({.server = outside}).request()), HasSubstr("does not list"));
    restart({.public_addresses = {elsewhere, outside}});
    EXPECT_THAT(silence(home, manual().request()), HasSubstr("does not list"));
    EXPECT_TRUE(manual({.server = outside}).connect(rig, home));
}

TEST_F(Netcode, OurTokensListOneServerAndWriteIpv6AsLittleEndianGroups) {
    const ConnectToken bytes = token({.server = at("[2001:db8::1234]:258")});
    const std::size_t list_offset = 13 + 8 + 8 + 8 + 24 + 1024 + 4;
    EXPECT_EQ(blob(Bytes(bytes).subspan(list_offset, 23)),
              (Blob{1, 0, 0, 0, 2, 0x01, 0x20, 0xb8, 0x0d, 0, 0, 0,
                    0, 0, 0, 0, 0, 0,    0,    0x34, 0x12, 2, 1}));
}

TEST_F(Netcode, AConnectedAddressOrClientIdGetsSilence) {
    const Blob late_response = manual({.client_id = 1}).respond(rig, elsewhere);
    ASSERT_TRUE(manual({.client_id = 1}).connect(rig, home));
    EXPECT_EQ(silence(home, manual().request()), "dropped");
    EXPECT_THAT(silence(elsewhere, late_response), HasSubstr("already connected"));
    EXPECT_THAT(silence(elsewhere, manual({.client_id = 1}).request()),
                HasSubstr("already connected"));
}

TEST_F(Netcode, APendingTokenAdmitsOnlyTheFirstAddressThatShowedIt) {
    const ManualClient client = manual();
    const Blob response = client.respond(rig, home);
    EXPECT_THAT(silence(elsewhere, client.request()), HasSubstr("has been used"));
    EXPECT_EQ(silence(elsewhere, response), "dropped");
    EXPECT_TRUE(client.connect(rig, home));
}

TEST_F(Netcode, ATokenThatHadAPlaceAdmitsNobodyEvenIfTheClockStepsBack) {
    const ManualClient client = manual();
    const Blob response = client.respond(rig, home);
    rig.exchange(home, response);
    rig.server->disconnect(0, {DisconnectReason::kicked, ""}, rig.now);
    rig.now += 29s;
    EXPECT_THAT(silence(home, client.request()), HasSubstr("has been used"));
    EXPECT_THAT(silence(elsewhere, client.request()), HasSubstr("has been used"));
    EXPECT_EQ(silence(home, response), "dropped");

    rig.now += 1s;
    EXPECT_THAT(silence(home, client.request()), HasSubstr("expired"));
    rig.unix_at_zero -= 10;
    EXPECT_THAT(silence(home, client.request()), HasSubstr("expired"));
}

TEST_F(Netcode, AFullLedgerRefusesNewTokensRatherThanForgetOne) {
    using enum netcode::Ledger::Claim;
    netcode::Ledger ledger(2);
    const auto claim = [&](const netcode::Token& shown, const Address& from) {
        return ledger.claim(shown.sealed, {{}, shown.terms}, from);
    };
    const netcode::Token first = manual().token;
    rig.now += 1s;
    const netcode::Token second = manual().token;
    const netcode::Token third = manual().token;
    EXPECT_EQ(claim(first, home), granted);
    ledger.spend(home);
    EXPECT_EQ(claim(second, home), granted);

    ledger.forget_expired(first.sealed.expires - 1);
    EXPECT_EQ(claim(third, elsewhere), no_room);
    EXPECT_EQ(claim(first, home), taken);
    EXPECT_EQ(claim(second, home), granted);

    ledger.forget_expired(first.sealed.expires);
    EXPECT_EQ(claim(third, elsewhere), granted);
    EXPECT_NE(ledger.pending(home), nullptr);
}

TEST_F(Netcode, ARestartRefusesTokensThatCouldBeFromBeforeIt) {
    const ManualClient before = manual();
    rig.now += 1s;
    restart();
    EXPECT_THAT(silence(home, before.request()), HasSubstr("before this server started"));
    EXPECT_THAT(silence(home, manual({.lifetime = 31s}).request()),
                HasSubstr("max_token_lifetime"));
    EXPECT_TRUE(manual().connect(rig, home));
}

TEST_F(Netcode, ChallengesAndDenialsCountFromTwoToThe63OnEveryStart) {
    for (int start = 0; start < 2; ++start) {
        restart({.max_clients = 1});
        const ManualClient first = manual();
        const auto challenge = first.open(rig.exchange(home, first.request()).at(0));
        EXPECT_EQ(challenge.sequence, std::uint64_t{1} << 63U);

        const Blob response = first.seal(PacketType::response, 0, challenge.body);
        EXPECT_EQ(first.open(rig.exchange(home, response).at(0)).sequence, 0U);

        const ManualClient second = manual();
        const auto denial = second.open(rig.exchange(elsewhere, second.request()).at(0));
        EXPECT_EQ(denial.type, PacketType::denied);
        EXPECT_EQ(denial.sequence, challenge.sequence + 1);
    }
}

TEST_F(Netcode, AResponseMustBringBackThisClientsOwnChallenge) {
    const ManualClient client = manual();
    const ManualClient other = manual();
    Blob own = client.open(rig.exchange(home, client.request()).at(0)).body;
    const Blob borrowed = other.open(rig.exchange(elsewhere, other.request()).at(0)).body;
    own[20] ^= 1U;
    EXPECT_EQ(silence(home, client.seal(PacketType::response, 0, own)), "dropped");
    EXPECT_EQ(silence(home, client.seal(PacketType::response, 1, borrowed)), "dropped");
    EXPECT_EQ(rig.server->drops().unauthentic, 2U);
}

TEST_F(Netcode, TheReplayWindowAdvancesOnlyForPacketsThatOpen) {
    const ManualClient client = manual();
    client.connect(rig, home);
    Blob forged = client.seal(PacketType::keep_alive, 1'000'000, keep_alive_body);
    forged.back() ^= 1U;
    rig.exchange(home, forged);
    rig.exchange(home, client.seal(PacketType::keep_alive, 1, keep_alive_body));
    EXPECT_EQ(rig.server->drops().unauthentic, 1U);
    EXPECT_EQ(rig.server->drops().replayed, 0U);

    rig.exchange(home, client.seal(PacketType::keep_alive, 1, keep_alive_body));
    rig.exchange(home, client.seal(PacketType::payload, 1, Blob{1}));
    rig.exchange(home, client.seal(PacketType::disconnect, 1));
    EXPECT_EQ(rig.server->drops().replayed, 3U);
    EXPECT_TRUE(rig.farewells.empty());
}

TEST(ReplayWindow, AgreesWithASetUpToTheLastSequence) {
    constexpr std::uint64_t size = netcode::ReplayWindow::size;
    constexpr std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
    static_assert(size >= 256);
    for (const std::uint64_t base : {std::uint64_t{0}, last - 20 * size}) {
        Random random(base);
        netcode::ReplayWindow window;
        std::set<std::uint64_t> seen;
        for (std::uint64_t i = 0; i < 20 * size; ++i) {
            const std::uint64_t sequence = base + std::min(i + random.below(2 * size), 20 * size);
            const bool too_old =
                !seen.empty() && sequence < *seen.rbegin() && *seen.rbegin() - sequence >= size;
            ASSERT_EQ(window.is_new(sequence), !too_old && !seen.contains(sequence)) << sequence;
            if (!too_old && seen.insert(sequence).second) window.record(sequence);
        }
    }
}

TEST_F(Netcode, AClientTriesTheNextServerAndNeverRepeatsANonce) {
    const Address first = at("192.0.2.50:7777");
    const Address absent = at("192.0.2.51:7777");
    const ManualClient client = listing({first, absent, rig.server_address});
    rig.dial({.timeout = 1s, .token = netcode::write_token(client.token)}, home);

    // The first server challenges, and then finds itself full.
    transport::DatagramBuffer buffer{};
    const netcode::PacketKey key{default_protocol_id, client.token.terms.server_to_client};
    rig.inject({first, home, blob(seal_packet(PacketType::challenge, 7, Blob(308), key, buffer))});
    rig.run(250ms);
    rig.inject({first, home, blob(seal_packet(PacketType::denied, 8, {}, key, buffer))});
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 1100ms);

    std::vector<std::uint64_t> sequences;
    for (const Sent& sent : rig.log) {
        const auto packet = netcode::parse_packet(sent.bytes);
        if (sent.from == home && packet) sequences.push_back(packet->sequence);
    }
    EXPECT_THAT(sequences, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST_F(Netcode, ATokensTimeoutRulesBothSidesAndANegativeOneNeverEnds) {
    Dialer& brief = rig.join({.token = token({.timeout = 1s})});
    Dialer& endless = rig.join({.token = token({.timeout = -1s})});
    rig.route = [](Sent&) { return false; };
    rig.run(1200ms);
    EXPECT_EQ(state(brief), "timed_out");
    EXPECT_EQ(rig.farewells.size(), 1U);
    rig.run(20s);
    EXPECT_EQ(state(endless), "connected");
    EXPECT_EQ(rig.farewells.size(), 1U);
}

TEST_F(Netcode, AGoodbyeIsPayloadsThenSeveralDisconnects) {
    const ManualClient client = manual();
    client.connect(rig, home);
    rig.exchange(home, client.seal(PacketType::keep_alive, 1, keep_alive_body));
    rig.log.clear();
    rig.server->disconnect(0, {DisconnectReason::kicked, "afk"}, rig.now);

    ASSERT_EQ(rig.log.size(), 13U);
    for (std::size_t i = 0; i < rig.log.size(); ++i) {
        EXPECT_EQ(client.open(rig.log[i].bytes).type,
                  i < 10 ? PacketType::payload : PacketType::disconnect);
    }
    EXPECT_EQ(client.open(rig.log.at(0).bytes).body, (Blob{2, 'a', 'f', 'k'}));
}

TEST_F(Netcode, APayloadThatIsNoPacketIsAProtocolError) {
    const ManualClient client = manual();
    client.connect(rig, home);
    rig.exchange(home, client.seal(PacketType::payload, 1, Blob{0xff}));
    EXPECT_EQ(last_reason(rig.farewells), "protocol_error");
}

}  // namespace
}  // namespace ft::dial_test
