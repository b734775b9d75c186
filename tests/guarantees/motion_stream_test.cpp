#include <gtest/gtest.h>

#include <array>
#include <map>

#include <glm/gtc/quaternion.hpp>

#include "foretick/foretick.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

/// Fourteen lanes, so that the stream needs a second block for them.
struct Body {
    glm::vec3 position{0};
    float heading = 0;
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 velocity{0};
    float exact = 0;
    int steps = 0;
    int health = 100;

    friend bool operator==(const Body&, const Body&) = default;
};

Game swarm() {
    Game game({.name = "swarm", .tick_rate = 30});
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-200, 200, 0.01})
        .field("heading", &Body::heading, Angle{.bits = 10})
        .field("rotation", &Body::rotation, Rotation{})
        .field("velocity", &Body::velocity, Fixed{-20, 20, 0.01})
        .field("exact", &Body::exact)
        .field("steps", &Body::steps, Range{0, 15})
        .field("health", &Body::health, Range{0, 100});
    game.actor<Body>("Bee", {.relevant_within = 60, .grace = {}});
    return game;
}

/// Bees of several habits: some only fly, some also tumble, and all stop, jump, get hurt and die.
void fly(World& world, Random& random) {
    for (const Actor bee : world.actors<Body>()) {
        const std::uint32_t habit = bee.id().index % 8;
        if (habit == 0 || (habit == 1 && world.tick().number / 130 % 2 == 1)) continue;
        Body& body = bee.edit<Body>();
        body.heading += 0.02F * static_cast<float>(habit);
        body.position += glm::vec3(std::cos(body.heading), std::sin(body.heading), 0) / 6.0F;
        if (habit == 2) {
            body.rotation = glm::angleAxis(body.heading, glm::vec3(0.6F, 0, 0.8F));
            body.velocity.z = std::sin(body.heading);
            body.exact = body.heading;
            body.steps = (body.steps + 1) % 16;
        }
        if (random.chance(0.01)) body.health = static_cast<int>(random.below(101));
        if (random.chance(0.003)) body.position.x = static_cast<float>(random.between(-80, 80));
        if (random.chance(0.002)) bee.destroy();
    }
    if (random.chance(0.2)) world.spawn("Bee");
}

struct Outcome {
    std::vector<std::map<ActorId, Body>> shown;  // After each tick, and last when all has settled.
    std::vector<std::uint8_t> bytes;
    Result<> converged;
};

Outcome play(MotionStream stream, const Faults& link, int bees, int ticks = 300) {
    TestBed bed(swarm(), {.link = link, .server = {.motion_stream = stream}, .encrypted = false});
    Client& client = bed.join({.interpolation_delay = 150ms});
    bed.player(client).view_from({Viewpoint{}});
    Outcome outcome;
    bed.tap(client, [&](Bytes bytes) {
        outcome.bytes.insert(outcome.bytes.end(), bytes.begin(), bytes.end());
    });
    const auto look = [&] {
        auto& shown = outcome.shown.emplace_back();
        for (const Actor bee : client.world().actors<Body>()) shown[bee.id()] = bee.get<Body>();
    };
    Random random(7);
    for (int i = 0; i < bees; ++i) {
        bed.world().spawn("Bee",
                          Body{.position = {random.between(-70, 70), random.between(-70, 70), 0}});
    }
    for (int tick = 0; tick < ticks; ++tick) {
        fly(bed.world(), random);
        bed.run_ticks(1);
        look();
    }
    bed.run(8s);
    look();
    outcome.converged = bed.converged();
    return outcome;
}

const Faults clean{.latency = 40ms};
const Faults awful{
    .latency = 60ms, .jitter = 15ms, .loss = 0.25, .duplicates = 0.05, .reordering = 0.2};

TEST(MotionStream, OnAndOffShowTheSameOnEveryTickInFewerBytes) {
    const Outcome on = play(MotionStream::on, clean, 60);
    const Outcome off = play(MotionStream::off, clean, 60);
    ASSERT_GT(on.shown.back().size(), 20U);
    EXPECT_TRUE(on.shown == off.shown);
    EXPECT_LT(on.bytes.size(), off.bytes.size() * 2 / 3);
}

TEST(MotionStream, AWorldConvergesAfterHeavyLossWithReorderingWhetherOnOrOff) {
    const Outcome on = play(MotionStream::on, awful, 60);
    const Outcome off = play(MotionStream::off, awful, 60);
    EXPECT_TRUE(on.converged) << on.converged.error().message;
    EXPECT_TRUE(off.converged) << off.converged.error().message;
    ASSERT_GT(on.shown.back().size(), 20U);
    EXPECT_TRUE(on.shown.back() == off.shown.back());
}

