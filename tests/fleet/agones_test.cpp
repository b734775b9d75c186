#include <fmt/core.h>

#include <cstdlib>
#include <thread>

#include "fleet/rig.hpp"

namespace ft::test {
namespace {

class Agones : public Rig {
protected:
    bool watch_opens() {
        return eventually([&] { return sidecar.count("/watch/gameserver") == 1; });
    }

    bool becomes_ready() {
        sidecar.start();
        start_with_agones();
        return watch_opens() && run_until_state("Ready");
    }
};

constexpr const char* players_counter = "/v1beta1/counters/players";

std::string allocation(int stamp) {
    return fmt::format(R"({{"status": {{"state": "Allocated"}}, "object_meta": {{
        "labels": {{"mode": "duel"}}, "annotations": {{"agones.dev/last-allocated": "{}"}}}}}})",
                       stamp);
}

std::string watch_line(const std::string& state, std::size_t size = 0) {
    std::string line = fmt::format(R"({{"result":{{"status":{{"state":"{}"}}}}}})", state);
    line.resize(std::max(line.size(), size), ' ');
    return line + '\n';
}

TEST_F(Agones, PingsWhileLoadingAndIsReadyFromTheFirstUpdate) {
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(eventually([&] { return sidecar.count("/health") >= 10; }));
    EXPECT_EQ(sidecar.count("/ready"), 0);
    ASSERT_TRUE(run_until_state("Ready"));
    run_for_pings();
    EXPECT_EQ(sidecar.count("/ready"), 1);
    EXPECT_EQ(sidecar.count("/watch/gameserver"), 1);
    EXPECT_EQ(sidecar.errors(), 0);
}

TEST_F(Agones, PlaysBeforeTheSidecarStarts) {
    start_with_agones();
    join();
    EXPECT_EQ(await("agones_unreachable", "cause"), "cannot connect");
    EXPECT_EQ(logged("agones_unreachable").size(), 1);
    sidecar.start();
    EXPECT_TRUE(run_until_state("Ready"));
    EXPECT_TRUE(run_until([&] { return sidecar.at("/status/counters/players/count") == "1"; }));
}

TEST_F(Agones, NoUpdateWaitsForASidecarThatHangs) {
    sidecar.hang(true);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return sidecar.count("/gameserver") > 0; }));
    join();
    // Had each waited for a request to time out, there would have been as many requests.
    const std::size_t before = sidecar.requests().size();
    for (int i = 0; i < 200; ++i) step();
    EXPECT_LT(sidecar.requests().size() - before, 20);
    EXPECT_EQ(await("agones_unreachable", "cause"), "no reply");
    sidecar.hang(false);
    EXPECT_TRUE(run_until_state("Ready"));
}

TEST_F(Agones, ASidecarThatComesBackGetsTheCountButNoReady) {
    ASSERT_TRUE(becomes_ready());
    const Client& client = join();
    ASSERT_TRUE(run_until([&] { return sidecar.at("/status/counters/players/count") == "1"; }));
    sidecar.stop();
    sidecar.change(allocation(1));
    sidecar.change(R"({"status": {"counters": {"players": {"count": "0"}}}})");
    await("agones_unreachable");
    sidecar.start();
    EXPECT_TRUE(run_until([&] { return sidecar.at("/status/counters/players/count") == "1"; }));
    EXPECT_TRUE(run_until([&] { return allocations.size() == 1; }));
    run_for_pings();
    EXPECT_EQ(sidecar.count("/ready"), 1);
    EXPECT_EQ(sidecar.at("/status/state"), "Allocated");
    EXPECT_TRUE(client.playing());
}

TEST_F(Agones, ReadsTheStateAfterALostReply) {
    sidecar.lose_replies("/ready");
    sidecar.answer("/watch/gameserver", 503);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return sidecar.at("/status/state") == "Ready"; }));
    sidecar.change(allocation(1));
    ASSERT_TRUE(run_until([&] { return allocations.size() == 1; }));
    run_for_pings();
    EXPECT_EQ(sidecar.count("/ready"), 1);
}

