#include <gmock/gmock.h>

#include <algorithm>

#include "transport/dial_rig.hpp"
#include "transport/netcode/desk_message.hpp"

// Connecting with only an address.
namespace ft::dial_test {
namespace {

namespace netcode = transport::netcode;

const Address home = at("10.1.1.1:1000");

Blob written(const netcode::DeskMessage& message) {
    transport::DatagramBuffer buffer{};
    return blob(netcode::write_desk_message(message, buffer));
}

template <class Message>
std::optional<Message> as(Bytes datagram) {
    const auto message = netcode::read_desk_message(datagram);
    if (!message || !std::holds_alternative<Message>(*message)) return std::nullopt;
    return std::get<Message>(*message);
}

// The first four datagrams of a client, one for each round trip.
std::vector<Blob> handshake_of(const DialRig& rig, const Address& from) {
    std::vector<Blob> datagrams;
    for (const Sent& sent : rig.log) {
        if (sent.from == from && datagrams.size() < 4) datagrams.push_back(sent.bytes);
    }
    return datagrams;
}

TEST(TokenDesk, AServerBehindNatNeedNotKnowItsAddress) {
    DialRig rig;
    const Address outside = at("203.0.113.5:9000");
    rig.server_address = at("0.0.0.0:7777");
    rig.dialled = {outside};
    rig.route = [&](Sent& sent) {
        if (sent.to == outside) sent.to = rig.server_address;
        if (sent.from == rig.server_address) sent.from = outside;
        return true;
    };
    rig.listen();
    EXPECT_EQ(state(rig.join()), "connected");
}

TEST(TokenDesk, AServerMayAnswerFromAnotherOfItsAddresses) {
    DialRig rig;
    rig.dialled = {at("192.0.2.2:7777")};
    rig.route = [&](Sent& sent) {
        if (sent.to == rig.dialled[0]) sent.to = rig.server_address;
        return true;
    };
    rig.listen();
    EXPECT_EQ(state(rig.join()), "connected");
}

TEST(TokenDesk, ALinkWithAddressesOfItsOwnKindWorks) {
    DialRig rig;
    rig.server_address = {.family = Address::Family::other, .bytes = {1}};
    rig.listen();
    EXPECT_EQ(state(rig.join({}, Address{.family = Address::Family::other, .bytes = {2}})),
              "connected");
}

TEST(TokenDesk, NoReplyIsLargerThanWhatPromptedIt) {
    DialRig rig;
    rig.listen();
    rig.join();
    ASSERT_GE(rig.log.size(), 8U);
    for (std::size_t i = 0; i < 8; i += 2) {
        EXPECT_EQ(rig.log[i + 1].from, rig.server_address);
        EXPECT_LE(rig.log[i + 1].bytes.size(), rig.log[i].bytes.size());
    }
}

TEST(TokenDesk, NeitherPasswordNorPayloadIsOnTheWire) {
    DialRig rig;
    const std::string secret = "open sesame";
    rig.listen({.password = secret});
    rig.join({.password = secret}).send(Blob(secret.begin(), secret.end()), rig.now);
    rig.step();
    ASSERT_EQ(rig.server_payloads[0].size(), 1U);
    for (const Sent& sent : rig.log) {
        EXPECT_TRUE(std::ranges::search(sent.bytes, rig.server_payloads[0][0]).empty());
    }
}

TEST(TokenDesk, APasswordMustMatchOnlyIfTheServerHasOne) {
    DialRig rig;
    rig.listen({.password = "pässword"});
    EXPECT_EQ(state(rig.join({.password = "password"})), "wrong_password");
    EXPECT_EQ(last_reason(rig.refusals), "wrong_password");
    EXPECT_EQ(state(rig.join()), "wrong_password");
    EXPECT_EQ(state(rig.join({.password = "pässword"})), "connected");
    rig.listen();
    EXPECT_EQ(state(rig.join({.password = "any"})), "connected");
}

TEST(TokenDesk, AHostGetsFiveGuessesAndThenOneASecond) {
    DialRig rig;
    rig.listen({.password = "right"});
    Address from = at("[2001:db8:0:1::]:1000");
    for (int i = 0; i < 20; ++i, ++from.bytes.back()) rig.dial({.password = "wrong"}, from);
    Dialer& last_guess = rig.dial({.password = "right"}, from);
    Dialer& neighbour = rig.dial({.password = "right"}, at("[2001:db8:0:2::]:1000"));

    rig.run(900ms);
    const auto told = [&] {
        return std::ranges::count_if(rig.clients,
                                     [](auto& each) { return state(*each) == "wrong_password"; });
    };
    EXPECT_EQ(told(), 5);
    EXPECT_EQ(state(neighbour), "connected");
    rig.run(2s);
    EXPECT_EQ(told(), 7);
    EXPECT_EQ(state(last_guess), "dialling") << "a right guess must wait like a wrong one";
}

TEST(TokenDesk, AllHostsTogetherGetFiveHundredGuessesAndThenAHundredASecond) {
    DialRig rig;
    const Key server_key = rig.listen({.password = "right"}).public_key().bytes;
    netcode::Application guess{{default_protocol_id, netcode::public_half(key_of(9))}};
    transport::ByteWriter box(guess.box);
    netcode::seal_box(box, netcode::password_digest("wrong", server_key), guess.nonce,
                      netcode::box_key(server_key, key_of(9)).value());
    const auto is_answered = [&](int host) {
        Address from = home;
        from.bytes[2] = static_cast<std::uint8_t>(host >> 8);
        from.bytes[3] = static_cast<std::uint8_t>(host);
        guess.cookie = as<netcode::Offer>(rig.exchange(from, written(guess.hello)).at(0))->cookie;
        return !rig.exchange(from, written(guess)).empty();
    };
    // Slowly enough for the key exchanges. The 1,248 ms that they take earn 124 more.
    int hosts = 0;
    for (; hosts < 1000 && is_answered(hosts); ++hosts) rig.now += 2ms;
    EXPECT_EQ(hosts, 500 + 124);
    rig.now += 2ms;
    EXPECT_TRUE(is_answered(hosts));
}

TEST(TokenDesk, ARepeatedApplicationCostsNoGuess) {
    DialRig rig;
    rig.listen({.password = "right"});
    rig.join({.password = "wrong"}, home);
    const Blob application = handshake_of(rig, home).at(1);
    for (int i = 0; i < 20; ++i) EXPECT_EQ(rig.exchange(home, application).size(), 1U);
    rig.dial({.password = "right"}, at("10.1.1.1:1001"));
    rig.run(100ms);
    EXPECT_EQ(rig.arrivals.size(), 1U);
}

TEST(TokenDesk, APinnedKeyOutlivesARestartAndRefusesAnyOther) {
    DialRig rig;
    const PublicKey pinned = public_key_of(key_of(1));
    EXPECT_EQ(rig.listen({.secret_key = key_of(1)}).public_key(), pinned);
    rig.listen({.secret_key = key_of(1)});
    EXPECT_EQ(state(rig.join({.server_key = pinned})), "connected");
    rig.listen();
    EXPECT_EQ(state(rig.join({.server_key = pinned})), "wrong_server_key");
    EXPECT_EQ(last_reason(rig.refusals), "wrong_server_key");
}

// The server hides its own verdict on the pin, and shows `shown_key` as its own.
std::string_view join_impostor(const PublicKey& pinned, std::optional<Key> shown_key) {
    DialRig rig;
    rig.listen();
    rig.route = [&](Sent& sent) {
        if (auto offer = as<netcode::Offer>(sent.bytes)) {
            offer->verdict = netcode::Verdict::welcome;
            offer->server_key = shown_key.value_or(offer->server_key);
            sent.bytes = written(*offer);
        } else if (auto application = as<netcode::Application>(sent.bytes)) {
            application->hello.pinned_key = {};
            sent.bytes = written(*application);
        }
        return true;
    };
    return state(rig.join({.server_key = pinned}));
}

static_assert(!std::is_convertible_v<Key, decltype(ConnectOptions::server_key)> &&
              !std::is_assignable_v<decltype(ConnectOptions::server_key)&, Key>);

TEST(TokenDesk, TheClientItselfEnforcesThePin) {
    const PublicKey pinned = public_key_of(key_of(1));
    EXPECT_EQ(join_impostor(pinned, std::nullopt), "wrong_server_key");
    EXPECT_EQ(join_impostor(pinned, pinned.bytes), "no_answer");
}

TEST(TokenDesk, AnOfferForAnotherAttemptIsIgnored) {
    DialRig rig;
    rig.listen();
    rig.inject({rig.server_address, home,
                written(netcode::Offer{.verdict = netcode::Verdict::token_required})});
    Dialer& client = rig.join({}, home);
    EXPECT_EQ(state(client), "connected");
    EXPECT_EQ(client.drops().unexpected, 1U);
}

TEST(TokenDesk, ACookieWorksOnlyFromItsAddressAndForTenSeconds) {
    DialRig rig;
    rig.listen();
    rig.join({}, home).disconnect({DisconnectReason::left, ""}, rig.now);
    rig.step();
    const Blob application = handshake_of(rig, home).at(1);
    EXPECT_TRUE(as<netcode::Offer>(rig.exchange(at("10.1.1.1:1001"), application).at(0)));
    rig.now += 5s;
    EXPECT_TRUE(as<netcode::Answer>(rig.exchange(home, application).at(0)));
    rig.now += 5s;
    EXPECT_TRUE(as<netcode::Offer>(rig.exchange(home, application).at(0)));
}

TEST(TokenDesk, ATokenWorksOnlyFromItsAddressAndUntilARestart) {
    DialRig rig;
    rig.listen({.secret_key = key_of(1)});
    rig.route = [](Sent& sent) { return sent.bytes.front() != 0; };
    rig.dial({}, home);
    rig.run(50ms);
    const Blob request = handshake_of(rig, home).at(2);
    EXPECT_TRUE(rig.exchange(at("10.1.1.1:1001"), request).empty());
    EXPECT_FALSE(rig.exchange(home, request).empty());
    rig.listen({.secret_key = key_of(1)});
    EXPECT_TRUE(rig.exchange(home, request).empty());
}

TEST(TokenDesk, AClientCarriesOnIfTheServerRestartsAfterItsOffer) {
    DialRig rig;
    rig.listen();
    rig.dial();
    rig.run_until([&] { return rig.log.size() == 3; });
    rig.listen();
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 200ms);
}

// Makes the desk do its costly work, on a box that will not open.
void apply_in_vain(DialRig& rig, const Address& from) {
    const netcode::Hello hello{.protocol_id = default_protocol_id, .client_key = key_of(9)};
    const auto offer = as<netcode::Offer>(rig.exchange(from, written(hello)).at(0));
    rig.exchange(from, written(netcode::Application{hello, offer->cookie}));
}

TEST(TokenDesk, CostlyWorkIsLimitedInAll) {
    DialRig rig;
    const DropStats& drops = rig.listen().drops();
    Address from = home;
    for (int i = 0; i < 129; ++i, ++from.bytes[3]) apply_in_vain(rig, from);
    EXPECT_EQ(drops.unauthentic, 128U);
    EXPECT_EQ(drops.refused, 1U);
    rig.now += 10ms;
    for (int i = 0; i < 20; ++i, ++from.bytes[3]) apply_in_vain(rig, from);
    EXPECT_EQ(drops.unauthentic, 138U);
}

TEST(TokenDesk, OneBusyHostCannotUseUpEveryonesWork) {
    DialRig rig;
    const DropStats& drops = rig.listen().drops();
    Address from = home;
    for (int i = 0; i < 1000; ++i, ++from.port, rig.now += 1ms) apply_in_vain(rig, from);
    EXPECT_EQ(drops.unauthentic, 256U + 99U + 2U);
    rig.dial();
    EXPECT_LT(rig.run_until([&] { return rig.all_joined(); }), 100ms);
}

TEST(TokenDesk, ManyBusyHostsCannotUseUpANewcomersWork) {
    DialRig rig;
    const DropStats& drops = rig.listen().drops();
    const auto crowd = [&] {
        Address from = home;
        for (int i = 0; i < 30; ++i, ++from.bytes[3]) apply_in_vain(rig, from);
    };
    for (int i = 0; i < 30; ++i, rig.step()) crowd();
    ASSERT_GT(drops.refused, 400U);

    // The crowd is always first to what each moment has earned.
    std::vector<Sent> held;
    rig.route = [&](const Sent& sent) {
        if (sent.to == rig.server_address) held.push_back(sent);
        return sent.to != rig.server_address;
    };
    rig.dial();
    for (int i = 0; i < 10; ++i) {
        rig.step();
        crowd();
        for (const Sent& sent : std::exchange(held, {})) rig.exchange(sent.from, sent.bytes);
    }
    EXPECT_TRUE(rig.all_joined());
}

TEST(TokenDesk, AFloodOfRefusalsIsCountedButOnlyAFewAreReported) {
    DialRig rig;
    rig.listen();
    Address from = home;
    for (int i = 0; i < 100; ++i) rig.exchange(from, written(netcode::Hello{}));
    EXPECT_EQ(rig.refusals.size(), 4U);
    for (int i = 0; i < 100; ++i, ++from.bytes[3]) rig.exchange(from, written(netcode::Hello{}));
    EXPECT_EQ(rig.refusals.size(), 32U);
    EXPECT_EQ(rig.server->drops().refused, 200U);
}

}  // namespace
}  // namespace ft::dial_test
