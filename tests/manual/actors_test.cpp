// The samples of the pages on actors, fields, functions and levels.

#include <map>

#include "manual/stage.hpp"

namespace manual {
namespace {

struct Fuse {
    int heat = 0;
};
void hiss(ft::Actor /*bomb*/) { note("hiss"); }
void explode(glm::vec3 place) { note("explode at " + std::to_string(static_cast<int>(place.x))); }

TEST(Manual, ABombHissesHeatsAndExplodes) {
    ft::Game game = game_with_body();
#include "actors/1.1.inc"
    Stage stage(game);
    ft::World& world = stage.world;
    const glm::vec3 here{7, 0, 0};
#include "actors/1.2.inc"
    stage.settle();
    EXPECT_EQ(bomb.get<Fuse>().heat, 10);
    stage.bed.run(3s);
    EXPECT_THAT(calls(), ElementsAre("hiss", "hiss", "explode at 7", "explode at 7"));
}

TEST(Manual, AContextIsReachedFromAnActor) {
    struct Audio {
        void play(std::string_view sound) { played = sound; }
        std::string played;
    };
    Audio audio;
    ft::Game game = game_with_body();
    game.actor<Body>("Hero");
    Stage stage(game);
    const ft::Client& client = stage.client;
    const ft::Actor actor = stage.copy(stage.control("Hero"));
#include "actors/2.inc"
    EXPECT_EQ(audio.played, "hiss");
}

void fly(ft::Actor pickup, ft::Step& /*step*/) { pickup.edit<Body>().position.x += 1; }

TEST(Manual, APickupIsSimulatedWhileItFlies) {
    ft::Game game = game_with_body();
#include "actors/3.1.inc"
    Stage stage(game);
    const ft::Actor pickup = stage.world.spawn("Pickup");
#include "actors/3.2.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(pickup).role(), ft::Role::simulated_proxy);
#include "actors/3.3.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(pickup).role(), ft::Role::dumb_proxy);
}

TEST(Manual, AShieldComesAndGoes) {
    struct Shield {
        int strength = 0;
    };
    struct Quest {
        int stage = 0;
    };
    ft::Game game = game_with_body();
    game.component<Shield>("Shield").field("strength", &Shield::strength);
    game.component<Quest>("Quest").field("stage", &Quest::stage);
#include "actors/4.1.inc"
    Stage stage(game);
    const ft::Actor hero = stage.control("Hero");
#include "actors/4.2.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(hero).get<Shield>().strength, 40);
#include "actors/4.3.inc"
    stage.settle();
    EXPECT_FALSE(stage.copy(hero).has<Shield>());
}

TEST(Manual, AnEditedFieldArrives) {
#include "fields/1.1.inc"
    ft::Game game = new_game();
#include "fields/1.2.inc"
    Stage stage(game);
    const ft::Actor hero = stage.control("Hero");
#include "fields/1.3.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(hero).get<Body>().health, 90);
}

struct Stack {
    std::string name;
    int count = 0;
};
struct Shop {
    std::vector<std::vector<Stack>> shelves;
};
struct Bag {
    std::map<int, Stack> stacks;
};

TEST(Manual, ListsOfStructsArrive) {
    ft::Game game = new_game();
#include "fields/2.inc"
#include "fields/4.inc"
    game.actor<Shop, Bag>("Trader");
    Stage stage(game);
    const Stack nails{.name = "nails", .count = 12};
    const ft::Actor trader = stage.control("Trader", Shop{{{}, {nails}}}, Bag{{{5, nails}}});
    EXPECT_EQ(stage.copy(trader).get<Shop>().shelves.at(1).at(0).name, "nails");
    EXPECT_EQ(stage.copy(trader).get<Bag>().stacks.at(5).count, 12);
}

void flash(ft::Actor /*hero*/, int old) { note("was " + std::to_string(old)); }

TEST(Manual, AChangeIsNotifiedWithTheOldValue) {
    ft::Game game = new_game();
#include "fields/3.inc"
    game.actor<Body>("Hero");
    Stage stage(game);
    stage.control("Hero").edit<Body>().health = 3;
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("was 100"));
}

bool in_stock(int item) { return item == 7; }
void sell(int item, ft::Actor /*hero*/, ft::Player /*buyer*/) { note(std::to_string(item)); }

TEST(Manual, AValidCallReachesTheServer) {
#include "functions/1.1.inc"
    ft::Game game = game_with_body();
#include "functions/1.2.inc"
    Stage stage(game);
    const ft::Actor hero = stage.copy(stage.control("Hero"));
#include "functions/1.3.inc"
    EXPECT_TRUE(sent && hero.call(Buy{8}));
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("7"));
}

struct Door {
    bool open = false;
};

ft::Result<> open_the_yard(ft::World& world) {
#include "levels/1.2.inc"
    return {};
}

TEST(Manual, HeroesGoFromLevelToLevel) {
    ft::Game game = game_with_body();
    game.component<Door>("Door").field("open", &Door::open);
    for (const char* name : {"Wall", "Barrel", "Hero"}) game.actor<Body>(name);
    game.actor<Door>("Door");
    game.level("Cellar");
#include "levels/1.1.inc"
    Stage stage(game);
    ft::World& world = stage.world;
    ASSERT_TRUE(open_the_yard(world));
    const std::vector heroes{stage.control("Hero")};
    EXPECT_TRUE(stage.client.world().placed("gate").get<Door>().open);
#include "levels/2.inc"
    stage.settle();
    EXPECT_EQ(stage.client.world().level(), "Cellar");
    EXPECT_TRUE(stage.client.pawn());
}

}  // namespace
}  // namespace manual
