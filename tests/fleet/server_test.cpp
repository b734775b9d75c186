#include <fmt/core.h>

#include <csignal>
#include <future>
#include <random>

#include "fleet/rig.hpp"
#include "foretick/platform/keys.hpp"

namespace ft::test {
namespace {

using Drain = Rig;
using FleetLog = Rig;

class Metrics : public Rig {
protected:
    /// -1 if there is no such series.
    double value_of(const std::string& series) {
        const std::string page = fetch(fleet->metrics_address(), "/metrics").body;
        const std::size_t at = page.find(fmt::format("\nforetick_{} ", series));
        return at == std::string::npos ? -1 : std::stod(page.substr(page.find(' ', at)));
    }

    bool reaches(const std::string& series, double least) {
        return run_until([&] { return value_of(series) >= least; });
    }
};

TEST_F(Drain, RefusesNewPlayersAndEndsWithTheLastOldOne) {
    options.drain_timeout = 1h;
    start();
    int drains = 0;
    int joins = 0;
    fleet->on_drain([&] { ++drains; });
    fleet->server().on_admission([](const JoinRequest& request) { request.admit(); });
    fleet->server().on_join([&](Player /*player*/) { ++joins; });
    Client& old = join();
    fleet->drain();
    fleet->drain();
    const Client& late = connect();
    ASSERT_TRUE(run_until([&] { return late.disconnected().has_value(); }));
    EXPECT_EQ(late.disconnected()->detail, "the server is shutting down");
    EXPECT_TRUE(old.playing());
    old.disconnect();
    EXPECT_EQ(await("stopped", "cause"), "it has drained");
    EXPECT_FALSE(fleet->update(Time::max()));
    EXPECT_EQ(drains, 1);
    EXPECT_EQ(joins, 1);
}

TEST_F(Drain, LetsAPlayerComeBack) {
    options.drain_timeout = 1h;
    options.server.rejoin_window = 1h;
    start();
    const RejoinSecret secret = join().rejoin_secret();
    fleet->drain();
    const Client& again = connect({.rejoin = secret});
    EXPECT_TRUE(run_until([&] { return again.playing(); }));
    EXPECT_EQ(await("player_rejoined", "player"), await("player_joined", "player"));
}

TEST_F(Drain, TellsThoseWhoStayPastItsTimeout) {
    options.drain_timeout = 1h;
    start();
    const Client& client = join();
    fleet->drain();
    const Time began = std::chrono::steady_clock::now();
    EXPECT_TRUE(fleet->update(began));
    EXPECT_TRUE(fleet->update(began + 1h - 1ns));
    EXPECT_FALSE(fleet->update(began + 1h));
    ASSERT_TRUE(run_until([&] { return client.disconnected().has_value(); }));
    EXPECT_EQ(client.disconnected()->reason, DisconnectReason::server_stopped);
}

TEST_F(Drain, TheFirstSignalBeginsItAndTheSecondEndsIt) {
    options.drain_timeout = 1h;
    start();
    join();
    World& world = fleet->server().world();
    bool ticked_on = false;
    world.after(1ms, [](Step& /*step*/) { (void)std::raise(SIGTERM); });
    fleet->on_drain([&] {
        world.after(50ms, [&](Step& /*step*/) {
            ticked_on = true;
            (void)std::raise(SIGTERM);
        });
    });
    run(*fleet);
    EXPECT_TRUE(ticked_on);
    EXPECT_EQ(await("player_left", "reason"), "server_stopped");
    EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_IGN);
}

TEST_F(Drain, AnIdleServerStopsOnlyAfterSomebodyHasPlayed) {
    options.idle_timeout = 1h;
    start();
    step();
    skipped += 2h;
    Client& client = join();
    skipped += 2h;
    step();
    client.disconnect();
    EXPECT_EQ(await("player_left", "reason"), "left");
    EXPECT_TRUE(fleet->server().running());
    skipped += 1h;
    EXPECT_EQ(await("stopped", "cause"), "it was idle");
}

TEST_F(FleetLog, AnyTextStaysInItsField) {
    start();
    // NOLINTNEXTLINE(misc-misleading-bidirectional): it is meant to mislead.
    const std::string forged = "Zoë\"}\n{\"event\":\"forged\"} \x1b[2J \xe2\x80\xae {} %s \\";
    fleet->log(LogLevel::error, "chat", {{"text", forged}, {"event", "mine"}, {"score", -3}});
    EXPECT_EQ(await("chat", "text"), forged);
    EXPECT_EQ(await("chat", "level"), "error");
    EXPECT_EQ(await("chat", "event_"), "mine");
    EXPECT_THAT(logged("chat")[0], testing::EndsWith(R"("score":-3})"));
    EXPECT_THAT(await("chat", "time"), testing::MatchesRegex("20..-..-..T..:..:..\\....Z"));

    std::mt19937 random(1);
    for (int i = 0; i < 200; ++i) {
        std::string bytes(random() % 40, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        fleet->log(LogLevel::info, "bytes", {{bytes, bytes}});
    }
    fleet.reset();
    ASSERT_EQ(logged("bytes").size(), 200);
    for (const std::string& line : logged("bytes")) {
        EXPECT_EQ(json_at(line, "/event"), "bytes");
        EXPECT_THAT(line, testing::Each(testing::AllOf(testing::Ge(' '), testing::Le('~'))));
    }
}

TEST_F(FleetLog, AsTextItQuotesWhatIsNotAPlainWord) {
    options.log_format = LogFormat::text;
    start();
    fleet->log(LogLevel::info, "chat", {{"map", "pit"}, {"n", 3}, {"text", "a b=c\n"}, {"e", ""}});
    fleet.reset();
    EXPECT_THAT(whole_log(),
                testing::EndsWith("Z info chat map=pit n=3 text=\"a b=c\\n\" e=\"\"\n"));
}

TEST_F(FleetLog, TextIsCutTo1024Bytes) {
    start();
    const std::string most(1024, 'x');
    fleet->log(LogLevel::info, "long", {{"fits", most}, {"over", most + 'y'}});
    EXPECT_EQ(await("long", "fits"), most);
    EXPECT_EQ(await("long", "over"), most);
}

TEST_F(FleetLog, AReaderThatStallsCostsLinesPast4096AndNoTime) {
    std::promise<void> stalled;
    std::promise<void> released;
    options.write_log = [&, write = options.write_log,
                         first = true](std::string_view line) mutable {
        if (std::exchange(first, false)) {
            stalled.set_value();
            released.get_future().wait();
        }
        write(line);
    };
    start();
    stalled.get_future().wait();
    for (int i = 0; i < 4097; ++i) fleet->log(LogLevel::info, "line");
    step();
    released.set_value();
    fleet.reset();
    EXPECT_EQ(logged("line").size(), 4096);
    EXPECT_EQ(await("log_overflowed", "lines"), "1");
}

TEST_F(FleetLog, NamesAClientByItsTokensIdAndHearsOfProblems) {
    options.server.listen.backend_key = backend_key;
    start();
    connect_with_token(fleet->server().address(), 18'446'744'073'709'551'615U);
    EXPECT_EQ(await("player_joined", "client_id"), "18446744073709551615");
    fleet->server().world().spawn("Nothing");
    EXPECT_THAT(await("problem", "message"), HasSubstr("Nothing"));
    EXPECT_THAT(whole_log(), Not(HasSubstr(to_base64(backend_key).substr(0, 8))));
}

TEST_F(Metrics, FollowThePlayers) {
    options.server.listen.max_clients = 2;
    start();
    EXPECT_EQ(value_of("max_players"), 2);
    EXPECT_EQ(value_of("players"), 0);
    Client& first = join();
    join();
    connect();
    EXPECT_TRUE(reaches("players", 2));
    EXPECT_TRUE(reaches(R"(refusals_total{reason="server_full"})", 1));
    EXPECT_TRUE(reaches("round_trip_seconds_count", 1));
    const double sent = value_of("sent_bytes_total");
    EXPECT_GT(sent, 0);
    first.disconnect();
    EXPECT_TRUE(reaches(R"(leaves_total{reason="left"})", 1));
    EXPECT_GE(value_of("sent_bytes_total"), sent);
    EXPECT_EQ(value_of("players"), 1);
    EXPECT_EQ(value_of("joins_total"), 2);
    fleet->drain();
    EXPECT_TRUE(reaches("draining", 1));
}

TEST_F(Metrics, CountEveryTickOnce) {
    start();
    const Time began = std::chrono::steady_clock::now();
    for (int tenths = 0; tenths <= 10; ++tenths) fleet->update(began + tenths * 100ms);
    EXPECT_EQ(value_of("tick_duration_seconds_count"), 61);
    EXPECT_EQ(value_of(R"(tick_duration_seconds_bucket{le="+Inf"})"), 61);
    EXPECT_GT(value_of("tick_duration_seconds_sum"), 0);
}

TEST_F(Metrics, ShowWhatAgonesSays) {
    start_with_agones();
    step();
    EXPECT_EQ(value_of("agones_reachable"), 0);
    EXPECT_EQ(value_of("allocated"), 0);
    sidecar.set_state("Allocated");
    sidecar.start();
    EXPECT_TRUE(reaches("agones_reachable", 1));
    EXPECT_TRUE(reaches("allocated", 1));
}

TEST_F(Metrics, AreAllThatIsServed) {
    start();
    EXPECT_THAT(fetch(fleet->metrics_address(), "/metrics").content_type, HasSubstr("0.0.4"));
    EXPECT_EQ(fetch(fleet->metrics_address(), "/").status, 404);
    EXPECT_EQ(fetch(fleet->metrics_address(), "/metrics", "DELETE").status, 405);
    options.metrics_address.clear();
    EXPECT_EQ(create()->metrics_address(), Address{});
}

TEST_F(Metrics, ShareNoPortWithAnotherServerOrTheSidecar) {
    start();
    options.metrics_address = fleet->metrics_address().to_string();
    EXPECT_THAT(create().error().message,
                HasSubstr(options.metrics_address + "\": Address already in use"));
    options.agones_port = sidecar.port();
    options.metrics_address = fmt::format("127.0.0.1:{}", sidecar.port());
    EXPECT_THAT(create().error().message, HasSubstr("sidecar needs that port"));
}

}  // namespace
}  // namespace ft::test
