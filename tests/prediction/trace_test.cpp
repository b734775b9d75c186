#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>

#include "prediction/shooting_range.hpp"

namespace {

using namespace shooting_range;
using testing::ElementsAre;
using testing::HasSubstr;

/// A server's own shooter, which sees the present.
class Traces : public testing::Test {
protected:
    explicit Traces(const ft::Game& game = make_game()) : bed(game) {}

    void in_a_tick(const std::function<void(ft::Step&)>& action) {
        bed.world().after({}, action);
        bed.run_ticks(1);
    }

    std::vector<ft::TraceHit> all(const ft::Trace& trace) {
        std::vector<ft::TraceHit> hits;
        in_a_tick([&](ft::Step& step) { hits = ft::Rewind(step, shooter).trace_all(trace); });
        return hits;
    }

    std::vector<std::string_view> names(const ft::Trace& trace) {
        std::vector<std::string_view> found;
        for (const ft::TraceHit& hit : all(trace)) found.push_back(hit.actor ? hit.hitbox : "wall");
        return found;
    }

    ft::Actor spawn(std::string_view name, dvec3 position) {
        return bed.world().spawn(name, Body{position});
    }

    ft::TestBed bed;
    ft::Actor shooter = spawn("Target", {0, 0, 0});
};

ft::Trace along_x(double z, double radius = 0) {
    return {.from = {0, 0, z}, .to = dvec3{100, 0, z}, .radius = radius};
}

ft::Walls wall_at(double x) {
    return [x](dvec3 from, dvec3 to, double radius) -> std::optional<ft::TraceHit> {
        const double share = (x - radius - from.x) / (to.x - from.x);
        if (!(share >= 0 && share <= 1)) return std::nullopt;
        return ft::TraceHit{.normal = {-1, 0, 0}, .distance = share * glm::distance(from, to)};
    };
}

TEST_F(Traces, AHitNamesTheActorTheHitboxAndThePlace) {
    const ft::Actor soldier = spawn("Soldier", {10, 0, 0});
    spawn("Soldier", {20, 0, 0});
    std::optional<ft::TraceHit> hit;
    in_a_tick([&](ft::Step& step) { hit = ft::Rewind(step, shooter).trace(along_x(1.75)); });
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->actor, soldier);
    EXPECT_EQ(hit->hitbox, "head");
    EXPECT_TRUE(near(hit->point, {9.75, 0, 1.75}));
    EXPECT_TRUE(near(hit->normal, {-1, 0, 0}));
    EXPECT_DOUBLE_EQ(hit->distance, 9.75);
}

TEST_F(Traces, EachActorGivesItsNearestHitboxAndTheNearestActorComesFirst) {
    spawn("Target", {20, 0, 1});
    spawn("Soldier", {10, 0, 0});
    EXPECT_THAT(names(along_x(1, 0.55)), ElementsAre("shield", "ball"));
    EXPECT_THAT(names(along_x(0.4)), ElementsAre("legs"));
    EXPECT_THAT(names(along_x(2.1)), ElementsAre());
    EXPECT_THAT(names(along_x(2.1, 0.11)), ElementsAre("head"));
}

TEST_F(Traces, HitboxesTurnWithTheActorAndFollowItsFields) {
    const ft::Actor soldier = spawn("Soldier", {10, 0, 0});
    EXPECT_NEAR(all(along_x(1)).at(0).distance, 8.875, 1e-9);
    soldier.edit<Body>().yaw = std::numbers::pi;
    EXPECT_NEAR(all(along_x(1)).at(0).distance, 10.875, 1e-9);
    soldier.edit<Body>().crouched = true;
    EXPECT_THAT(names(along_x(1)), ElementsAre("head"));
    EXPECT_THAT(names(along_x(1.75)), ElementsAre());
}

TEST_F(Traces, AFilterPassesThroughHitboxesAndTheShooterIsLeftOut) {
    spawn("Soldier", {10, 0, 0});
    ft::Trace trace = along_x(1, 0.3);
    trace.filter = [](const ft::TraceHit& hit) { return hit.hitbox != "shield"; };
    EXPECT_THAT(names(trace), ElementsAre("legs"));
    EXPECT_THAT(names({.radius = 1}), ElementsAre());
    EXPECT_THAT(names({.radius = 1, .hits_shooter = true}), ElementsAre("ball"));
}

TEST_F(Traces, AWallStopsATrace) {
    spawn("Target", {10, 0, 0});
    spawn("Target", {20, 0, 0});
    ft::Trace trace = along_x(0, 1);
    trace.walls = wall_at(15);
    EXPECT_THAT(names(trace), ElementsAre("ball", "wall"));
    EXPECT_DOUBLE_EQ(all(trace).back().distance, 14);
}

TEST_F(Traces, AnOverlapGivesDistancesFromItsCentreAndSparesWhatWallsHide) {
    const ft::Actor exposed = spawn("Target", {10, 4, 0});
    const ft::Actor covered = spawn("Target", {13, 0, 0});
    spawn("Target", {10, -5.5, 0});
    const std::vector<ft::TraceHit> open = all({.from = {10, 0, 0}, .radius = 5});
    ASSERT_EQ(open.size(), 2U);
    EXPECT_EQ(open[0].actor, covered);
    EXPECT_DOUBLE_EQ(open[0].distance, 2.6);
    EXPECT_TRUE(near(open[1].point, {10, 3.6, 0}));
    const auto walled = all({.from = {10, 0, 0}, .radius = 5, .walls = wall_at(12)});
    ASSERT_EQ(walled.size(), 1U);
    EXPECT_EQ(walled[0].actor, exposed);
}