TEST_F(Agones, RepeatsAReadyThatWasQueuedAndLost) {
    sidecar.answer("/ready", 200);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return sidecar.count("/ready") >= 2; }));
    sidecar.answer("/ready", 0);
    EXPECT_TRUE(run_until_state("Ready"));
}

TEST_F(Agones, SendsNoReadyInAStateThatIsLaterOrUnknown) {
    sidecar.start();
    for (const char* state : {"Allocated", "Reserved", "Ready", "RequestReady", "Hibernating"}) {
        sidecar.set_state(state);
        start_with_agones();
        ASSERT_TRUE(run_until_state(state));
        run_for_pings(5);
        EXPECT_TRUE(fleet->server().running()) << state;
        fleet.reset();
    }
    EXPECT_EQ(sidecar.count("/ready"), 0);
}

TEST_F(Agones, EachAllocationIsHeardOnce) {
    ASSERT_TRUE(becomes_ready());
    sidecar.change(allocation(1));
    sidecar.change(R"({"object_meta": {"labels": {"other": "change"}}})");
    sidecar.change(allocation(2));
    sidecar.stream(watch_line("Last"));
    ASSERT_TRUE(run_until_state("Last"));
    run_for_pings(2);
    ASSERT_EQ(allocations.size(), 2);
    EXPECT_EQ(allocations[0].labels, (std::map<std::string, std::string>{{"mode", "duel"}}));
    EXPECT_EQ(allocations[1].annotations.at("agones.dev/last-allocated"), "2");
}

TEST_F(Agones, TheNewest64AllocationsWaitForAnUpdate) {
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(watch_opens());
    for (int stamp = 1; stamp <= 65; ++stamp) sidecar.change(allocation(stamp));
    sidecar.stream(watch_line("Last"));
    ASSERT_TRUE(eventually([&] { return whole_log().find("Last") != std::string::npos; }));
    ASSERT_TRUE(run_until([&] { return !allocations.empty(); }));
    EXPECT_EQ(allocations.size(), 64);
    EXPECT_EQ(allocations[0].annotations.at("agones.dev/last-allocated"), "2");
}

TEST_F(Agones, AllocatesItselfOnlyOnceItIsReady) {
    sidecar.answer("/ready", 200);
    sidecar.start();
    start_with_agones();
    fleet->allocate();
    ASSERT_TRUE(run_until([&] { return sidecar.count("/ready") >= 2; }));
    EXPECT_EQ(sidecar.count("/allocate"), 0);
    sidecar.set_state("Ready");
    EXPECT_TRUE(run_until([&] { return allocations.size() == 1; }));
}

