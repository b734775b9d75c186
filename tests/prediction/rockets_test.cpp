// Predicted spawns together with events, commands and references.

#include <gmock/gmock.h>

#include "foretick/foretick.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

struct Input {
    bool jump = false;
};
struct Gunner {
    ActorId rocket;
    int coins = 0;
    int jumps = 0;
};
struct Fuse {
    int left = 0;
};
struct Trail {
    int length = 0;
};
struct Fire {
    int fuse = 0;
};
struct Detonate {};
struct Sound {
    enum class Kind : std::uint8_t { shot, boom, gone } kind = Kind::shot;
};

struct Heard {
    std::array<int, 3> played{};
    int cancelled = 0;
};

void hear(Actor actor, const Sound& sound, const Prediction& outcome) {
    Heard* heard = actor.world().context<Heard>();
    ++heard->played.at(static_cast<std::size_t>(sound.kind));
    outcome.on_rejected([heard](Verdict /*why*/) { ++heard->cancelled; });
}

Game rockets() {
    Game game({.name = "rockets"});
    game.input<Input>().field("jump", &Input::jump, press);
    game.command<Fire>("Fire").field("fuse", &Fire::fuse);
    game.command<Detonate>("Detonate");
    game.event<Sound>("Sound").field("kind", &Sound::kind);
    game.component<Gunner>("Gunner")
        .field("rocket", &Gunner::rocket)
        .field("coins", &Gunner::coins)
        .field("jumps", &Gunner::jumps);
    game.component<Fuse>("Fuse").field("left", &Fuse::left);
    game.component<Trail>("Trail");
    game.actor<Trail>("Trail", {.remote_role = Role::none, .lifespan = 100ms});
    game.actor<Gunner>("Gunner")
        .on_input([](Actor gunner, const Input& input, Step& /*step*/) {
            gunner.edit<Gunner>().jumps += input.jump ? 1 : 0;
        })
        .on_command([](Actor gunner, const Fire& fire, Step& step) {
            gunner.edit<Gunner>().rocket = step.world().spawn("Rocket", Fuse{fire.fuse}).id();
            gunner.emit(Sound{Sound::Kind::shot});
            return Verdict::accepted;
        })
        .on_event(hear);
    game.actor<Fuse>("Rocket", {.remote_role = Role::autonomous_proxy})
        .on_begin([](Actor rocket) {
            if (rocket.role() != Role::authority) rocket.world().spawn("Trail");
        })
        .on_tick([](Actor rocket, Step& /*step*/) {
            if (--rocket.edit<Fuse>().left != 0) return;
            rocket.emit(Sound{Sound::Kind::boom});
            rocket.destroy();
        })
        .on_command([](Actor rocket, const Detonate& /*order*/, Step& /*step*/) {
            rocket.edit<Fuse>().left = 1;
            return Verdict::accepted;
        })
        .on_end([](Actor rocket, EndReason /*why*/) { rocket.emit(Sound{Sound::Kind::gone}); })
        .on_event(hear);
    game.system(Phase::abilities,
                [](Step& step) { step.world().spawn("Trail").edit<Trail>().length = 1; });
    return game;
}

class Rockets : public testing::Test {
public:
    Rockets() {
        client.world().set_context(heard);
        client.sample<Input>([this] { return std::exchange(input, {}); });
        bed.player(client).control(gunner);
        bed.run(2s);
    }

    void expect_each_sound_once() {
        bed.run(2s);
        EXPECT_THAT(heard.played, testing::ElementsAre(1, 1, 1));
        EXPECT_EQ(heard.cancelled, 0);
        EXPECT_TRUE(client.world().actors<Fuse>().empty());
    }

    const Faults link{.latency = 100ms};
    Heard heard;
    Input input;
    TestBed bed{rockets(), {.link = link}};
    Client& client = bed.join();
    Actor gunner = bed.world().spawn("Gunner");
};

TEST_F(Rockets, NeitherAReferenceToOneNorItsOwnTrailCausesACorrection) {
    client.pawn().command(Fire{30});
    bed.run(50ms);
    const ActorId first_id = client.pawn().get<Gunner>().rocket;
    const Actor rocket = client.world().find(first_id);
    ASSERT_TRUE(bed.run_until([&] { return rocket.id() != first_id; }));
    EXPECT_EQ(client.world().find(first_id), rocket);
    EXPECT_EQ(client.pawn().get<Gunner>().rocket, gunner.get<Gunner>().rocket);
    expect_each_sound_once();
    EXPECT_EQ(client.stats().corrections, 0U);
}

TEST_F(Rockets, OneThatALateCommandMovesInTimeExplodesOnce) {
    bed.link(client).set_faults({.loss = 1}, link);
    client.pawn().command(Fire{6});
    bed.run(200ms);
    bed.link(client).set_faults(link, link);
    expect_each_sound_once();
    EXPECT_GT(client.stats().corrections, 0U);
}

TEST_F(Rockets, OneTakesACommandBeforeTheServerHasHeardOfIt) {
    const Prediction fire = client.pawn().command(Fire{1000});
    bed.run(50ms);
    const Prediction detonate = client.world().actors<Fuse>().first().command(Detonate{}, fire);
    expect_each_sound_once();
    EXPECT_EQ(detonate.verdict(), Verdict::accepted);
    EXPECT_EQ(client.stats().corrections, 0U);
}

TEST_F(Rockets, ASystemsSpawnsAreNotMadeAgainInAResimulation) {
    const std::size_t trails = client.world().actors<Trail>().count();
    ++gunner.edit<Gunner>().coins;
    ASSERT_TRUE(bed.run_until([&] { return client.stats().corrections == 1; }));
    EXPECT_EQ(client.world().actors<Trail>().count(), trails);
}

TEST_F(Rockets, APressDoesNotWaitForControlToComeBack) {
    bed.player(client).release(gunner);
    ASSERT_TRUE(bed.run_until([&] { return std::exchange(input.jump, true), !client.pawn(); }));
    input = {};
    bed.run(1s);
    const int jumps = gunner.get<Gunner>().jumps;
    bed.player(client).control(gunner);
    bed.run(1s);
    EXPECT_EQ(gunner.get<Gunner>().jumps, jumps);
}

TEST_F(Rockets, WhatAFrozenClientHadSentStillArrivesInTime) {
    const Prediction fire = client.pawn().command(Fire{6});
    bed.run(50ms);
    bed.pause(client);
    bed.run(1s);
    bed.pause(client, false);
    expect_each_sound_once();
    EXPECT_EQ(fire.verdict(), Verdict::accepted);
}

}  // namespace
}  // namespace ft
