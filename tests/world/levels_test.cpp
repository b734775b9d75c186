#include <glm/vec2.hpp>

#include "foretick/core/random.hpp"
#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Body {
    glm::vec2 position{0};
};
struct Count {
    int value = 0;
};

Game described() {
    Game game({.name = "levels", .tick_rate = 20, .game_state = "Match", .player_state = "Score"});
    game.component<Body>("Body").location("position", &Body::position);
    game.component<Count>("Count").field("value", &Count::value);
    for (const char* name : {"Match", "Score", "Hero", "Wall"}) noted(game.actor<Count>(name));
    noted(game.actor<Count>("Sign", {.sub_object = true}));
    for (const char* name : {"Door", "Barrel"})
        noted(game.actor<Body, Count>(name, {.relevant_within = 10, .grace = 0s}));
    game.level("Yard")
        .place("wall", "Wall", Placement::fixed, Count{1})
        .place("door", "Door", Placement::no_delete, Count{2})
        .place("barrel", "Barrel", Placement::destructible, Count{3});
    game.level("Cellar")
        .place("barrel", "Barrel", Placement::destructible, Count{4})
        .place("door", "Door", Placement::no_delete, Count{5});
    return game;
}

int value_of(const Client& client, std::string_view name) {
    const Actor actor = client.world().placed(name);
    return actor ? actor.get<Count>().value : -1;
}

class Levels : public testing::Test {
protected:
    Levels() { EXPECT_TRUE(bed.world().change_level("Yard")); }
    Actor placed(std::string_view name) { return bed.world().placed(name); }

    const Client& join_at(double x) {
        const Client& client = bed.join();
        bed.player(client).view_from({Viewpoint{.position = {x, 0, 0}}});
        bed.run(1s);
        return client;
    }

    TestBed bed{described(), {.link = {.latency = 30ms}}};
};

TEST_F(Levels, BothSidesPlaceTheSameActorsWithTheirRoles) {
    const Client& client = join_at(500);
    EXPECT_EQ(client.world().level(), "Yard");
    for (const char* name : {"wall", "door", "barrel"}) {
        EXPECT_EQ(client.world().placed(name).id(), placed(name).id());
        EXPECT_EQ(value_of(client, name), placed(name).get<Count>().value);
    }
    EXPECT_EQ(client.world().placed("wall").role(), Role::authority);
    EXPECT_EQ(placed("wall").remote_role(), Role::none);
    EXPECT_EQ(client.world().placed("door").role(), Role::simulated_proxy);
    EXPECT_FALSE(placed("window"));
}

TEST_F(Levels, ChangesReachPlayersAndLateJoinersButForAFixedActors) {
    const Client& early = join_at(0);
    placed("wall").edit<Count>().value = 10;
    placed("door").edit<Count>().value = 0;
    placed("barrel").destroy();
    bed.run(1s);
    for (const Client* client : {&early, &join_at(0)}) {
        EXPECT_EQ(value_of(*client, "wall"), 1);
        EXPECT_EQ(value_of(*client, "door"), 0);
        EXPECT_FALSE(client->world().placed("barrel"));
    }
}

TEST_F(Levels, FixedAndNoDeleteActorsRefuseToGo) {
    placed("wall").destroy();
    placed("door").destroy();
    placed("barrel").tear_off();
    EXPECT_TRUE(placed("wall") && placed("door"));
    EXPECT_EQ(problems(bed),
              (Lines{"class Wall: a level's fixed and no-delete actors cannot be destroyed",
                     "class Door: a level's fixed and no-delete actors cannot be destroyed",
                     "class Barrel: a level's actors cannot be torn off"}));
}

