#include <limits>

#include "foretick/prediction/events.hpp"
#include "replay/reel.hpp"

namespace reel {
namespace {

using testing::ElementsAre;

TEST(Playback, RunsTheGamesCodeAsALiveClientDid) {
    const ft::Game game = ball_game();
    ft::TestBed bed(game, {.link = {.latency = 40ms}});
    ft::Client& client = bed.join();
    Diary live;
    client.world().set_context(live);
    Reel on_server(bed.world());
    Reel on_client(client.world());

    const ft::Actor ball = bed.world().spawn("Ball", Ball{.value = 1});
    bed.run(200ms);
    ball.edit<Ball>().value = 2;
    ASSERT_TRUE(ball.call(Honk{3}));
    ball.emit(Spark{4});
    bed.run(200ms);
    ASSERT_TRUE(ball.call(Honk{5}));
    ball.destroy();
    bed.run(200ms);
    const ft::Actor flash = bed.world().spawn("Ball");
    ASSERT_TRUE(flash.call(Honk{6}));
    flash.destroy();
    bed.run(1s);

    EXPECT_THAT(live, ElementsAre("Ball began", "Ball went from 0 to 1", "Ball went from 1 to 2",
                                  "Ball honked 3 at 2", "Ball sparked 4", "Ball honked 5 at 2",
                                  "Ball was destroyed", "Ball began", "Ball honked 6 at 0",
                                  "Ball was destroyed"));
    EXPECT_EQ(diary_of(on_server.replay(game)), live);
    EXPECT_EQ(diary_of(on_client.replay(game)), live);
}

TEST(Playback, FollowsTheClockAndDrawsBetweenTicks) {
    Rolling rolling;
    ft::Replay replay = rolling.reel.replay(rolling.game);
    ASSERT_EQ(replay.info().ticks, 200);
    ft::Time now = ft::Time{} + 1h;
    replay.update(now);
    EXPECT_EQ(replay.world().tick(), ft::Tick{0});
    EXPECT_EQ(replay.world().find(rolling.ball.id()).role(), ft::Role::simulated_proxy);

    replay.update(now += 205ms);
    EXPECT_NEAR(rolling.drawn(replay), 10.25, 1e-6);
    EXPECT_NEAR(replay.view().tick(), 10.25, 1e-6);

    replay.pause();
    replay.update(now += 100ms);
    EXPECT_NEAR(rolling.drawn(replay), 10.25, 1e-6);

    replay.play();
    replay.set_speed(0.25);
    replay.update(now += 20ms);
    EXPECT_NEAR(rolling.drawn(replay), 10.5, 1e-6);

    replay.set_speed(4);
    replay.update(now += 1h);
    EXPECT_NEAR(rolling.drawn(replay), 60.5, 1e-6);
    EXPECT_FALSE(replay.finished());

    for (int frame = 0; frame < 4; ++frame) replay.update(now += 250ms);
    EXPECT_TRUE(replay.finished());
    EXPECT_EQ(rolling.drawn(replay), 199);
}

TEST(Playback, ClampsItsSpeedAndItsSeeks) {
    Rolling rolling;
    ft::Replay replay = rolling.reel.replay(rolling.game);
    for (const auto& [asked, given] : std::vector<std::pair<double, double>>{
             {64, 64}, {65, 64}, {-1, 0}, {std::numeric_limits<double>::quiet_NaN(), 0}}) {
        replay.set_speed(asked);
        EXPECT_EQ(replay.speed(), given);
    }
    replay.seek({std::numeric_limits<std::int64_t>::max()});
    EXPECT_EQ(rolling.drawn(replay), 199);
    EXPECT_FALSE(replay.step());
    replay.seek({std::numeric_limits<std::int64_t>::min()});
    EXPECT_EQ(rolling.drawn(replay), 0);
    EXPECT_TRUE(replay.step());
}

TEST(Playback, ASeekIsLikeJoiningOnThatTick) {
    const ft::Game game = ball_game();
    ft::TestBed bed(game);
    Reel reel(bed.world());
    const ft::Actor ball = bed.world().spawn("Ball");
    for (int tick = 0; tick < 10; ++tick) {
        ball.edit<Ball>().value = tick;
        ASSERT_TRUE(ball.call(Honk{tick}));
        bed.run_ticks(1);
    }
    ft::Replay replay = reel.replay(game);
    replay.seek({8});
    Diary diary;
    replay.world().set_context(diary);
    replay.seek({3});
    replay.step();
    EXPECT_THAT(diary, ElementsAre("Ball left", "Ball began", "Ball went from 0 to 3",
                                   "Ball went from 3 to 4", "Ball honked 4 at 4"));
}

TEST(Playback, LeavesTornOffActorsToItsOwnWorld) {
    ft::Game game = ball_game();
    add_class(game, "Puff", {.lifespan = 200ms, .send_once = true});
    ft::TestBed bed(game);
    Reel reel(bed.world());
    ASSERT_TRUE(bed.world().spawn("Puff").call(Honk{1}));
    const ft::Actor corpse = bed.world().spawn("Ball");
    bed.run_ticks(2);
    corpse.tear_off();
    bed.run_ticks(1);
    corpse.edit<Ball>().value = 9;
    bed.run(1s);

    EXPECT_THAT(
        diary_of(reel.replay(game)),
        ElementsAre("Puff began", "Ball began", "Puff honked 1 at 0", "Puff was destroyed"));
    ft::Replay replay = reel.replay(game);
    while (replay.step()) continue;
    EXPECT_EQ(replay.world().find(corpse.id()).role(), ft::Role::authority);
    EXPECT_EQ(reel.difference(game), "");
}

TEST(Playback, RunsSimulatedTicksButKeepsToTheRecordedValues) {
    ft::Game game = ball_game();
    add_class(game, "Shell")
        .on_tick(
            [](ft::Actor shell, ft::Step& /*step*/) {
                shell.edit<Ball>().position.x += 1;
                write_down(shell, "flew");
            },
            {.simulated = true});
    ft::TestBed bed(game);
    Reel reel(bed.world());
    const ft::Actor shell = bed.world().spawn("Shell");
    bed.run_ticks(2);
    shell.edit<Ball>().position.x -= 1;
    bed.run_ticks(1);
    EXPECT_THAT(diary_of(reel.replay(game)),
                ElementsAre("Shell began", "Shell flew", "Shell flew"));
    EXPECT_EQ(reel.difference(game), "");
}

}  // namespace
}  // namespace reel
