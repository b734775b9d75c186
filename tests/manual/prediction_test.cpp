// The samples of the pages on prediction, events, lag compensation and testing.

#include <map>

#include "manual/stage.hpp"

namespace manual {
namespace {

TEST(Manual, TheReadmesHeroWalksAndBlinks) {
#include "readme/1.inc"
#include "readme/2.inc"
    ft::describe_mover(game);
    ft::describe_abilities(game).rules({.attributes = {{.name = "Mana", .base = 50}}});
    game.actor<ft::Mover, ft::Abilities>("Mage").on_input(
        [](ft::Actor mage, const Input&, ft::Step& step) { ft::move(mage, {}, step); });
    Stage stage(game);
    const ft::Actor mage = stage.control("Mage");
    const ft::Actor hero = stage.control("Hero");
    ft::abilities(mage).grant("Blink");
    stage.client.sample<Input>([] { return Input{.move = {1, 0}}; });
    stage.settle();
    EXPECT_NEAR(stage.copy(hero).get<Body>().position.x, 6, 0.2);
    ft::abilities(stage.copy(mage)).press("Blink");
    stage.bed.run(2s);
    EXPECT_NEAR(mage.get<ft::Mover>().position.x, 8, 0.01);
    EXPECT_EQ(ft::abilities(mage).attribute("Mana"), 30);
}

struct Input {
    glm::vec3 move{0};
    bool jump = false;
    bool fire = false;
};

glm::vec3 read_stick() { return {1, 0, 0}; }

TEST(Manual, ACorrectionSaysWhyAndRewindsOutsideState) {
    struct Snapshot {};
    ft::Game game = game_with_body();
#include "prediction/1.inc"
#include "prediction/2.1.inc"
    Stage stage(game);
    ft::Client& client = stage.client;
    const ft::Actor hero = stage.control("Hero");
#include "prediction/2.2.inc"
#include "prediction/4.inc"
#include "inspecting/2.1.inc"
    stage.settle();
    EXPECT_GT(client.pawn().get<Body>().position.x, hero.get<Body>().position.x);
    hero.edit<Body>().position.y = -1;
    EXPECT_THAT(printed_by([&] { stage.settle(); }), HasSubstr("Hero, field Body.position"));
    const std::string causes = printed_by([&] {
#include "inspecting/2.2.inc"
    });
    EXPECT_THAT(causes, HasSubstr("Body.position"));
}

struct Dash {};
void play_fizzle() { note("fizzle"); }

#include "prediction/3.1.inc"

TEST(Manual, ADashOnCooldownFizzles) {
    ft::Game game = game_with_body();
    game.command<Dash>("Dash");
    game.actor<Body>("Hero").on_command(dash);
    Stage stage(game);
    const ft::Client& client = stage.client;
    stage.control("Hero");
    for (int i = 0; i < 2; ++i) {
#include "prediction/3.2.inc"
    }
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("fizzle"));
}

ft::Game my_game() {
    ft::Game game = game_with_body();
    game.command<Dash>("Dash");
    game.actor<Body>("Hero").on_command([](ft::Actor hero, const Dash&, ft::Step&) {
        return hero.edit<Body>().dashes-- > 0 ? ft::Verdict::accepted : ft::Verdict::rejected;
    });
    return game;
}

TEST(Manual, TheTestBedShowsARejection) {
#include "testing/1.inc"
}

TEST(Manual, AFaultyLinkDelays) {
#include "transport/1.inc"
    for (int i = 0; i < 10; ++i) client->send(server->address(), std::array<std::uint8_t, 1>{}, {});
    client->flush(ft::Time{} + 60ms);
    EXPECT_FALSE(server->receive(ft::Time{} + 60ms));
    client->flush(ft::Time{} + 90ms);
    EXPECT_TRUE(server->receive(ft::Time{} + 90ms));
}

struct Shot {
    int weapon = 0;
};
struct Hit {};
struct Fire {};
struct Pack {};

TEST(Manual, AShotPlaysAtOnceAndOnlyOnce) {
    ft::Game game = game_with_body();
    game.component<Pack>("Pack");
    game.command<Fire>("Fire");
#include "events/1.inc"
    Stage stage(game);
    stage.copy(stage.control("Hero")).command(Fire{});
    stage.bed.run(50ms);
    EXPECT_THAT(calls(), ElementsAre("play"));
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("play"));
}