TEST_F(Levels, RelevancyStopsUpdatesButNeverRemovesAPlacedActor) {
    const Client& client = join_at(0);
    Journal journal(client.world());
    const auto after_change = [&](double viewer_x, int value) {
        bed.player(client).view_from({Viewpoint{.position = {viewer_x, 0, 0}}});
        bed.run(1s);
        placed("door").edit<Count>().value = value;
        bed.run(1s);
        return value_of(client, "door");
    };
    EXPECT_EQ(after_change(0, 20), 20);
    EXPECT_EQ(after_change(500, 2), 20);
    EXPECT_EQ(after_change(0, 2), 2);
    EXPECT_EQ(after_change(500, 30), 2);
    placed("barrel").destroy();
    bed.run(1s);
    EXPECT_EQ(journal.take(), Lines{"Barrel ends: destroyed"});
}

TEST_F(Levels, AChangeEndsAllButTheStatesAndWhatIsCarried) {
    const Client& client = join_at(0);
    const Actor hero = bed.world().spawn("Hero", Count{9});
    bed.player(client).control(hero);
    bed.world().spawn("Sign").attach_to(hero);
    bed.world().spawn("Hero").set_owning_actor(hero);
    bed.run(1s);
    const Actor pawn = client.pawn();
    const ActorId old_door = placed("door").id();
    client.world().spawn("Sign");
    Journal server(bed.world());
    Journal copy(client.world());

    ASSERT_TRUE(bed.world().change_level("Cellar", std::array{hero, placed("door")}));
    bed.run(1s);
    Lines expected{
        "Wall ends: level change", "Door ends: level change", "Barrel ends: level change",
        "Hero ends: level change", "Barrel begins",           "Door begins"};
    EXPECT_EQ(server.take(), expected);
    expected.emplace_back("Sign ends: level change");
    EXPECT_THAT(copy.take(), testing::UnorderedElementsAreArray(expected));
    EXPECT_EQ(client.pawn(), pawn);
    EXPECT_EQ(value_of(client, "door"), 5);
    EXPECT_FALSE(client.world().find(old_door));
    EXPECT_EQ(client.progress(), 1);
}

TEST_F(Levels, LoadingALevelAgainStartsItAfresh) {
    const Client& early = join_at(0);
    placed("door").edit<Count>().value = 20;
    placed("barrel").destroy();
    bed.run(1s);
    ASSERT_TRUE(bed.world().change_level("Yard"));
    for (const Client* client : {&early, &join_at(0)}) {
        EXPECT_EQ(value_of(*client, "door"), 2);
        EXPECT_EQ(value_of(*client, "barrel"), 3);
    }
}

TEST_F(Levels, OnlyTheServerChangesTheLevelAndOnlyToOneThatExists) {
    EXPECT_EQ(complaint(bed.world().change_level("Moon")), "there is no level Moon");
    EXPECT_EQ(complaint(bed.join().world().change_level("Cellar")),
              "only the server changes the level");
    EXPECT_EQ(bed.world().level(), "Yard");
}

TEST(LevelChange, CannotBeginWhileAnotherIsUnderWay) {
    Game game = described();
    Lines answers;
    game.actor<>("Boss").on_end([&](Actor boss, EndReason) {
        answers.push_back(complaint(boss.world().change_level("Cellar")));
    });
    TestBed bed(game);
    bed.world().spawn("Boss");
    ASSERT_TRUE(bed.world().change_level("Yard"));
    EXPECT_EQ(bed.world().level(), "Yard");
    bed.world().spawn("Boss").destroy();
    EXPECT_EQ(bed.world().level(), "Cellar");
    EXPECT_EQ(answers, (Lines{"the level is changing already", ""}));
}

TEST(PlacedActors, ANoDeleteSubObjectOutlivesItsParent) {
    Game game = described();
    game.level("Street").place("sign", "Sign", Placement::no_delete);
    TestBed bed(game);
    ASSERT_TRUE(bed.world().change_level("Street"));
    const Actor hero = bed.world().spawn("Hero");
    bed.world().placed("sign").attach_to(hero);
    hero.destroy();
    EXPECT_TRUE(bed.world().placed("sign"));
}