TEST_F(Agones, TheWatchIsSplitByLinesAndSurvivesRubbish) {
    ASSERT_TRUE(becomes_ready());
    sidecar.stream("\n{\n[1]\n\xff\n{\"error\":{\"code\":14}}\n{\"result\":{\"status\":7}}\n" +
                   std::string(100'000, '[') + std::string(100'000, ']') + '\n' +
                   R"({"result":{"object_meta":{"labels":[1],"deletion_timestamp":{}},"spec":3,)"
                   R"("status":{"state":"Odd","ports":"x","addresses":{"a":1},"address":4}}})" +
                   '\n');
    for (const char c : watch_line("Split")) sidecar.stream({c});
    EXPECT_TRUE(run_until_state("Split"));
    EXPECT_THAT(whole_log(), HasSubstr("Odd"));
    EXPECT_EQ(sidecar.count("/watch/gameserver"), 1);
    EXPECT_TRUE(fleet->server().running());
}

TEST_F(Agones, ALineOrAReplyHasAtMostTwoMegabytes) {
    constexpr std::size_t most = 2 << 20;
    ASSERT_TRUE(becomes_ready());
    sidecar.stream(watch_line("Fits", most));
    EXPECT_TRUE(run_until_state("Fits"));
    sidecar.stream(watch_line("TooLong", most + 1));
    EXPECT_TRUE(run_until([&] { return sidecar.count("/watch/gameserver") == 2; }));
    EXPECT_THAT(whole_log(), Not(HasSubstr("TooLong")));

    sidecar.answer("/health", 200, std::string(most, ' '));
    run_for_pings(2);
    EXPECT_THAT(whole_log(), Not(HasSubstr("too large")));
    sidecar.answer("/health", 200, std::string(most + 1, ' '));
    EXPECT_TRUE(run_until([&] { return whole_log().find("too large") != std::string::npos; }));
}

TEST_F(Agones, PingsStopWhileTheGameHangs) {
    options.hang_timeout = 50ms;
    sidecar.start();
    start_with_agones();
    step();
    ASSERT_TRUE(eventually([&] { return !logged("health_withheld").empty(); }));
    const std::size_t pings = sidecar.count("/health");
    std::this_thread::sleep_for(10 * options.health_interval);
    EXPECT_EQ(sidecar.count("/health"), pings);
    run_for_pings();
}

TEST_F(Agones, PingsStopWhenLoadingNeverEnds) {
    options.load_timeout = 20ms;
    sidecar.start();
    start_with_agones();
    EXPECT_TRUE(eventually([&] { return !logged("health_withheld").empty(); }));
}

TEST_F(Agones, PingsKeepUpWithAShortPeriod) {
    options.health_interval = 24h;
    sidecar.change(R"({"spec": {"health": {"period_seconds": 1}}})");
    sidecar.start();
    start_with_agones();
    run_for_pings(3);
}

TEST_F(Agones, CountsPlayersInAndOut) {
    options.server.listen.max_clients = 5;
    sidecar.start();
    start_with_agones();
    const auto counts = [&](const char* count) {
        return run_until([&] { return sidecar.at("/status/counters/players/count") == count; });
    };
    Client& first = join();
    join();
    EXPECT_TRUE(counts("2"));
    first.disconnect();
    EXPECT_TRUE(counts("1"));
    EXPECT_EQ(sidecar.at("/status/counters/players/capacity"), "5");
}

TEST_F(Agones, ACountIsSentAgainAfterA503ButNotAfterA500) {
    sidecar.answer(players_counter, 503);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return sidecar.count(players_counter) >= 4; }));
    fleet.reset();

    options.counter = "undeclared";
    sidecar.set_state("Scheduled");
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return whole_log().find("not found") != std::string::npos; }));
    run_for_pings(20);
    // Once at the start, and perhaps again as the watch opens.
    EXPECT_LE(sidecar.count("/v1beta1/counters/undeclared"), 2);
    EXPECT_TRUE(run_until_state("Ready"));
}

TEST_F(Agones, TokensMustNameThePublicAddressWhichMayComeLate) {
    options.server.listen.backend_key = backend_key;
    ASSERT_TRUE(becomes_ready());
    const Client& outside = connect_with_token(node.address());
    EXPECT_EQ(await("client_refused", "detail"), "it does not list this server's address");
    sidecar.change(node.as_patch());
    EXPECT_TRUE(run_until([&] { return outside.playing(); }));

    const std::uint64_t refused = fleet->server().drops().refused;
    const Client& inside = connect_with_token(fleet->server().address(), 2);
    EXPECT_TRUE(run_until([&] { return fleet->server().drops().refused >= refused + 3; }));
    EXPECT_FALSE(inside.playing());
}

TEST_F(Agones, AnyOfTheGameServersAddressesWillDoWithTheNamedPort) {
    options.server.listen.backend_key = backend_key;
    sidecar.change(R"({"status": {"address": "localhost",
        "addresses": [{"type": "InternalIP", "address": "127.0.0.9"},
                      {"type": "Hostname", "address": "node-1"},
                      {"type": "ExternalIP", "address": "::1"}],
        "ports": [{"name": "voice", "port": 7001}, {"name": "game", "port": "7002"}]}})");
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return logged("public_address").size() >= 3; }));
    run_for_pings(2);
    std::vector<std::string> found = logged("public_address");
    for (std::string& line : found) line = json_at(line, "/address");
    EXPECT_THAT(found, testing::ElementsAre("127.0.0.1:7002", "[::1]:7002", "127.0.0.9:7002"));
}