// Only the server sees a hit.
ft::Actor trace(ft::Actor hero) { return hero.role() == ft::Role::authority ? hero : ft::Actor{}; }

TEST(Manual, AWindowKeepsLaterKeysAlike) {
    ft::Game game = game_with_body();
    game.command<Fire>("Fire");
    game.event<Shot>("Shot");
    game.event<Hit>("Hit");
    game.actor<Body>("Hero")
        .on_command([](ft::Actor hero, const Fire&, ft::Step& step) {
#include "events/2.inc"
            const ft::PredictionKey key = step.key();
            const std::uint32_t stage = 40;
#include "events/3.inc"
            EXPECT_EQ(window.key(), key.dependent(stage));
            return ft::Verdict::accepted;
        })
        .on_event([](ft::Actor, const Shot&) { note("shot"); })
        .on_event([](ft::Actor, const Hit&) { note("hit"); });
    Stage stage(game);
    stage.copy(stage.control("Hero")).command(Fire{});
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("shot", "hit"));
}

TEST(Manual, AnOverlayShowsDamageEarly) {
    struct Health {
        int points = 100;
    };
    ft::ActorId target{};
    ft::Game game = new_game();
    game.command<Fire>("Fire");
    game.component<Health>("Health").field("points", &Health::points);
    game.actor<Health>("Hero").on_command([&](ft::Actor, const Fire&, ft::Step& step) {
        const ft::Actor victim = step.world().find(target);
        const int damage = 30;
#include "events/4.inc"
        return ft::Verdict::accepted;
    });
    Stage stage(game);
    target = stage.world.spawn("Hero").id();
    stage.copy(stage.control("Hero")).command(Fire{});
    stage.bed.run(50ms);
    EXPECT_EQ(stage.client.view().find(target).get<Health>().points, 70);
    EXPECT_EQ(stage.world.find(target).get<Health>().points, 100);
}

glm::dvec3 aim_of(const Input& /*input*/) { return {1, 0, 0}; }

TEST(Manual, AShotAtEyeLevelHitsTheHead) {
    struct Gun {};
    ft::Game game = game_with_body();
    game.component<Gun>("Gun");
    game.input<Input>().field("fire", &Input::fire, ft::press);
#include "lag-compensation/1.inc"
    Stage stage(game);
    const ft::Actor victim = stage.world.spawn("Hero", Body{.position = {9, 0, 0}});
    stage.control("Hero");
    bool fire = true;
    stage.client.sample<Input>([&] { return Input{.fire = std::exchange(fire, false)}; });
    stage.settle();
    EXPECT_EQ(victim.get<Body>().health, 0);
}

TEST(Manual, ACrouchLowersTheHead) {
    struct Scene {
        void place(ft::ActorId id, const ft::Pose& pose) { poses[id] = pose; }
        std::map<ft::ActorId, ft::Pose> poses;
    };
    Scene query_scene;
    ft::Game game = game_with_body();
    game.actor<Body>("Hero")
#include "lag-compensation/2.inc"
        ;
    Stage stage(game);
    const ft::Actor hero = stage.control("Hero", Body{.position = {9, 0, 0}, .crouched = true});
    ft::Step& step = stage.world.step();
#include "lag-compensation/3.inc"
    EXPECT_EQ(query_scene.poses.at(hero.id()).position.x, 9);
    EXPECT_TRUE(seen.trace({.from = {9, 0, 1}, .radius = 0.1, .hits_shooter = true}));
}

}  // namespace
}  // namespace manual