TEST(PlacedActors, ThoseThatWereDestroyedAreGoneWhenALateJoinerHasLoaded) {
    Game game = described();
    LevelBuilder level = game.level("Ruin");
    for (int i = 0; i < 2000; ++i)
        level.place(std::to_string(i), "Barrel", Placement::destructible);
    TestBed bed(game, {.link = rough_link});
    ASSERT_TRUE(bed.world().change_level("Ruin"));
    for (const Actor barrel : bed.world().actors<Body>()) barrel.destroy();
    bed.run(1s);
    for (int i = 0; i < 5; ++i) {
        const Client& client = bed.join();
        EXPECT_EQ(client.progress(), 1);
        EXPECT_EQ(client.world().actors<Body>().count(), 0U);
    }
}

TEST(PlacedActors, CostNoBytesUntilTheyChange) {
    const auto bytes_with = [](int actors, int value) {
        Game game = described();
        LevelBuilder level = game.level("Town");
        for (int i = 0; i < actors; ++i)
            level.place(std::to_string(i), "Hero", static_cast<Placement>(i % 3), Count{7});
        TestBed bed(game);
        Client& client = bed.join();
        EXPECT_TRUE(bed.world().change_level("Town"));
        bed.run(1s);
        for (int i = 0; i < actors; ++i)
            bed.world().placed(std::to_string(i)).edit<Count>().value = value;
        bed.run(1s);
        return client.stats().connection.bytes_received;
    };
    EXPECT_EQ(bytes_with(300, 7), bytes_with(0, 7));
    EXPECT_GT(bytes_with(300, 8), bytes_with(0, 7) + 200);
}

void play_in_level(World& world, Random& random, Actor hero) {
    switch (random.next() % 7) {
        case 0: return world.placed("barrel").destroy();
        case 1: return void(world.placed("door").edit<Count>().value += 1);
        case 2: return void(hero.edit<Count>().value += 1);
        case 3: return world.players().front().control(world.spawn("Hero"));
        case 4: return world.players().front().control(world.placed("door"));
        case 5: return void(world.spawn("Barrel"));
        default:
            EXPECT_TRUE(
                world.change_level(random.next() % 2 == 0 ? "Yard" : "Cellar", std::array{hero}));
    }
}

TEST(LevelChange, QuickChangesUnderLossKeepWhatIsCarriedAndConverge) {
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
        SCOPED_TRACE(seed);
        TestBed bed(described(), {.seed = seed, .link = rough_link, .encrypted = false});
        ASSERT_TRUE(bed.world().change_level("Yard"));
        bed.server().on_join([](Player player) { player.view_from({Viewpoint{}}); });
        std::vector clients{&bed.join(), &bed.join()};
        const Actor hero = bed.world().spawn("Hero");
        bed.player(*clients[0]).control(hero);
        bed.run(2s);
        const std::array copies{copy_of(hero, *clients[0]), copy_of(hero, *clients[1])};
        clients.push_back(&bed.add_client());
        Random random(seed);
        for (int i = 0; i < 50; ++i) {
            play_in_level(bed.world(), random, hero);
            bed.run_ticks(static_cast<std::int64_t>(random.next() % 2));
        }
        bed.run(5s);

        EXPECT_EQ(complaint(bed.converged()), "");
        EXPECT_TRUE(copies[0] && copies[1]);
        for (const Client* client : clients) {
            EXPECT_EQ(fate(*client), "playing");
            EXPECT_EQ(client->progress(), 1);
            EXPECT_EQ(client->world().level(), bed.world().level());
            EXPECT_EQ(client->world().actors<Count>().count(), bed.world().actors<Count>().count());
            EXPECT_EQ(value_of(*client, "door"), bed.world().placed("door").get<Count>().value);
        }
    }
}

}  // namespace
}  // namespace ft::journal