TEST(MotionStream, ThePortablePathGivesTheSameBytesAlsoOverSeveralPackets) {
    for (const Faults& link : {Faults{.latency = 40ms, .loss = 0.05}, awful}) {
        const Outcome vector = play(MotionStream::on, link, 1200, 150);
        EXPECT_TRUE(vector.converged) << vector.converged.error().message;
        EXPECT_TRUE(vector.bytes == play(MotionStream::portable, link, 1200, 150).bytes);
    }
}

TEST(MotionStream, StaysExactWhileALaterLaneHeatsAndCoolsOnAMovingActor) {
    for (const double loss : {0.0, 0.3}) {
        TestBed bed(swarm(), {.link = {.latency = 60ms, .loss = loss}});
        const Client& client = bed.join();
        bed.player(client).view_from({Viewpoint{}});
        const std::array bees{bed.world().spawn("Bee"), bed.world().spawn("Bee")};
        int seen = 0;
        for (int tick = 0; tick < 1200; ++tick) {
            for (const Actor& bee : bees) {
                // They take turns, so each moves into the history that the other has left.
                Body& body = bee.edit<Body>();
                body.position = glm::vec3(static_cast<float>(tick * tick % 37));
                if ((tick + (bee == bees[0] ? 0 : 200)) % 400 < 10) body.health = tick % 100;
            }
            bed.run_ticks(1);
            for (const Actor copy : client.world().actors<Body>()) {
                const glm::vec3 at = copy.get<Body>().position;
                ASSERT_EQ(at, glm::vec3(std::round(at.x))) << tick;
                ++seen;
            }
        }
        EXPECT_GT(seen, 2000);
        bed.run(2s);
        EXPECT_TRUE(bed.converged());
    }
}

TEST(MotionStream, ConvergesWhenBaselinesAreOlderThanItsHistory) {
    for (const Faults& link : {Faults{.latency = 600ms, .loss = 0.05},
                               Faults{.latency = 30ms, .blackout = 1200ms, .blackout_every = 3s}}) {
        const Outcome outcome = play(MotionStream::on, link, 30);
        EXPECT_TRUE(outcome.converged) << outcome.converged.error().message;
    }
}

struct Top {
    glm::vec3 position{0};
    glm::quat rotation{1, 0, 0, 0};
    int padding = 0;
    int secret = 0;

    friend bool operator==(const Top&, const Top&) = default;
};

struct Spinning {
    std::vector<Top> shown;
    std::size_t bytes = 0;
};

/// Tops that turn at up to 12 radians a second and are knocked now and then. Late on, a lane that
/// the client does not get becomes hot, which moves their history.
Spinning spin(MotionStream stream, double step) {
    Game game({.name = "tops", .tick_rate = 30});
    game.component<Top>("Top")
        .field("position", &Top::position, Fixed{-100, 100, 0.01})
        .field("rotation", &Top::rotation, Rotation{step})
        .field("padding", &Top::padding, when::owner)
        .field("secret", &Top::secret, when::owner);
    game.actor<Top>("Top");
    TestBed bed(game, {.link = clean, .server = {.motion_stream = stream}, .encrypted = false});
    const Client& client = bed.join({.interpolation_delay = 150ms});
    Spinning outcome;
    bed.tap(client, [&](Bytes bytes) { outcome.bytes += bytes.size(); });
    Random random(5);
    std::map<ActorId, glm::quat> turns;
    for (int i = 0; i < 30; ++i) bed.world().spawn("Top");
    for (int tick = 0; tick < 300; ++tick) {
        for (const Actor top : bed.world().actors<Top>()) {
            const glm::vec3 angles(random.between(-0.23, 0.23), random.between(-0.23, 0.23),
                                   random.between(-0.23, 0.23));
            if (tick == 0 || random.chance(0.01)) turns[top.id()] = glm::quat(angles);
            top.edit<Top>().rotation = turns[top.id()] * top.get<Top>().rotation;
            top.edit<Top>().position.x += 0.1F;
            if (tick > 200) ++top.edit<Top>().secret;
        }
        bed.run_ticks(1);
        for (const Actor top : client.world().actors<Top>())
            outcome.shown.push_back(top.get<Top>());
    }
    return outcome;
}

TEST(MotionStream, FastRotationsArriveExactlyAtAnyStep) {
    for (const double step : {0.1, 0.001, 5e-5, 1e-9}) {
        const Spinning on = spin(MotionStream::on, step);
        ASSERT_GT(on.shown.size(), 8000U);
        EXPECT_TRUE(on.shown == spin(MotionStream::off, step).shown) << step;
        EXPECT_EQ(on.bytes, spin(MotionStream::portable, step).bytes) << step;
    }
}

TEST(MotionStream, AFastRotationAndASteadyMoveTakeUnderFourBytes) {
    EXPECT_LT(spin(MotionStream::on, 0.001).bytes, 4 * 30 * 300);
}

}  // namespace
}  // namespace ft
