#include <cmath>
#include <utility>

#include "playground.hpp"

namespace ft::playground {
namespace {

constexpr int frames_per_tick = 4;

struct Frame {
    double tick;
    Body body;
};

/// Draws an actor that the server puts in `pose(ticks since it appeared)` on every tick.
class Film {
public:
    Film(const Faults& link, std::string_view class_name, const std::function<Body(float)>& pose)
        : scene({.link = link, .updates_per_tick = frames_per_tick}) {
        scene.warm_up();
        World& world = scene.bed.world();
        const Actor actor = world.spawn(class_name);
        start = world.tick() + 1;
        for (int frame = 0; frame < 300 * frames_per_tick; ++frame) {
            actor.edit<Body>() = pose(static_cast<float>(world.tick() + 1 - start));
            scene.bed.run(1ns);
            const View view = scene.client.view();
            if (const Actor drawn = view.find(actor.id()))
                frames.push_back(
                    {view.tick() - static_cast<double>(start.number), drawn.get<Body>()});
        }
        EXPECT_GT(frames.size(), 250 * frames_per_tick);
    }

    Scene scene;
    Tick start;
    std::vector<Frame> frames;
};

Body gliding(float ticks) { return {.position = {ticks * 0.1F, 0}}; }

TEST(View, DrawsOthersWhereTheyWereAtTheDrawnMoment) {
    const Film film({.latency = 50ms}, "Crate", gliding);
    for (const Frame& frame : film.frames)
        ASSERT_NEAR(frame.body.position.x, frame.tick * 0.1, 1e-4) << frame.tick;
}

TEST(View, MovesSmoothlyAndOnlyForwardsUnderJitterAndLoss) {
    const Film film({.latency = 80ms, .jitter = 20ms, .loss = 0.05}, "Crate", gliding);
    constexpr double usual_step = 0.1 / frames_per_tick;
    std::size_t uneven = 0;
    for (std::size_t i = 1; i < film.frames.size(); ++i) {
        const double step = film.frames[i].body.position.x - film.frames[i - 1].body.position.x;
        ASSERT_GT(film.frames[i].tick, film.frames[i - 1].tick);
        ASSERT_GE(step, 0) << i;
        uneven += std::abs(step - usual_step) > usual_step / 10 ? 1 : 0;
    }
    EXPECT_LT(uneven, film.frames.size() / 100);
}

TEST(View, TurnsAnglesTheShortWayRound) {
    const Film film({.latency = 50ms}, "Crate",
                    [](float ticks) { return Body{.heading = std::fmod(ticks * 25, 360.0F)}; });
    for (const Frame& frame : film.frames)
        ASSERT_NEAR(std::remainder(frame.body.heading - frame.tick * 25, 360), 0, 0.01);
}

TEST(View, DoesNotBlendDumbProxies) {
    const Film film({.latency = 50ms}, "Sign", gliding);
    for (const Frame& frame : film.frames)
        ASSERT_NEAR(frame.body.position.x, std::floor(frame.tick) * 0.1, 1e-4) << frame.tick;
}

TEST(View, EasesAnActorThatWasStillIntoItsFirstStep) {
    const Film film({.latency = 50ms}, "Crate",
                    [](float ticks) { return gliding(std::max(0.0F, ticks - 100)); });
    float last = 0;
    for (const Frame& frame : film.frames) {
        const float x = frame.body.position.x;
        const bool easing = frame.tick > 98 && frame.tick < 101;
        ASSERT_TRUE(easing || std::abs(x - std::max(0.0, frame.tick - 100) * 0.1) < 1e-4);
        ASSERT_LE(std::abs(x - std::exchange(last, x)), 0.11 / frames_per_tick) << frame.tick;
    }
}

TEST(View, ShowsThePlayersOwnActorWithinItsLastPredictedTick) {
    Scene scene;
    scene.input.move = {1, 0};
    scene.warm_up();
    const float drawn = scene.client.view().find(scene.hero.id()).get<Body>().position.x;
    const float predicted = scene.pawn().get<Body>().position.x;
    EXPECT_LE(drawn, predicted);
    EXPECT_GE(drawn, predicted - 0.1001F);  // Where it was one tick earlier.
    EXPECT_GT(drawn, scene.hero.get<Body>().position.x);
}

TEST(View, KeepsAChosenDelay) {
    TestBed bed(game(), {.link = {.latency = 50ms}});
    const Client& client = bed.join({.interpolation_delay = 200ms});
    bed.run(3s);
    EXPECT_NEAR(static_cast<double>(bed.world().tick().number) - client.view().tick(), 15, 1);
}

}  // namespace
}  // namespace ft::playground
