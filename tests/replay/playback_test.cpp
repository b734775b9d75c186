#include <limits>

#include "foretick/prediction/events.hpp"
#include "replay/reel.hpp"

namespace reel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Diary diary_of(ft::Replay replay) {
    Diary diary;
    replay.world().set_context(diary);
    while (replay.step()) continue;
    EXPECT_FALSE(replay.error());
    return diary;
}

/// A ball that is at x = its tick, for 200 ticks.
struct Rolling {
    Rolling() {
        for (int tick = 0; tick < 200; ++tick) {
            ball.edit<Ball>().position.x = tick;
            bed.run_ticks(1);
        }
    }

    [[nodiscard]] double drawn(const ft::Replay& replay) const {
        return replay.view().find(ball.id()).get<Ball>().position.x;
    }

    ft::Game game = ball_game();
    ft::TestBed bed{game};
    Reel reel{bed.world()};
    ft::Actor ball = bed.world().spawn("Ball");
};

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

TEST(Recording, IsOneMoreViewerUnderTheConditions) {
    struct Marks {
        int for_replays = 0;
        int for_the_living = 0;
        int for_the_owner = 0;
    };
    ft::Game game = ball_game();
    game.component<Marks>("Marks")
        .field("for_replays", &Marks::for_replays, ft::when::recorder)
        .field("for_the_living", &Marks::for_the_living, !ft::when::recorder)
        .field("for_the_owner", &Marks::for_the_owner, ft::when::owner);
    game.actor<Marks>("Marked");
    add_class(game, "Far", {.relevant_within = 1});
    add_class(game, "Spy", {.visible = ft::when::in_group});
    ft::TestBed bed(game);
    Reel reel(bed.world());
    EXPECT_THAT(bed.world().players(), IsEmpty());
    EXPECT_EQ(bed.join().world().local_player(), ft::PlayerId{1});

    bed.world().spawn("Marked", Marks{1, 2, 3});
    bed.world().spawn("Far", Ball{.position = {900, 0}, .secret = 4});
    const ft::Actor spy = bed.world().spawn("Spy", Ball{.secret = 5});
    spy.set_group(ft::Group{1});
    bed.world().spawn("Ball").attach_to(spy);
    ASSERT_TRUE(spy.call(Honk{1}));
    bed.run_ticks(1);
    const ft::Tick outside = bed.world().tick();
    reel.recording.viewer().join(ft::Group{1});
    bed.run_ticks(1);

    const ft::RecordedState before = sure(reel.file().state_at(outside));
    EXPECT_EQ(before.actors.size(), 2);
    EXPECT_EQ(text_of(before, "Marked", "Marks.for_replays"), "1");
    EXPECT_EQ(text_of(before, "Marked", "Marks.for_the_living"), "-");
    EXPECT_EQ(text_of(before, "Marked", "Marks.for_the_owner"), "-");
    EXPECT_EQ(text_of(before, "Far", "Ball.position"), "(x: 900, y: 0)");
    EXPECT_EQ(text_of(before, "Far", "Ball.secret"), "-");
    const ft::RecordedState after = sure(reel.file().state_at(outside + 1));
    EXPECT_EQ(after.actors.size(), 4);
    EXPECT_EQ(text_of(after, "Spy", "Ball.secret"), "5");
    EXPECT_THAT(sure(reel.file().summary()).messages, IsEmpty());
}

TEST(Recording, HasEveryTickOfAServerThatSendsLessOften) {
    const ft::Game game = ball_game();
    ft::TestBed bed(game, {.server = {.send_rate = 10, .first_tick = {1'000'000'000'000}}});
    bed.run_ticks(3);
    Reel reel(bed.world());
    const ft::Actor ball = bed.world().spawn("Ball");
    for (int tick = 0; tick < 20; ++tick) {
        ball.edit<Ball>().value = tick;
        ASSERT_TRUE(ball.call(Honk{tick}));
        bed.run_ticks(1);
    }
    EXPECT_EQ(reel.difference(game), "");
    EXPECT_EQ(reel.file().info().first_tick, ft::Tick{1'000'000'000'003});
    EXPECT_EQ(sure(reel.file().summary()).messages.at(0).count, 20);
}

