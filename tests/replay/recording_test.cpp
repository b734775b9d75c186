#include <map>

#include "foretick/prediction/events.hpp"
#include "replay/reel.hpp"

namespace reel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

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

TEST(Recording, HoldsOnlyTheItemsAndEventsThatAreForItsViewer) {
    struct Board {
        std::map<int, int> marks;
    };
    ft::Game game = ball_game();
    bool revealed = false;
    game.component<Board>("Board")
        .field("marks", &Board::marks, ft::Keyed{8})
        .restrict_items(
            &Board::marks, [](ft::Actor, std::int64_t key) { return key == 2; },
            [&](ft::Actor, ft::Player, std::int64_t) { return revealed; });
    game.actor<Board>("Board");
    ft::TestBed bed(game);
    Reel reel(bed.world());
    bed.world().spawn("Board", Board{{{1, 10}, {2, 20}}});
    const ft::Actor ball = bed.world().spawn("Ball");
    ball.emit(Spark{1}, [&](ft::Player viewer) { return viewer == reel.recording.viewer(); });
    ball.emit(Spark{2}, [&](ft::Player viewer) { return viewer != reel.recording.viewer(); });
    for (const bool now : {false, true, false}) {
        revealed = now;
        bed.run_ticks(1);
    }
    const auto marks_at = [&](std::int64_t tick) {
        return text_of(sure(reel.file().state_at({tick})), "Board", "Board.marks");
    };
    EXPECT_THAT((Diary{marks_at(0), marks_at(1), marks_at(2)}),
                ElementsAre("[1: 10]", "[1: 10, 2: 20]", "[1: 10]"));
    EXPECT_THAT(diary_of(reel.replay(game)), ElementsAre("Ball began", "Ball sparked 1"));
    EXPECT_EQ(reel.difference(game), "");
}

TEST(Recording, OfAClientKeepsTheLastCallsOfAnActorWhoseEndItPredicted) {
    ft::Game game = ball_game();
    add_class(game, "Rocket").on_tick([](ft::Actor rocket, ft::Step& /*step*/) {
        if (++rocket.edit<Ball>().position.x < 60) return;
        std::ignore = rocket.call(Honk{1});
        rocket.destroy();
    });
    ft::TestBed bed(game, {.link = {.latency = 50ms}});
    ft::Client& client = bed.join();
    Diary live;
    client.world().set_context(live);
    Reel reel(client.world());
    bed.player(client).control(bed.world().spawn("Rocket"));
    bed.run(3s);
    ASSERT_THAT(live, ElementsAre("Rocket began", "Rocket was destroyed", "Rocket honked 1 at 0"));
    EXPECT_THAT(diary_of(reel.replay(game)), testing::Contains("Rocket honked 1 at 0"));
    EXPECT_EQ(reel.difference(game), "");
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
