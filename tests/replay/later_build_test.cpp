// A replay in a build of its game that has changed since.

#include <map>

#include <glm/gtc/quaternion.hpp>

#include "foretick/core/struct.hpp"
#include "replay/reel.hpp"

namespace reel {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

namespace before {

struct Gear {
    int weight = 0;
    int colour = 0;
};
struct Knight {
    float speed = 0;
    int health = 0;
    std::int64_t debt = 0;
    int rank = 0;
    int mood = 0;
    std::string motto;
    glm::quat facing{1, 0, 0, 0};
    std::map<int, Gear> bag;
    ft::ActorId post;
};
struct Shield {
    int strength = 0;
};
struct Cape {
    int length = 0;
};
struct Boast {
    int volume = 0;
    int line = 0;
};

ft::Game game() {
    ft::Game game({.name = "knights", .tick_rate = 30});
    const auto gear =
        ft::Struct<Gear>().field("weight", &Gear::weight).field("colour", &Gear::colour);
    game.component<Knight>("Knight")
        .field("speed", &Knight::speed, ft::Fixed{0, 100, 0.25})
        .field("health", &Knight::health, ft::Range{0, 1000})
        .field("debt", &Knight::debt)
        .field("rank", &Knight::rank, ft::Range{0, 9})
        .field("mood", &Knight::mood)
        .field("motto", &Knight::motto, ft::MaxBytes{40})
        .field("facing", &Knight::facing, ft::Rotation{0.001})
        .field("bag", &Knight::bag, ft::Keyed{8, gear})
        .field("post", &Knight::post);
    game.component<Shield>("Shield").field("strength", &Shield::strength);
    game.component<Cape>("Cape").field("length", &Cape::length);
    game.rpc<Boast>("Boast", {.to = ft::To::all})
        .field("volume", &Boast::volume)
        .field("line", &Boast::line);
    game.actor<Knight, Shield, Cape>("Knight");
    game.actor<Cape>("Ghost");
    game.actor<Shield>("Gate");
    game.level("castle")
        .place("north", "Gate", ft::Placement::destructible)
        .place("south", "Gate", ft::Placement::destructible)
        .place("east", "Gate", ft::Placement::destructible)
        .place("west", "Gate", ft::Placement::destructible);
    return game;
}

}  // namespace before

namespace after {

struct Gear {
    int price = 5;
    double weight = 0;
};
struct Knight {
    ft::ActorId post;
    std::map<int, Gear> bag;
    glm::dquat facing{1, 0, 0, 0};
    std::string motto;
    std::string mood = "calm";
    int luck = 7;
    std::int8_t debt = 0;
    int health = 0;
    double speed = 0;
};
struct Shield {
    int strength = 0;
};
struct Horse {
    int legs = 4;
};
struct Boast {
    int line = 0;
    int echo = 2;
};

ft::Game game() {
    ft::Game game({.name = "knights", .tick_rate = 60});
    const auto gear =
        ft::Struct<Gear>().field("price", &Gear::price).field("weight", &Gear::weight);
    game.component<Knight>("Knight")
        .field("post", &Knight::post)
        .field("bag", &Knight::bag, ft::Keyed{2, gear})
        .field("facing", &Knight::facing, ft::Rotation{0.0001})
        .field("motto", &Knight::motto, ft::MaxBytes{4})
        .field("mood", &Knight::mood, ft::MaxBytes{9})
        .field("luck", &Knight::luck)
        .field("debt", &Knight::debt)
        .field("health", &Knight::health, ft::Range{0, 500})
        .field("speed", &Knight::speed, ft::Fixed{-50, 50, 0.125});
    game.component<Shield>("Shield").field("strength", &Shield::strength);
    game.component<Horse>("Horse").field("legs", &Horse::legs);
    game.rpc<Horse>("Alarm", {.to = ft::To::all});
    game.rpc<Boast>("Boast", {.to = ft::To::all})
        .field("line", &Boast::line)
        .field("echo", &Boast::echo);
    game.actor<Horse>("Archer");
    game.actor<Horse, Knight>("Knight").optional<Shield>().on_call(
        [](ft::Actor knight, const Boast& boast) {
            write_down(knight, std::to_string(boast.line) + " " + std::to_string(boast.echo));
        });
    game.actor<Shield>("Gate");
    game.level("attic");
    game.level("castle")
        .place("moat", "Gate", ft::Placement::destructible)
        .place("east", "Gate", ft::Placement::destructible)
        .place("south", "Gate", ft::Placement::destructible)
        .place("north", "Gate", ft::Placement::destructible);
    return game;
}

}  // namespace after

class LaterBuild : public testing::Test {
protected:
    LaterBuild() {
        ft::World& world = bed.world();
        EXPECT_TRUE(world.change_level("castle"));
        world.placed("north").edit<before::Shield>().strength = 11;
        world.placed("west").edit<before::Shield>().strength = 12;
        world.placed("south").destroy();
        world.spawn("Ghost");
        knight = world.spawn("Knight", before::Shield{8},
                             before::Knight{.speed = 2.75F,
                                            .health = 900,
                                            .debt = -1'000'000'000'000,
                                            .rank = 3,
                                            .mood = 1,
                                            .motto = "caf\xc3\xa9 noir",
                                            .facing = {0.6F, 0, 0.8F, 0},
                                            .bag = {{-1, {10, 1}}, {2, {20, 2}}, {3, {30, 3}}},
                                            .post = world.placed("north").id()});
        EXPECT_TRUE(knight.call(before::Boast{.volume = 9, .line = 4}));
        bed.run_ticks(2);
    }

