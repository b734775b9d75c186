// A client predicts a ball that Box2D moves. Each machine steps a b2World of its own, and
// `Game::outside_state` takes that back in time for a correction. It plays in virtual time.

#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <map>

#include <foretick/foretick.hpp>
#include <glm/vec2.hpp>

using namespace std::chrono_literals;

namespace {

constexpr int tick_rate = 60;
constexpr float windmill_spin = 1;  // Radians a second.

struct Input {
    float roll = 0;
    bool kick = false;
};

/// All that decides how a body moves on.
struct Motion {
    glm::vec2 position{0, 3};
    float angle = 0;
    glm::vec2 velocity{0};
    float spin = 0;
};

Motion motion_of(const b2Body& body) {
    const b2Vec2 position = body.GetPosition();
    const b2Vec2 velocity = body.GetLinearVelocity();
    return {{position.x, position.y},
            body.GetAngle(),
            {velocity.x, velocity.y},
            body.GetAngularVelocity()};
}

void set_motion(b2Body& body, const Motion& motion) {
    body.SetTransform({motion.position.x, motion.position.y}, motion.angle);
    body.SetLinearVelocity({motion.velocity.x, motion.velocity.y});
    body.SetAngularVelocity(motion.spin);
}

/// One machine's physics: a bowl, the balls in it, and a windmill that is only scenery.
struct Engine {
    Engine() {
        // Box2D cannot save its sleep timers or its contacts' last impulses, so do without them.
        world.SetAllowSleeping(false);
        world.SetWarmStarting(false);
        b2Body* bowl = add_body(b2_staticBody);
        add_edge(*bowl, {-12, 40}, {-8, 2});
        add_edge(*bowl, {-8, 2}, {-4, 0});
        add_edge(*bowl, {-4, 0}, {4, 0});
        add_edge(*bowl, {4, 0}, {8, 2});
        add_edge(*bowl, {8, 2}, {12, 40});
        windmill->SetAngularVelocity(windmill_spin);
    }

    b2Body* add_body(b2BodyType type) {
        b2BodyDef definition;
        definition.type = type;
        return world.CreateBody(&definition);
    }

    static void add_edge(b2Body& body, b2Vec2 from, b2Vec2 to) {
        b2EdgeShape edge;
        edge.SetTwoSided(from, to);
        body.CreateFixture(&edge, 0);
    }

    b2World world{{0, -10}};
    b2Body* windmill = add_body(b2_kinematicBody);
    std::map<ft::ActorId, b2Body*> balls;
};

Engine& engine_of(const ft::World& world) { return *world.context<Engine>(); }

b2Body& body_of(ft::Actor ball) { return *engine_of(ball.world()).balls.at(ball.id()); }

void add_ball(ft::Actor ball) {
    Engine& engine = engine_of(ball.world());
    b2Body* body = engine.balls[ball.id()] = engine.add_body(b2_dynamicBody);
    b2CircleShape circle;
    circle.m_radius = 0.5F;
    body->CreateFixture(&circle, 1)->SetRestitution(0.4F);
    body->SetAngularDamping(1);
    set_motion(*body, ball.get<Motion>());
}

void remove_ball(ft::Actor ball, ft::EndReason /*why*/) {
    Engine& engine = engine_of(ball.world());
    engine.world.DestroyBody(&body_of(ball));
    engine.balls.erase(ball.id());
}

// These two run on the server, on the client as it predicts, and again there after a correction.

void steer(ft::Actor ball, const Input& input, ft::Step& /*step*/) {
    body_of(ball).ApplyTorque(-input.roll, true);
    if (input.kick) body_of(ball).ApplyLinearImpulseToCenter({0, 4}, true);
}

void step_engine(ft::Step& step) {
    engine_of(step.world()).world.Step(step.seconds(), 8, 3);
    for (const ft::Actor ball : step.actors<Motion>())
        ball.edit<Motion>() = motion_of(body_of(ball));
}

// A ball's past is in its component, where the server's values are by the time of `restore`. No
// actor describes the windmill, so its past is saved here.

void save(ft::World& world, Motion& windmill) { windmill = motion_of(*engine_of(world).windmill); }

void restore(ft::World& world, const Motion& windmill) {
    set_motion(*engine_of(world).windmill, windmill);
    for (const ft::Actor ball : world.actors<Motion>())
        set_motion(body_of(ball), ball.get<Motion>());
}

ft::Game physics() {
    ft::Game game({.name = "physics", .tick_rate = tick_rate});
    game.input<Input>()
        .field("roll", &Input::roll, ft::unit_range)
        .field("kick", &Input::kick, ft::press);
    game.component<Motion>("Motion")
        .location("position", &Motion::position, ft::Fixed{.min = -100, .max = 100, .step = 0.001})
        .field("angle", &Motion::angle)
        .field("velocity", &Motion::velocity, ft::when::owner)
        .field("spin", &Motion::spin, ft::when::owner);
    game.actor<Motion>("Ball").on_begin(add_ball).on_end(remove_ball).on_input(steer);
    game.system(ft::Phase::movement, step_engine);
    game.outside_state<Motion>(save, restore);
    return game;
}

/// A server and a client, 200 ms apart. The client rolls its ball to and fro, and kicks it.
struct Match {
    Match() {
        bed.world().set_context(on_server);
        client.world().set_context(on_client);
        bed.server().on_join(
            [this](ft::Player player) { player.control(ball = bed.world().spawn("Ball")); });
        client.sample<Input>([this] {
            const std::int64_t tick = client.world().tick().number;
            return Input{std::sin(static_cast<float>(tick) / 50), tick % 150 == 0};
        });
        client.on_correction([](const ft::Correction& correction) {
            std::printf("  corrected: %s\n", correction.message().c_str());
        });
    }