TEST_F(Traces, ThePresentIncludesWhatThisTickHasDone) {
    const ft::Actor moved = spawn("Target", {10, 9, 0});
    const ft::Actor destroyed = spawn("Target", {5, 0, 0});
    bed.run_ticks(3);
    std::vector<ft::TraceHit> hits;
    ft::Actor spawned;
    in_a_tick([&](ft::Step& step) {
        moved.edit<Body>().position.y = 0;
        destroyed.destroy();
        spawned = spawn("Target", {20, 0, 0});
        hits = ft::Rewind(step, shooter).trace_all(along_x(0));
    });
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_EQ(hits[0].actor, moved);
    EXPECT_EQ(hits[1].actor, spawned);
}

TEST_F(Traces, OutsidePhysicsCanListThePosesAndShapes) {
    const ft::Actor platform = spawn("Platform", {5, 0, 0});
    const ft::Actor rider = bed.world().spawn(
        "Soldier", Body{.position = {0, 2, 0}, .base = platform.id(), .crouched = true});
    spawn("Raft", {0, 0, 0});
    std::vector<ft::Actor> actors;
    std::vector<ft::PosedHitbox> hitboxes;
    in_a_tick([&](ft::Step& step) {
        const ft::Rewind rewind(step, shooter);
        actors = rewind.actors();
        hitboxes = rewind.hitboxes(rider);
        EXPECT_FALSE(rewind.pose({}));
    });
    EXPECT_THAT(actors, ElementsAre(shooter, platform, rider));
    ASSERT_EQ(hitboxes.size(), 2U);
    EXPECT_EQ(hitboxes[0].name, "head");
    EXPECT_TRUE(near(hitboxes[0].shape.pose.position, {5, 2, 1}));
}

TEST_F(Traces, ATraceThatIsNotFiniteIsReportedAndHitsNothing) {
    spawn("Target", {10, 0, 0});
    EXPECT_THAT(names(along_x(std::nan(""))), ElementsAre());
    EXPECT_THAT(names(along_x(0, -1)), ElementsAre());
    EXPECT_THAT(names(along_x(0, INFINITY)), ElementsAre());
    EXPECT_THAT(names({.to = dvec3{1e300, 0, 0}}), ElementsAre());
    ASSERT_EQ(bed.problems().size(), 1U);
    EXPECT_EQ(bed.problems()[0].message, "a trace must be finite, with a radius of 0 or more");
}

TEST(Hitboxes, AnIdleActorIsNotPosedAgain) {
    int posings = 0;
    ft::Game game = make_game();
    game.actor<Body>("Statue").hitbox("head", [&](ft::Actor actor) {
        ++posings;
        return head(actor);
    });
    ft::TestBed bed(game);
    const ft::Actor statue = bed.world().spawn("Statue");
    ft::Client& client = bed.join();
    bed.run(1s);
    ASSERT_TRUE(client.world().find(statue.id()));
    posings = 0;
    bed.run(1s);
    EXPECT_EQ(posings, 0);
}

TEST(Hitboxes, AnImpossiblePoseIsReportedAndSwitchedOff) {
    ft::Game game = make_game();
    game.actor<Body>("Ghost").hitbox(
        "aura", [](ft::Actor) { return ft::HitShape::sphere({0, 0, 0}, std::nan("")); });
    ft::TestBed bed(game);
    const ft::Actor ghost = bed.world().spawn("Ghost");
    std::optional<std::size_t> count;
    bed.world().after({},
                      [&](ft::Step& step) { count = ft::Rewind(step, {}).hitboxes(ghost).size(); });
    bed.run_ticks(2);
    EXPECT_EQ(count, 0U);
    ASSERT_EQ(bed.problems().size(), 1U);
    EXPECT_THAT(bed.problems()[0].message,
                HasSubstr("class Ghost, hitbox aura: its shape must be"));
}

std::string mistake_in(const std::function<void(ft::Game&)>& describe) {
    ft::Game game = make_game();
    describe(game);
    const ft::Result<> checked = game.check();
    return checked ? "" : checked.error().message;
}

TEST(Hitboxes, MistakesAreNamedAtTheStart) {
    const ft::HitShape ball = ft::HitShape::sphere({0, 0, 0}, 1);
    EXPECT_EQ(mistake_in([&](ft::Game& game) { game.actor<Motion>("A").hitbox("a", ball); }),
              "class A: hitboxes and rewinding need a location field");
    EXPECT_EQ(mistake_in([&](ft::Game& game) { game.actor<Body>("A").hitbox("", ball); }),
              "class A: a hitbox has no name");
    EXPECT_EQ(mistake_in([&](ft::Game& game) {
                  game.actor<Body>("A").hitbox("a", ball).hitbox("a", head);
              }),
              "class A, hitbox a: this name is used twice");
    EXPECT_EQ(
        mistake_in([&](ft::Game& game) { game.actor<Body>("A").hitbox("a", ft::HitShape{}); }),
        "class A, hitbox a: its shape must be finite, with a volume and a unit rotation");
    EXPECT_EQ(mistake_in([&](ft::Game& game) {
                  ft::ClassBuilder many = game.actor<Body>("A");
                  for (int i = 0; i <= 64; ++i) many.hitbox(std::to_string(i), ball);
              }),
              "class A: it has more than 64 hitboxes");
}

TEST(Hitboxes, TheRewindLimitHasARange) {
    for (const ft::Duration limit : {ft::Duration(-1ns), ft::Duration(2001ms)}) {
        const auto server = ft::Server::create(make_game(), nullptr, {.max_rewind = limit}, {});
        ASSERT_FALSE(server);
        EXPECT_EQ(server.error().message, "max_rewind must be from 0 to 2 seconds");
    }
}

}  // namespace