TEST_F(Agones, IsNotReadyWhileNoTokenCouldWork) {
    options.server.listen.backend_key = backend_key;
    sidecar.change(R"({"status": {"address": "127.0.0.1",
        "ports": [{"name": "a", "port": 7001}, {"name": "b", "port": 7002}]}})");
    sidecar.start();
    start_with_agones();
    EXPECT_EQ(await("no_public_address", "cause"), R"(the GameServer has no port named "game")");
    run_for_pings();
    EXPECT_EQ(sidecar.count("/ready"), 0);
    sidecar.change(R"({"status": {"ports": [{"name": "only", "port": 7001}]}})");
    EXPECT_TRUE(run_until_state("Ready"));
}

TEST_F(Agones, DrainsWhenItIsGivenUpAndPingsMeanwhile) {
    sidecar.start();
    for (const char* patch :
         {R"({"status": {"state": "Unhealthy"}})", R"({"status": {"state": "Shutdown"}})",
          R"({"object_meta": {"deletion_timestamp": "1767225600"}})"}) {
        sidecar.set_state("Ready");
        start_with_agones();
        bool draining = false;
        fleet->on_drain([&] { draining = true; });
        Client& client = join();
        sidecar.change(patch);
        ASSERT_TRUE(run_until([&] { return draining; })) << patch;
        run_for_pings(3);
        client.disconnect();
        EXPECT_TRUE(run_until([&] { return !fleet->server().running(); }));
        fleet.reset();
    }
}

TEST_F(Agones, PingsGoOnAfterTheMatchAndShutdownComesWithTheDestructor) {
    ASSERT_TRUE(becomes_ready());
    fleet->server().stop();
    run_for_pings();
    EXPECT_EQ(sidecar.count("/shutdown"), 0);
    fleet.reset();
    EXPECT_EQ(sidecar.count("/shutdown"), 1);
    EXPECT_EQ(sidecar.at("/status/state"), "Shutdown");
}

TEST_F(Agones, EndsThoughTheSidecarHangs) {
    sidecar.hang(true);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(run_until([&] { return sidecar.count("/watch/gameserver") == 1; }));
    fleet.reset();
    EXPECT_EQ(await("agones_request_failed", "cause"), "/shutdown: no reply");
}

TEST_F(Agones, EndsAMatchThatNobodyComesTo) {
    options.idle_timeout = 1h;
    ASSERT_TRUE(becomes_ready());
    skipped += 2h;
    sidecar.change(allocation(1));
    await("allocated");
    EXPECT_TRUE(fleet->server().running());
    skipped += 1h;
    EXPECT_EQ(await("stopped", "cause"), "it was idle");
}

TEST_F(Agones, AsksOnlyWhatARealSidecarAnswered) {
    const char* const transcript = std::getenv("FORETICK_AGONES_TRANSCRIPT");
    if (transcript == nullptr) GTEST_SKIP() << "FORETICK_AGONES_TRANSCRIPT is not set";
    options.server.listen.backend_key = backend_key;
    options.server.listen.max_clients = 4;
    sidecar.replay(transcript);
    sidecar.start();
    start_with_agones();
    ASSERT_TRUE(watch_opens());
    sidecar.stream(watch_line("Watched"));
    ASSERT_TRUE(eventually([&] { return whole_log().find("Watched") != std::string::npos; }));
    ASSERT_TRUE(run_until_state("Ready"));
    EXPECT_EQ(await("public_address", "address"), "127.0.0.1:7777");
    sidecar.play("/reserve");
    fleet->allocate();
    ASSERT_TRUE(run_until_state("Allocated"));
    sidecar.play("/metadata/label");
    sidecar.play("/metadata/annotation");
    run_for_pings();
    fleet.reset();

    std::vector<std::string> states = logged("agones_state");
    for (std::string& line : states) line = json_at(line, "/state");
    EXPECT_THAT(states, testing::ElementsAre("Scheduled", "Watched", "Ready", "Reserved", "Ready",
                                             "Allocated"));
    EXPECT_EQ(allocations.size(), 1);
    EXPECT_EQ(sidecar.count("/ready"), 1);
    EXPECT_GE(sidecar.count(players_counter), 1);
    EXPECT_EQ(sidecar.at("/status/state"), "Shutdown");
    EXPECT_EQ(sidecar.errors(), 0);
}

}  // namespace
}  // namespace ft::test
