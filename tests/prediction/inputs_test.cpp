#include <cmath>

#include "foretick/core/random.hpp"
#include "playground.hpp"

namespace ft::playground {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A new direction on every tick, so that any input that is late or held shows as a correction.
void play_wildly(Scene& scene) {
    scene.client.sample<Input>([dice = Random(5)](Actor hero) mutable {
        if (dice.chance(0.1)) hero.command(Cast{});
        return Input{{dice.between(-1, 1), dice.between(-1, 1)}};
    });
}

std::uint64_t inputs_missing(Scene& scene) {
    return scene.bed.server().stats(scene.bed.player(scene.client)).inputs_missing;
}

void expect_flawless(Scene& scene) {
    EXPECT_EQ(scene.corrections(), 0);
    EXPECT_EQ(inputs_missing(scene), 0);
    EXPECT_EQ(scene.client.stats().commands_rejected, 0);
    EXPECT_THAT(scene.problems(), IsEmpty());
}

TEST(CleanLink, GivesNoCorrectionsAtAnyLatencyOrTickRate) {
    for (const int tick_rate : {10, 15, 30, 60, 128}) {
        for (const Duration latency : {0ms, 1ms, 8ms, 25ms, 75ms, 200ms, 400ms}) {
            SCOPED_TRACE(testing::Message() << tick_rate << " Hz, " << latency / 1ms << " ms");
            Scene scene({.link = {.latency = latency}, .updates_per_tick = 3}, tick_rate);
            play_wildly(scene);
            scene.warm_up();
            scene.bed.run(4s);
            EXPECT_GT(scene.client.stats().commands_accepted, 0);
            expect_flawless(scene);
        }
    }
}

TEST(CleanLink, GivesNoCorrectionsAtAnyFrameRate) {
    constexpr int updates_per_second = 600;
    for (const int frame_rate : {5, 10, 20, 30, 50, 60, 75, 150, 600}) {
        for (const Duration latency : {0ms, 20ms, 100ms}) {
            SCOPED_TRACE(testing::Message() << frame_rate << " fps, " << latency / 1ms << " ms");
            Scene scene(
                {.link = {.latency = latency}, .updates_per_tick = updates_per_second / 60});
            play_wildly(scene);
            const auto play = [&](int seconds) {
                for (int update = 0; update < seconds * updates_per_second; ++update) {
                    scene.bed.pause(scene.client, update % (updates_per_second / frame_rate) != 0);
                    scene.bed.run(1ns);
                }
            };
            play(6);  // Its first frames show the client how long a lead it needs.
            const std::uint64_t missed_at_first = inputs_missing(scene);
            play(5);
            EXPECT_LE(missed_at_first, 3 * 60 / frame_rate);
            EXPECT_EQ(inputs_missing(scene), missed_at_first);
            EXPECT_GT(scene.client.stats().commands_accepted, 0);
            EXPECT_EQ(scene.corrections(), 0);
        }
    }
}

TEST(CleanLink, GivesNoCorrectionsOnAServerThatHasRunForAges) {
    for (const std::int64_t wrap : {std::int64_t{1} << 16, std::int64_t{1} << 32}) {
        Scene scene({.link = {.latency = 50ms}, .server = {.first_tick = {wrap - 120}}});
        play_wildly(scene);
        scene.bed.run(5s);
        EXPECT_GT(scene.client.stats().commands_accepted, 0);
        expect_flawless(scene);
    }
}

TEST(CleanLink, ACommandIssuedAsTheActorBeginsIsOnTime) {
    Game eager = game();
    eager.actor<Purse>("Eager")
        .on_begin([](Actor actor) {
            if (actor.role() == Role::autonomous_proxy) actor.command(Cast{});
        })
        .on_command([](Actor actor, const Cast& /*cast*/, Step& step) {
            actor.edit<Purse>().mana = static_cast<int>(step.tick() - step.stamp());
            return Verdict::accepted;
        });
    TestBed bed(eager, {.link = {.latency = 50ms}});
    bed.server().on_join([&](Player player) { player.control(bed.world().spawn("Eager")); });
    const Client& client = bed.join();
    bed.run(1s);
    EXPECT_EQ(client.pawn().get<Purse>().mana, 0);
    EXPECT_EQ(client.stats().corrections, 0);
}

TEST(CleanLink, MovementOfLessThanAQuantumATickAddsUp) {
    Scene scene;
    scene.warm_up();
    scene.hero.edit<Body>().speed = 0.06F;  // A tenth of a step on each tick.
    scene.bed.run(1s);
    const std::uint64_t corrections = scene.corrections();
    scene.client.sample<Input>([left = 300]() mutable { return Input{{left-- > 0 ? 1 : 0, 0}}; });
    scene.bed.run(6s);
    EXPECT_NEAR(scene.hero.get<Body>().position.x, 0.3, 1e-5);
    EXPECT_EQ(scene.pawn().get<Body>().position, scene.hero.get<Body>().position);
    EXPECT_EQ(scene.corrections(), corrections);
}

TEST(CleanLink, SeveralControlledActorsEachGetTheirOwnInput) {
    Scene scene;
    play_wildly(scene);
    scene.warm_up();
    const Actor slow = scene.bed.world().spawn("Cart");
    const Actor fast = scene.bed.world().spawn("Cart");
    scene.client.sample<Pedal>([&](Actor cart) { return Pedal{cart.id() == fast.id() ? 4 : 1}; });
    scene.bed.player(scene.client).control(slow);
    scene.bed.player(scene.client).control(fast);
    scene.bed.run(3s);
    EXPECT_EQ(scene.client.controlled().size(), 3);
    EXPECT_GT(slow.get<Body>().position.x, 2.5);
    EXPECT_EQ(fast.get<Body>().position.x, 4 * slow.get<Body>().position.x);
    expect_flawless(scene);
}

TEST(CleanLink, TakingAndLeavingAVehicleGivesNoCorrections) {
    Scene scene;
    const Actor cart = scene.bed.world().spawn("Cart");
    scene.input.move = {1, 0};
    scene.client.sample<Pedal>([] { return Pedal{3}; });
    scene.warm_up();
    const Player player = scene.bed.player(scene.client);
    Actor left = scene.hero;
    Actor taken = cart;
    for (int swaps = 0; swaps < 4; ++swaps, std::swap(left, taken)) {
        const float start = taken.get<Body>().position.x;
        player.release(left);
        player.control(taken);
        scene.bed.run(1s);
        EXPECT_EQ(scene.client.pawn().id(), taken.id());
        EXPECT_EQ(scene.client.world().find(left.id()).role(), Role::simulated_proxy);
        EXPECT_GT(taken.get<Body>().position.x, start + 2);
    }
    expect_flawless(scene);
    scene.expect_convergence();
}

TEST(Inputs, AreQuantisedBeforeEitherSideUsesThem) {
    Scene scene;
    scene.input.move = {0.3F, -1};
    scene.warm_up();
    const Tick tick = scene.bed.world().tick();
    EXPECT_FLOAT_EQ(scene.on_client.moves.at(tick).x, 38.0F / 127);
    EXPECT_EQ(scene.on_client.moves.at(tick).y, -1);
    EXPECT_EQ(scene.on_server.moves.at(tick), scene.on_client.moves.at(tick));
}

TEST(Inputs, OutOfRangeAreClampedAndReported) {
    Scene scene;
    scene.input.move = {50, NAN};
    scene.warm_up();
    EXPECT_EQ(scene.on_server.moves.rbegin()->second.x, 1);
    EXPECT_TRUE(std::isfinite(scene.hero.get<Body>().position.y));
    EXPECT_THAT(scene.problems(),
                ElementsAre("input field Input.move was out of range, and was clamped"));
}

TEST(Inputs, TakeEffectOnTheClientAtOnceAndOnTheServerOnTheSameTick) {
    Scene scene;
    scene.warm_up();
    scene.input.move = {1, 0};
    scene.run_client_tick();
    const Tick pressed = scene.client.world().tick();
    EXPECT_FLOAT_EQ(scene.pawn().get<Body>().position.x, 0.1F);
    scene.bed.run_ticks(pressed - scene.bed.world().tick() - 1);
    EXPECT_EQ(scene.hero.get<Body>().position.x, 0);
    scene.bed.run_ticks(1);
    EXPECT_FLOAT_EQ(scene.hero.get<Body>().position.x, 0.1F);
}

TEST(Inputs, SurviveTheLossOfTwoPacketsInARow) {
    Scene scene;
    play_wildly(scene);
    scene.warm_up();
    for (int round = 0; round < 20; ++round) {
        scene.cut_uplink();
        scene.bed.run_ticks(2);
        scene.mend();
        scene.bed.run_ticks(20);
    }
    EXPECT_GE(scene.bed.link(scene.client).outgoing_stats().lost, 40);
    expect_flawless(scene);
}

TEST(Inputs, AreHeldFor250MillisecondsAndThenGoNeutral) {
    Scene scene;
    scene.input.move = {1, 0};
    scene.warm_up();
    const Tick last_sent = scene.client.world().tick();
    scene.cut_uplink();
    scene.bed.run(1s);
    EXPECT_EQ(scene.on_server.moves.at(last_sent + 15), glm::vec2(1, 0));
    EXPECT_EQ(scene.on_server.moves.at(last_sent + 16), glm::vec2(0, 0));
    EXPECT_EQ(inputs_missing(scene), scene.bed.world().tick() - last_sent);
    scene.mend();
    scene.bed.run(1s);
    EXPECT_EQ(scene.on_server.moves.rbegin()->second, glm::vec2(1, 0));
    scene.expect_convergence();
}

TEST(Inputs, RunOnceATickHoweverFastTheClientsClockIs) {
    Scene scene;
    scene.input.move = {1, 0};
    scene.warm_up();
    scene.bed.pause(scene.client);
    const float start = scene.hero.get<Body>().position.x;
    Time hurried = scene.bed.now();
    for (int tick = 0; tick < 120; ++tick) {
        scene.bed.run_ticks(1);
        scene.client.update(hurried += 20ms);
    }
    EXPECT_NEAR(scene.hero.get<Body>().position.x - start, 12, 1e-3);
}

}  // namespace
}  // namespace ft::playground
