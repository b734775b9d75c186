#include <algorithm>
#include <cmath>
#include <set>

#include "foretick/core/random.hpp"
#include "prediction/shooting_range.hpp"

namespace {

using namespace shooting_range;

/// Each input has a number, by which the machines' answers are compared. It may hold a shot.
struct Input {
    int number = 0;
    int shot = 0;
    glm::vec3 aim{0};
};

struct Shoot {
    int number = 0;
    glm::vec3 aim{0};
};

/// What one machine's `Rewind` said of the watched actor.
struct Answer {
    double age = 0;  ///< In ticks.
    std::optional<dvec3> position;
    std::vector<ft::PosedHitbox> hitboxes;
};

struct Log {
    ft::ActorId watched;
    std::map<int, Answer> answers;
    std::vector<std::pair<int, Answer>> resimulated;
    std::set<int> hits;
    std::map<int, double> turret_ages;  ///< By tick.
};

void fire(ft::Actor hero, int number, dvec3 aim, ft::Step& step) {
    const ft::Rewind rewind(step, hero);
    const dvec3 muzzle = rewind.pose(hero)->position;
    if (rewind.trace({.from = muzzle, .to = muzzle + (aim - muzzle) * 2.0}) && !step.resimulating())
        step.world().context<Log>()->hits.insert(number);
}

void act(ft::Actor hero, const Input& input, ft::Step& step) {
    Log* log = step.world().context<Log>();
    if (log == nullptr || input.number == 0) return;
    if (input.shot != 0) fire(hero, input.shot, input.aim, step);
    const ft::Rewind rewind(step, hero);
    const ft::Actor watched = step.world().find(log->watched);
    Answer answer{
        static_cast<double>(step.tick().number) - rewind.tick(), {}, rewind.hitboxes(watched)};
    if (const std::optional<ft::Pose> pose = rewind.pose(watched)) answer.position = pose->position;
    if (step.resimulating()) {
        log->resimulated.emplace_back(input.number, answer);
    } else {
        log->answers.emplace(input.number, answer);
    }
}

dvec3 blade_at(double tick) { return {std::cos(tick / 10), std::sin(tick / 10), 0}; }

ft::Game shooting_game() {
    ft::Game game = make_game();
    game.input<Input>()
        .field("number", &Input::number)
        .field("shot", &Input::shot, ft::press)
        .field("aim", &Input::aim, ft::press);
    game.command<Shoot>("Shoot").field("number", &Shoot::number).field("aim", &Shoot::aim);
    game.actor<Body, Motion>("Hero").on_tick(move).on_input(act).on_command(
        [](ft::Actor hero, const Shoot& shot, ft::Step& step) {
            fire(hero, shot.number, shot.aim, step);
            return ft::Verdict::accepted;
        });
    game.actor<Body>("Windmill").animated_hitbox("blade", [](ft::Actor, double tick) {
        return ft::HitShape::sphere(blade_at(tick), 0.1);
    });
    game.actor<Body>("Turret").on_tick([](ft::Actor turret, ft::Step& step) {
        const auto tick = static_cast<int>(step.tick().number);
        step.world().context<Log>()->turret_ages[tick] = tick - ft::Rewind(step, turret).tick();
    });
    return game;
}

/// One client with a hero, whose every input notes where the watched actor is drawn.
struct Range {
    explicit Range(const ft::Faults& link = {.latency = 100ms, .jitter = 5ms},
                   ft::Duration max_rewind = ft::ServerOptions{}.max_rewind)
        : bed(shooting_game(),
              {.link = link, .server = {.max_rewind = max_rewind}, .encrypted = false}) {
        bed.world().set_context(server);
        client.world().set_context(shooter);
        bed.player(client).control(hero);
        client.sample<Input>([this] { return sample(); });
        bed.run(3s);
    }

    /// It runs on every frame, and last of all right before the tick.
    Input sample() {
        const ft::View view = client.view();
        const ft::Actor actor = view.find(shooter.watched);
        const auto number = static_cast<int>(client.world().tick().number + 1);
        if (!watching) return {};
        drawn[number] = actor.location();
        drawn_at[number] = view.tick();
        crouched[number] = actor && actor.get<Body>().crouched;
        if (!actor || !trigger || !ft::Random(static_cast<std::uint64_t>(number)).chance(0.2))
            return {number};
        shots.insert(number);
        return {number, number, *actor.location()};
    }

