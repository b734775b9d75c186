#include "foretick/platform/run.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <string>

#include "foretick/platform/udp.hpp"
#include "foretick/session/test_bed.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr int goal = 10;
constexpr LoopOptions until_stuck{.duration = 60s};  // Only bounds a test that is failing.

struct Input {
    bool forward = false;
};

struct Runner {
    int steps = 0;
};

Game race(int tick_rate = 60) {
    Game game({.name = "race", .tick_rate = tick_rate});
    game.input<Input>().field("forward", &Input::forward);
    game.component<Runner>("Runner").field("steps", &Runner::steps);
    game.actor<Runner>("Runner").on_input([](Actor runner, const Input& input, Step& /*step*/) {
        if (input.forward && runner.get<Runner>().steps < goal) ++runner.edit<Runner>().steps;
    });
    return game;
}

bool has_ipv6() { return open_udp("[::1]:0").has_value(); }

std::string host_of(const Address& address) {
    const std::string text = address.to_string();
    return text.substr(0, text.rfind(':'));
}

std::string bound_towards(std::string_view server) {
    return host_of(open_udp_towards(resolve(server).value()).value()->address());
}

struct Route {
    std::string name;
    std::string listen_host;
    std::string connect_host;
};

void PrintTo(const Route& route, std::ostream* out) { *out << route.name; }

class RunOverUdp : public testing::TestWithParam<Route> {};

TEST_P(RunOverUdp, InputsReachTheServerAndStateComesBack) {
    const Route& route = GetParam();
    if (route.listen_host == "[::1]" && !has_ipv6()) GTEST_SKIP() << "this machine has no IPv6";
    Server server = listen(race(), route.listen_host + ":0").value();
    Actor runner;
    server.on_join([&](Player player) { player.control(runner = server.world().spawn("Runner")); });
    const std::string address = route.connect_host + ":" + std::to_string(server.address().port);
    Client client = connect(race(), address).value();
    client.sample<Input>([] { return Input{.forward = true}; });

    int drawn_steps = 0;
    const auto draw = [&](const View& view) {
        for (const Actor drawn : view.actors<Runner>()) drawn_steps = drawn.get<Runner>().steps;
        if (!runner || runner.get<Runner>().steps != goal || !compare(server, client)) return;
        EXPECT_EQ(host_of(server.request_of(server.world().players().at(0))->peer().address),
                  route.listen_host);
        client.disconnect();
    };
    EXPECT_TRUE(run(server, client, draw, until_stuck));
    EXPECT_EQ(drawn_steps, goal);
    ASSERT_TRUE(client.disconnected());
    EXPECT_EQ(client.disconnected()->reason, DisconnectReason::left);
}

INSTANTIATE_TEST_SUITE_P(Routes, RunOverUdp,
                         testing::Values(Route{"Ipv4", "127.0.0.1", "127.0.0.1"},
                                         Route{"Ipv6", "[::1]", "[::1]"},
                                         Route{"LocalhostToIpv4", "127.0.0.1", "localhost"},
                                         Route{"LocalhostToIpv6", "[::1]", "localhost"}),
                         testing::PrintToStringParamName());

TEST(Run, AClientOfALoopbackServerBindsOnlyLoopback) {
    EXPECT_EQ(bound_towards("127.0.0.1:7777"), "127.0.0.1");
    EXPECT_EQ(bound_towards("localhost:7777"), "127.0.0.1");
    if (!has_ipv6()) return;
    EXPECT_EQ(bound_towards("[::1]:7777"), "[::1]");
}

TEST(Run, APortInUseIsAnError) {
    const Server first = listen(race(), "127.0.0.1:0").value();
    const Result<Server> second = listen(race(), first.address().to_string());
    ASSERT_FALSE(second);
    EXPECT_THAT(second.error().message, HasSubstr("already in use"));
}

TEST(Run, AnAbsentServerIsAnError) {
    const auto silent = open_udp("127.0.0.1:0").value();
    Client client =
        connect(race(), silent->address().to_string(), {.connect = {.timeout = 250ms}}).value();
    const Result<> outcome = run(client, {}, until_stuck);
    ASSERT_FALSE(outcome);
    EXPECT_THAT(outcome.error().message, HasSubstr("no server answered"));
}

TEST(Run, ADurationThatPassesWithoutAnAnswerIsAnError) {
    const Game game({.name = "silent"});
    const Server never_updated = listen(game, "127.0.0.1:0").value();
    Client client = connect(game, never_updated.address().to_string()).value();
    const Result<> played = run(client, {}, {.duration = 20ms});
    ASSERT_FALSE(played);
    EXPECT_THAT(played.error().message, HasSubstr("no server admitted"));
}

TEST(Run, AClientOfAnotherGameIsRefusedWithTheReason) {
    Server server = listen(race(), "127.0.0.1:0").value();
    Client client = connect(race(30), server.address().to_string()).value();
    const Result<> outcome = run(server, client, {}, until_stuck);
    ASSERT_FALSE(outcome);
    EXPECT_THAT(outcome.error().message, HasSubstr("different games"));
}

TEST(Run, AServerThatStopsEndsBothLoopsWithoutAnError) {
    Server server = listen(race(), "127.0.0.1:0").value();
    Client client = connect(race(), server.address().to_string()).value();
    const auto stop = [&](const View& /*view*/) {
        if (client.playing()) server.stop();
    };
    EXPECT_TRUE(run(server, client, stop, until_stuck));
    EXPECT_TRUE(run(client, {}, until_stuck));
    ASSERT_TRUE(client.disconnected());
    EXPECT_EQ(client.disconnected()->reason, DisconnectReason::server_stopped);
}

TEST(Run, TheDurationEndsTheLoopAndABadFrameRateIsAnError) {
    Server server = standalone(race()).value();
    EXPECT_TRUE(run(server, {}, {.duration = 1ms}));
    EXPECT_TRUE(server.running());
    EXPECT_EQ(run(server, {}, {.frame_rate = 0}).error().code, ErrorCode::bad_argument);
}

TEST(Run, ASignalEndsTheLoop) {
    int updates = 0;
    EXPECT_FALSE(run_loop([&](Time /*now*/) { return ++updates < 3 || std::raise(SIGTERM) == 0; }));
    EXPECT_EQ(updates, 3);
    EXPECT_TRUE(run_loop([](Time /*now*/) { return false; }));
}

}  // namespace
}  // namespace ft