TEST(Recording, OfAClientHasItsPlayerAndItsCorrections) {
    const ft::Game game = ball_game();
    ft::TestBed bed(game, {.link = {.latency = 50ms}});
    ft::Client& client = bed.add_client();
    Reel reel(client.world());
    ASSERT_TRUE(bed.run_until([&] { return client.playing(); }));
    const ft::Actor ball = bed.world().spawn("Ball");
    bed.player(client).control(ball);
    bed.run(1s);
    ball.edit<Ball>().value = 7;
    const ft::Tick shoved = bed.world().tick() + 1;
    bed.run(1s);
    client.disconnect();
    EXPECT_FALSE(reel.recording.running());

    const ft::ReplaySummary summary = sure(reel.file().summary());
    ASSERT_EQ(summary.correction_count, 1);
    const ft::RecordedCorrection& correction = summary.corrections.at(0);
    EXPECT_EQ(correction.tick, shoved);
    EXPECT_EQ(correction.actor, ball.id());
    EXPECT_THAT(
        (Diary{correction.class_name, correction.field, correction.predicted, correction.server}),
        ElementsAre("Ball", "Ball.value", "0", "7"));
    ft::Replay replay = reel.replay(game);
    EXPECT_EQ(error_of(compare(reel.recording, replay)), "");
    EXPECT_TRUE(replay.world().find(ball.id()).owned_here());
    EXPECT_TRUE(replay.world().find(ball.id()).role() < ft::Role::autonomous_proxy);
}

TEST(Recording, OfAClientIsSmoothBetweenTheServersSends) {
    const ft::Game game = ball_game();
    ft::TestBed bed(game, {.server = {.send_rate = 10}});
    ft::Client& client = bed.join();
    const ft::Actor ball = bed.world().spawn("Ball");
    std::optional<Reel> reel;
    for (int tick = 0; tick < 300; ++tick) {
        if (tick == 200) reel.emplace(client.world());
        ball.edit<Ball>().position.x = static_cast<double>(bed.world().tick().number + 1);
        bed.run_ticks(1);
    }
    ft::Replay replay = reel->replay(game);
    ASSERT_GT(replay.info().ticks, 90);
    while (replay.step()) {
        ASSERT_EQ(replay.world().find(ball.id()).get<Ball>().position.x,
                  replay.world().tick().number);
    }
}

TEST(Recording, SendsABlockEverySecondAndEndsWithItsServer) {
    const ft::Game game = ball_game();
    auto bed = std::make_unique<ft::TestBed>(game);
    Reel reel(bed->world());
    EXPECT_THAT(
        error_of(ft::Recording::start(bed->world(), [](ft::Bytes) { return ft::Result<>{}; })),
        HasSubstr("being recorded already"));
    bed->run_ticks(149);
    const ft::ReplayInfo so_far = sure(ft::ReplayFile::from_bytes(reel.bytes)).info();
    EXPECT_EQ(so_far.ticks, 100);
    EXPECT_TRUE(so_far.cut_short);

    bed.reset();
    EXPECT_FALSE(reel.recording.running());
    EXPECT_FALSE(reel.recording.viewer());
    EXPECT_EQ(reel.file().info().ticks, 149);
    EXPECT_EQ(reel.recording.bytes(), reel.bytes.size());
    EXPECT_FALSE(reel.file().info().cut_short);
}

TEST(Recording, CompareNamesWhatPlaybackGetsWrong) {
    Rolling rolling;
    ft::Game meddling = ball_game();
    meddling.system(ft::Phase::movement, [](ft::Step& step) {
        if (step.tick() != ft::Tick{77}) return;
        for (const ft::Actor& ball : step.world().actors<Ball>())
            const_cast<Ball&>(ball.get<Ball>()).value = 1;
    });
    EXPECT_EQ(rolling.reel.difference(rolling.game), "");
    EXPECT_EQ(rolling.reel.difference(meddling), "on tick 77, actor 0.1 differs in Ball.value");
}

TEST(Summary, SaysWhereTheBytesWent) {
    Rolling rolling;
    ASSERT_TRUE(rolling.ball.call(Honk{1}));
    rolling.bed.run_ticks(1);
    const ft::ReplaySummary summary = sure(rolling.reel.file().summary());
    ASSERT_EQ(summary.traffic.size(), 5);
    const std::vector<std::size_t>& ends = rolling.reel.block_ends;
    for (std::size_t second = 0; second < 5; ++second)
        EXPECT_EQ(summary.traffic[second], ends.at(second + 2) - ends.at(second + 1));

    ASSERT_EQ(summary.classes.size(), 1);
    EXPECT_EQ(summary.classes[0].count, 1);
    EXPECT_EQ(summary.fields.at(0).name, "Ball.Ball.position");
    EXPECT_EQ(summary.fields.at(0).count, 200);
    EXPECT_EQ(summary.fields.at(0).bits, 8 * (2 * 3 + 199 * 2));
    EXPECT_EQ(summary.messages.at(0).name, "Honk");
    EXPECT_THAT(error_of(rolling.reel.file().state_at({201})),
                HasSubstr("has ticks 0 to 200, not 201"));
}

}  // namespace
}  // namespace reel