    /// Returns how many corrections that took.
    std::uint64_t play(ft::Duration duration) {
        const std::uint64_t before = client.stats().corrections;
        bed.run(duration);
        return client.stats().corrections - before;
    }

    /// Whether the server's ball comes to where the client has it now.
    bool ball_is_foreseen() {
        if (!client.pawn()) return false;
        const glm::vec2 predicted = client.pawn().get<Motion>().position;
        bed.run_ticks(client.world().tick() - bed.world().tick());
        const glm::vec2 actual = ball.get<Motion>().position;
        std::printf("  ball at %.3f %.3f on the client, and later at %.3f %.3f on the server\n",
                    predicted.x, predicted.y, actual.x, actual.y);
        return std::hypot(predicted.x - actual.x, predicted.y - actual.y) < 1e-3F;
    }

    /// In ticks. It would grow if a resimulation turned the windmill a second time.
    [[nodiscard]] std::int64_t windmill_offset() const {
        return std::lround(on_client.windmill->GetAngle() / windmill_spin * tick_rate) -
               client.world().tick().number;
    }

    Engine on_server;
    Engine on_client;
    ft::TestBed bed{physics(), {.link = {.latency = 100ms}}};
    ft::Client& client = bed.add_client();
    ft::Actor ball;  // The server's.
};

bool expect(bool holds, const char* claim) {
    std::printf("  %s: %s\n", holds ? "ok" : "FAILED", claim);
    return holds;
}

}  // namespace

int main() {
    Match match;
    std::puts("20 seconds of rolling and bouncing");
    bool ok = expect(match.play(20s) == 0, "no corrections");
    ok &= expect(match.ball_is_foreseen(), "the client foresees the server");
    if (!ok) return 1;

    std::puts("the server shoves the ball");
    const std::int64_t windmill_offset = match.windmill_offset();
    body_of(match.ball).ApplyLinearImpulseToCenter({5, 2}, true);
    ok &= expect(match.play(1s) == 1, "one correction");
    ok &= expect(match.windmill_offset() == windmill_offset, "the windmill kept its pace");

    std::puts("20 seconds more");
    ok &= expect(match.play(20s) == 0, "no corrections");
    ok &= expect(match.ball_is_foreseen(), "the client foresees the server");
    for (const ft::Error& problem : match.bed.problems())
        ok &= expect(false, problem.message.c_str());
    return ok ? 0 : 1;
}
