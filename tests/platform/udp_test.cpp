#include "foretick/platform/udp.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>

#include "platform/reply_addresses.hpp"
#include "platform/udp_socket.hpp"

namespace ft {
namespace {

constexpr Time now{};

struct Received {
    Address from;
    std::string text;
};

void send(Link& link, const Address& to, const std::string& text) {
    link.send(to, std::vector<std::uint8_t>(text.begin(), text.end()), now);
}

/// Loopback delivers at once on most systems. The wait only bounds a test that is failing.
Received next(Link& link) {
    for (int tries = 0; tries < 5000; ++tries) {
        if (const auto datagram = link.receive(now))
            return {datagram->from, {datagram->bytes.begin(), datagram->bytes.end()}};
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    throw std::runtime_error("no datagram arrived");
}

Received deliver(Link& from, const Address& address, Link& to, const std::string& text) {
    send(from, address, text);
    from.flush(now);
    return next(to);
}

std::string port_of(const Link& link) { return ":" + std::to_string(link.address().port); }

Address at(const std::string& host, const Link& link) {
    return Address::parse(host + port_of(link)).value();
}

bool has_ipv6() { return open_udp("[::1]:0").has_value(); }

/// Each test runs on this system's own link, and on the one for systems without batches.
class Udp : public testing::TestWithParam<std::string> {
protected:
    static Result<std::unique_ptr<Link>> try_open(const std::string& local) {
        return GetParam() == "native" ? open_udp(local) : open_portable_udp(local);
    }

    static std::unique_ptr<Link> open(const std::string& local = "127.0.0.1:0") {
        auto link = try_open(local);
        if (!link) throw std::runtime_error(link.error().message);
        return std::move(*link);
    }

    static void expect_round_trip(Link& server, const std::string& host) {
        const auto client = open(host + ":0");
        const Received question = deliver(*client, at(host, server), server, "ping");
        EXPECT_EQ(question.text, "ping");
        EXPECT_EQ(question.from, client->address());
        const Received answer = deliver(server, question.from, *client, "pong");
        EXPECT_EQ(answer.text, "pong");
        EXPECT_EQ(answer.from, at(host, server));
    }
};

INSTANTIATE_TEST_SUITE_P(Links, Udp, testing::Values("native", "portable"),
                         [](const auto& kind) { return kind.param; });

TEST_P(Udp, PicksAPortAndReturnsAtOnceWhenIdle) {
    const auto link = open("localhost:0");
    EXPECT_NE(link->address().port, 0);
    EXPECT_EQ(link->address(), at("127.0.0.1", *link));
    EXPECT_FALSE(link->receive(now));
}

TEST_P(Udp, WarnsIfItGetsLessBufferThanItAskedFor) {
    const auto open_with = GetParam() == "native" ? open_udp : open_portable_udp;
    std::vector<std::string> warnings;
    const auto warn = [&](const Error& warning) { warnings.push_back(warning.message); };
    EXPECT_TRUE(open_with("127.0.0.1:0", {64 << 10, warn}));
    EXPECT_TRUE(warnings.empty());
    EXPECT_FALSE(open_with("127.0.0.1:0", {0, warn}));
#ifndef _WIN32  // Windows grants any size.
    EXPECT_TRUE(open_with("127.0.0.1:0", {2'000'000'000, warn}));
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find(" bytes instead of 2000000000"), std::string::npos) << warnings[0];
#endif
}

TEST_P(Udp, CarriesIpv4) {
    for (const char* local : {"127.0.0.1:0", "0.0.0.0:0", ":0"})
        expect_round_trip(*open(local), "127.0.0.1");
}

TEST_P(Udp, CarriesIpv6) {
    if (!has_ipv6()) GTEST_SKIP() << "this machine has no IPv6";
    expect_round_trip(*open("[::1]:0"), "[::1]");
}

TEST_P(Udp, OneSocketServesBothFamilies) {
    if (!has_ipv6()) GTEST_SKIP() << "this machine has no IPv6";
    const auto server = open(":0");
    for (const char* host : {"127.0.0.1", "[::1]", "127.0.0.1"}) expect_round_trip(*server, host);
}

TEST_P(Udp, APortInUseIsOneClearLine) {
    const auto first = open();
    for (const char* host : {"127.0.0.1", "localhost"}) {
        const std::string local = host + port_of(*first);
        const auto second = try_open(local);
        ASSERT_FALSE(second);
        EXPECT_EQ(second.error().code, ErrorCode::system);
        EXPECT_EQ(second.error().message,
                  "cannot open '" + local + "' for UDP: the port is already in use");
    }
    const auto everywhere = open(":0");
    EXPECT_FALSE(try_open(port_of(*everywhere)));
}

TEST_P(Udp, RefusesABadLocalAddress) {
    for (const char* local : {"7777", ":", ":65536", "127.0.0.256:0"}) {
        const auto link = try_open(local);
        ASSERT_FALSE(link) << local;
        EXPECT_EQ(link.error().code, ErrorCode::bad_argument);
    }
}

TEST_P(Udp, AnOversizedDatagramArrivesOverTheLimit) {
    const auto sender = open(), receiver = open();
    const auto size_after = [&](std::size_t size) {
        return deliver(*sender, receiver->address(), *receiver, std::string(size, 'x')).text.size();
    };
    EXPECT_EQ(size_after(max_datagram_size + 1), max_datagram_size + 1);
    EXPECT_EQ(size_after(9000), max_datagram_size + 1);
    EXPECT_EQ(size_after(max_datagram_size), max_datagram_size);
    EXPECT_EQ(size_after(0), 0U);
}

TEST_P(Udp, BurstsOfAnyLengthArriveWholeAndInOrder) {
    const auto sender = open(), receiver = open();
    std::mt19937 random(1);
    for (const std::size_t count : {1, 63, 64, 65, 2, 128, 129, 3}) {
        std::vector<std::string> texts(count);
        for (std::string& text : texts) {
            text.resize(random() % 200);
            for (char& c : text) c = static_cast<char>(random());
            send(*sender, receiver->address(), text);
        }
        sender->flush(now);
        for (const std::string& text : texts) ASSERT_EQ(next(*receiver).text, text);
        EXPECT_FALSE(receiver->receive(now));
    }
}

TEST_P(Udp, AnUnsendableDatagramTakesNoOtherWithIt) {
    const auto sender = open(), receiver = open();
    const std::pair<Address, std::string> unsendable[] = {
        {receiver->address(), std::string(70'000, 'x')},
        {Address::parse("127.0.0.1:0").value(), "no port"},
        {at("[::1]", *receiver), "the wrong family"},
        {Address{.family = Address::Family::other}, "not IP"},
        {Address{}, "nowhere"},
    };
    for (const auto& [to, text] : unsendable) {
        send(*sender, to, text);
        send(*sender, receiver->address(), "sound");
    }
    sender->flush(now);
    for (std::size_t i = 0; i < std::size(unsendable); ++i)
        EXPECT_EQ(next(*receiver).text, "sound");
    EXPECT_FALSE(receiver->receive(now));
}

TEST_P(Udp, APeerThatHasGoneStallsNobody) {
    const auto server = open(), client = open();
    const Address gone = open()->address();
    for (int round = 0; round < 3; ++round) {
        send(*server, gone, "anyone there?");
        EXPECT_EQ(deliver(*server, client->address(), *client, "out").text, "out");
        EXPECT_EQ(deliver(*client, server->address(), *server, "in").text, "in");
    }
}

TEST_P(Udp, DestructionSendsWhatWaitsAndFreesThePort) {
    const auto receiver = open();
    auto sender = open();
    const Address address = sender->address();
    send(*sender, receiver->address(), "goodbye");
    sender.reset();
    EXPECT_EQ(next(*receiver).text, "goodbye");
    EXPECT_TRUE(try_open(address.to_string()));
}

#ifdef __linux__
TEST(UdpOnLinux, AnswersEachPeerFromTheAddressThatItReached) {
    for (const char* local : {":0", "0.0.0.0:0"}) {
        const auto server = open_udp(local).value();
        const auto a = open_udp("127.0.0.1:0").value(), b = open_udp("127.0.0.1:0").value();
        deliver(*a, at("127.0.0.2", *server), *server, "a");
        deliver(*b, at("127.0.0.3", *server), *server, "b");
        EXPECT_EQ(deliver(*server, a->address(), *a, "a").from, at("127.0.0.2", *server));
        EXPECT_EQ(deliver(*server, b->address(), *b, "b").from, at("127.0.0.3", *server));
    }
}
#endif

TEST(ReplyAddresses, KeepsTheLatestPeersAndNoMoreThanTwiceAsMany) {
    constexpr std::size_t capacity = ReplyAddresses::capacity, count = 3 * capacity + 5;
    const auto numbered = [](std::size_t i) { return Address{.port = std::uint16_t(i)}; };
    ReplyAddresses known;
    for (std::size_t i = 0; i < count; ++i) known.remember(numbered(i), numbered(i + 1));
    for (std::size_t i = count - capacity; i < count; ++i)
        ASSERT_EQ(known.find(numbered(i)), numbered(i + 1));
    for (std::size_t i = 0; i < count - 2 * capacity; ++i) ASSERT_FALSE(known.find(numbered(i)));
    known.forget(numbered(count - capacity));
    EXPECT_FALSE(known.find(numbered(count - capacity)));
}

}  // namespace
}  // namespace ft