    ft::Actor spawn(std::string_view name, const Body& body, const Motion& motion = {}) {
        return bed.world().spawn(name, body, motion);
    }

    void watch(ft::Actor actor, ft::Duration settling = 1s) {
        server.watched = shooter.watched = actor.id();
        bed.run(settling);
        watching = true;
    }

    /// Lets the last inputs reach the server.
    void finish() {
        const ft::Tick last = client.world().tick();
        EXPECT_TRUE(bed.run_until([&] { return client.world().tick() > last; }));
        watching = false;
        bed.run(1s);
    }

    /// For every input, both machines found the watched actor where it was drawn.
    void expect_lined_up(double tolerance = 0.01) {
        finish();
        ASSERT_GT(drawn.size(), 50U);
        for (const auto& [number, position] : drawn) {
            for (const Log* log : {&shooter, &server}) {
                SCOPED_TRACE(log == &server ? "on the server" : "on the client");
                const std::optional<dvec3>& found = log->answers.at(number).position;
                ASSERT_EQ(found.has_value(), position.has_value()) << number;
                ASSERT_TRUE(near(found.value_or(dvec3{0}), position.value_or(dvec3{0}), tolerance))
                    << number;
            }
        }
    }

    Log server;
    Log shooter;
    ft::TestBed bed;
    ft::Client& client = bed.join();
    ft::Actor hero = bed.world().spawn("Hero");
    ft::Random dice{7};
    bool watching = false;
    bool trigger = false;
    std::set<int> shots;
    std::map<int, std::optional<dvec3>> drawn;
    std::map<int, double> drawn_at;
    std::map<int, bool> crouched;
};

constexpr Motion strafing{.velocity = {0, 6, 0}};
constexpr Body downrange{.position = {20, 0, 0}};

enum class Trigger : std::uint8_t { input, command };

/// The share of shots at a strafing target's drawn centre that the server counts.
double hit_rate(ft::Duration round_trip, Trigger trigger, ft::Duration max_rewind = 600ms) {
    Range range({.latency = round_trip / 2, .jitter = 20ms, .loss = 0.05}, max_rewind);
    const ft::Actor target = range.spawn("Target", downrange, strafing);
    range.watch(target);
    range.trigger = trigger == Trigger::input;
    for (int turn = 0; turn < 100; ++turn) {
        for (std::uint32_t left = 18 + range.dice.below(43); left > 0; --left) {
            range.bed.run_ticks(1);
            if (trigger != Trigger::command || !range.dice.chance(0.2)) continue;
            const dvec3 centre = *range.client.view().find(target.id()).location();
            const int number = *range.shots.insert(static_cast<int>(range.shots.size())).first;
            range.client.pawn().command(Shoot{number, centre});
        }
        target.edit<Motion>().velocity *= -1;
    }
    range.finish();
    EXPECT_GT(range.shots.size(), 600U);
    EXPECT_EQ(range.shooter.hits, range.shots);
    const double rate =
        static_cast<double>(range.server.hits.size()) / static_cast<double>(range.shots.size());
    testing::Test::RecordProperty(
        trigger == Trigger::input ? "by_input" : "by_command",
        std::to_string(rate) + " of " + std::to_string(range.shots.size()));
    return rate;
}

TEST(LagCompensation, ShotsAtTheDrawnCentreCountAt200Milliseconds) {
    EXPECT_GE(hit_rate(200ms, Trigger::input), 0.99);
    EXPECT_GE(hit_rate(200ms, Trigger::command), 0.99);
}

TEST(LagCompensation, ShotsAtTheDrawnCentreCountAt400Milliseconds) {
    EXPECT_GE(hit_rate(400ms, Trigger::input), 0.99);
    EXPECT_GE(hit_rate(400ms, Trigger::command), 0.99);
}

TEST(LagCompensation, WithoutItMostShotsMissAt200Milliseconds) {
    EXPECT_LT(hit_rate(200ms, Trigger::input, 0ms), 0.3);
}

TEST(LagCompensation, WithoutItMostShotsMissAt400Milliseconds) {
    EXPECT_LT(hit_rate(400ms, Trigger::input, 0ms), 0.3);
}

TEST(LagCompensation, LinesUpToAFractionOfATick) {
    Range range;
    range.watch(range.spawn("Target", downrange, strafing));
    range.bed.run(2s);
    range.expect_lined_up();  // A tenth of what the target moves in a tick.
    EXPECT_EQ(range.bed.server().stats(range.bed.player(range.client)).views_clamped, 0U);
}

TEST(LagCompensation, AnOlderViewIsClampedAndCounted) {
    Range range({.latency = 100ms}, 100ms);
    range.watch(range.spawn("Target", downrange, strafing));
    range.bed.run(1s);
    range.finish();
    ASSERT_GT(range.drawn.size(), 50U);
    for (const auto& [number, position] : range.drawn) {
        const Answer& answer = range.server.answers.at(number);
        const double ticks_newer = range.shooter.answers.at(number).age - 6;
        ASSERT_DOUBLE_EQ(answer.age, 6);
        ASSERT_TRUE(near(*answer.position, *position + dvec3{0, 0.1 * ticks_newer, 0}, 0.01));
    }
    EXPECT_EQ(range.bed.server().stats(range.bed.player(range.client)).views_clamped,
              range.drawn.size());
}

TEST(LagCompensation, NothingIsBlendedAcrossATeleport) {
    Range range;
    const ft::Actor target = range.spawn("Target", downrange, strafing);
    range.watch(target);
    for (int jump = 0; jump < 20; ++jump) {
        target.edit<Body>().position.x += 10;
        target.teleport();
        range.bed.run_ticks(7);
    }
    range.expect_lined_up();
    for (const auto& [number, answer] : range.server.answers)
        EXPECT_NEAR(std::remainder(answer.position->x, 10), 0, 1e-9);
}

TEST(LagCompensation, ADumbProxyIsNotBlended) {
    Range range;
    const ft::Actor target = range.spawn("Target", downrange, strafing);
    target.set_remote_role(ft::Role::dumb_proxy);
    range.watch(target);
    range.bed.run(2s);
    range.expect_lined_up(0.001);
}

TEST(LagCompensation, AnActorIsNotThereBeforeItsSpawnIsDrawn) {
    Range range;
    range.watch(range.spawn("Target", downrange, strafing), 0s);
    range.bed.run(2s);
    range.expect_lined_up();
    EXPECT_FALSE(range.drawn.begin()->second);
    EXPECT_TRUE(range.drawn.rbegin()->second);
}

TEST(LagCompensation, AnActorThatRestedForLongerThanTheHistoryLinesUpAsItStarts) {
    Range range;
    const ft::Actor target = range.spawn("Target", downrange);
    range.watch(target, 5s);
    range.bed.run(500ms);
    target.edit<Motion>() = strafing;
    range.bed.run(1s);
    range.finish();
    // A client spreads the first step after a rest over the time since it heard of it.
    for (const auto& [number, answer] : range.server.answers) {
        ASSERT_TRUE(near(*answer.position, *range.drawn.at(number), 0.1));
    }
    EXPECT_TRUE(near(*range.server.answers.begin()->second.position, downrange.position));
}

constexpr Motion turning{.velocity = {3, 0, 0}, .spin = 1};

TEST(LagCompensation, ARiderIsRewoundWithItsBase) {
    for (const char* base : {"Platform", "Raft"}) {
        Range range;
        const ft::ActorId under = range.spawn(base, downrange, turning).id();
        range.watch(range.spawn("Target", {.position = {2, 0, 0}, .base = under}, {{0, 1, 0}}));
        range.bed.run(2s);
        range.expect_lined_up();
    }
}

TEST(LagCompensation, TheShooterStandsOnItsBaseAsItSawThat) {
    for (const char* base : {"Platform", "Raft"}) {
        Range range;
        range.hero.edit<Body>() = {.position = {2, 0, 0},
                                   .base = range.spawn(base, downrange, turning).id()};
        range.watch(range.hero);
        range.bed.run(2s);
        range.expect_lined_up();
    }
}

TEST(LagCompensation, WhatTheShooterPredictsIsNotRewoundAndCarriesItsRiders) {
    Range range;
    const ft::Actor cart = range.spawn("Platform", downrange, strafing);
    cart.set_owner(range.bed.player(range.client));
    cart.set_remote_role(ft::Role::autonomous_proxy);
    const ft::Actor rider = range.spawn("Target", {.base = cart.id()}, {{3, 0, 0}});
    range.watch(rider);
    range.bed.run(2s);
    range.finish();
    ASSERT_GT(range.drawn.size(), 50U);
    for (const auto& [number, position] : range.drawn) {
        const dvec3 found = *range.server.answers.at(number).position;
        ASSERT_TRUE(near(found, *range.shooter.answers.at(number).position, 0.01));
        // The cart is drawn up to two ticks before the end of the tick that this input is for.
        ASSERT_TRUE(near(found, *position, 0.21));
    }
}

TEST(LagCompensation, AWeaponSharesTheViewOfItsPlayer) {
    Range range;
    const ft::Actor turret = range.bed.world().spawn("Turret");
    turret.set_owning_actor(range.hero);
    turret.set_remote_role(ft::Role::autonomous_proxy);
    range.bed.run(1s);
    const int tick = static_cast<int>(range.bed.world().tick().number);
    EXPECT_GT(range.server.turret_ages.at(tick), 12);
    EXPECT_EQ(range.server.turret_ages.at(tick), range.shooter.turret_ages.at(tick));
}

TEST(LagCompensation, ACrouchCountsFromTheTickThatShowsIt) {
    Range range;
    const ft::Actor soldier = range.spawn("Soldier", downrange, strafing);
    range.watch(soldier);
    for (int change = 0; change < 20; ++change) {
        soldier.edit<Body>().crouched = change % 2 == 0;
        range.bed.run_ticks(5);
    }
    range.finish();
    ASSERT_GT(range.crouched.size(), 50U);
    for (const auto& [number, crouched] : range.crouched) {
        for (const Log* log : {&range.shooter, &range.server}) {
            const std::vector<ft::PosedHitbox>& hitboxes = log->answers.at(number).hitboxes;
            ASSERT_EQ(hitboxes.size(), crouched ? 2U : 3U);
            ASSERT_NEAR(hitboxes[0].shape.pose.position.z, crouched ? 1 : 1.75, 1e-9);
        }
    }
}

TEST(LagCompensation, AnAnimationIsRewoundBetweenTicks) {
    Range range;
    range.watch(range.bed.world().spawn("Windmill"));
    range.bed.run(2s);
    range.finish();
    ASSERT_GT(range.drawn_at.size(), 50U);
    for (const auto& [number, tick] : range.drawn_at) {
        for (const Log* log : {&range.shooter, &range.server}) {
            ASSERT_TRUE(near(log->answers.at(number).hitboxes.at(0).shape.pose.position,
                             blade_at(tick), 0.01));
        }
    }
}

TEST(LagCompensation, AResimulationSeesExactlyWhatTheTickFirstSaw) {
    Range range({.latency = 100ms, .jitter = 20ms, .loss = 0.1});
    const ft::Actor soldier = range.spawn("Soldier", downrange, strafing);
    range.watch(soldier);
    for (int push = 0; push < 30; ++push) {
        range.hero.edit<Body>().position.x += 1;
        soldier.edit<Body>().crouched = push % 2 == 0;
        soldier.edit<Motion>().velocity *= -1;
        range.bed.run_ticks(9);
    }
    range.finish();
    ASSERT_GT(range.shooter.resimulated.size(), 300U);
    for (const auto& [number, again] : range.shooter.resimulated) {
        const Answer& first = range.shooter.answers.at(number);
        ASSERT_TRUE(near(*again.position, *first.position, 0));
        ASSERT_EQ(again.hitboxes.size(), first.hitboxes.size());
    }
}

}  // namespace