    ft::TestBed bed{before::game()};
    Reel reel{bed.world()};
    ft::Actor knight;
};

TEST_F(LaterBuild, MapsFieldsByNameAndConvertsTheirValues) {
    ft::Replay replay = reel.replay(after::game());
    Diary diary;
    replay.world().set_context(diary);
    ASSERT_TRUE(replay.step());
    const ft::Actor played = replay.world().find(knight.id());
    const auto& it = played.get<after::Knight>();
    EXPECT_EQ(it.speed, 2.75);
    EXPECT_EQ(it.health, 500);
    EXPECT_EQ(it.debt, -128);
    EXPECT_EQ(it.luck, 7);
    EXPECT_EQ(it.mood, "calm");
    EXPECT_EQ(it.motto, "caf");
    EXPECT_NEAR(it.facing.w, 0.6, 0.002);
    EXPECT_NEAR(it.facing.y, 0.8, 0.002);
    ASSERT_EQ(it.bag.size(), 2);
    EXPECT_EQ(it.bag.at(-1).weight, 10);
    EXPECT_EQ(it.bag.at(2).price, 5);
    EXPECT_EQ(played.get<after::Horse>().legs, 4);
    ASSERT_TRUE(played.has<after::Shield>());
    EXPECT_EQ(played.get<after::Shield>().strength, 8);
    EXPECT_THAT(diary, ElementsAre("Knight 4 2"));
    EXPECT_EQ(replay.world().options().tick_rate, 30);
}

TEST_F(LaterBuild, MapsPlacedActorsByName) {
    ft::Replay replay = reel.replay(after::game());
    replay.seek({1});
    const ft::World& world = replay.world();
    EXPECT_EQ(world.level(), "castle");
    EXPECT_EQ(world.placed("north").get<after::Shield>().strength, 11);
    EXPECT_EQ(world.find(knight.id()).get<after::Knight>().post, world.placed("north").id());
    EXPECT_FALSE(world.placed("south"));
    EXPECT_TRUE(world.placed("east") && world.placed("moat"));
    EXPECT_EQ(world.actors<>().count(), 4);
}

TEST_F(LaterBuild, ListsWhatItLeavesOut) {
    EXPECT_THAT(reel.replay(before::game()).differences(), testing::IsEmpty());
    EXPECT_THAT(
        reel.replay(after::game()).differences(),
        UnorderedElementsAre("class Ghost is not in this game",
                             "class Knight, field Knight.rank is not in this game",
                             "class Knight, field Knight.mood has another type in this game",
                             "class Knight, field Knight.bag[].colour is not in this game",
                             "class Knight, field Cape.length is not in this game",
                             "rpc Boast.volume is not in this game",
                             "level castle, placed actor west is not in this game"));
}

TEST_F(LaterBuild, PlaysEvenWithNothingLeftOfTheGame) {
    ft::Replay replay = reel.replay(ft::Game({.name = "knights"}));
    while (replay.step()) continue;
    EXPECT_FALSE(replay.error());
    EXPECT_EQ(replay.world().tick(), ft::Tick{1});
    EXPECT_EQ(replay.world().actors<>().count(), 0);
}

}  // namespace
}  // namespace reel
