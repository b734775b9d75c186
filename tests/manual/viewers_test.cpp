// The samples of the pages on players, and on who is sent what.

#include <map>

#include "manual/stage.hpp"

namespace manual {
namespace {

struct Pack {
    int ammo = 0;
    int team = 0;
};

TEST(Manual, ConditionsKeepFieldsBack) {
    ft::Game game = new_game();
#include "conditions/1.inc"
    game.actor<Pack>("Hero");
    Stage stage(game);
    const ft::Actor other = stage.world.spawn("Hero", Pack{.ammo = 9, .team = 1});
    const ft::Actor own = stage.control("Hero", Pack{.ammo = 9, .team = 1});
    other.edit<Pack>().team = 2;
    stage.settle();
    EXPECT_EQ(stage.copy(own).get<Pack>().ammo, 9);
    EXPECT_EQ(stage.copy(other).get<Pack>().ammo, 0);
    EXPECT_EQ(stage.copy(other).get<Pack>().team, 1);
}

struct Mark {
    std::uint32_t team = 0;
};
struct Target {
    std::map<int, Mark> marks;
};

ft::Group team_of(ft::Actor target, std::int64_t key) {
    return static_cast<ft::Group>(target.get<Target>().marks.at(static_cast<int>(key)).team);
}

TEST(Manual, ItemsAndCallsGoToOneTeam) {
    struct Chat {
        std::string text;
    };
    const auto mark = ft::Struct<Mark>().field("team", &Mark::team);
    ft::Game game = new_game();
#include "conditions/2.inc"
#include "conditions/3.inc"
    game.actor<Target>("Target").on_call([](ft::Actor, const Chat& chat) { note(chat.text); });
    Stage stage(game);
    stage.player.join(ft::Group{1});
    const ft::Actor target = stage.world.spawn("Target", Target{{{1, {0}}, {2, {1}}, {3, {2}}}});
    for (const ft::Group team : {ft::Group{1}, ft::Group{2}}) {
        target.set_group(team);
        stage.settle();
        EXPECT_TRUE(target.call(Chat{team == ft::Group{1} ? "ours" : "theirs"}));
        stage.settle();
    }
    EXPECT_THAT(stage.copy(target).get<Target>().marks,
                ElementsAre(testing::Key(1), testing::Key(2)));
    // The server runs a call to all as well.
    EXPECT_THAT(calls(), ElementsAre("ours", "ours", "theirs"));
}

TEST(Manual, TheClassicRulesHold) {
    using ft::Role;
    enum class DrawType : std::uint8_t { sprite, mesh };
    struct Thing {
        DrawType draw_type = DrawType::mesh;
        bool simulated_pawn = false;
        bool mover = false;
        int ambient_sound = 0;
        int animation = 0;
        float velocity = 0;
    };
    ft::Game game = new_game();
#include "conditions/4.inc"
    game.actor<Thing>("Thing");
    Stage stage(game);
    const ft::Actor thing =
        stage.world.spawn("Thing", Thing{.ambient_sound = 1, .animation = 2, .velocity = 3});
    stage.settle();
    thing.edit<Thing>().velocity = 4;
    stage.settle();
    const Thing& seen = stage.copy(thing).get<Thing>();
    EXPECT_EQ(std::tuple(seen.ambient_sound, seen.animation, seen.velocity), std::tuple(1, 0, 3));
}

void save(ft::Actor state) { note("save " + std::string(state.class_name())); }

TEST(Manual, APlayerJoinsAndLeaves) {
    struct Clock {};
    struct Teams {};
    struct Name {};
    struct Score {};
#include "players/2.inc"
    game.component<Clock>("Clock");
    game.component<Teams>("Teams");
    game.component<Name>("Name");
    game.component<Score>("Score");
    game.actor<>("Hero");
    Stage stage(game);
    ft::Server& server = stage.server;
#include "players/1.inc"
    ft::Client& guest = stage.bed.join();
    stage.settle();
    EXPECT_EQ(guest.pawn().class_name(), "Hero");
    EXPECT_EQ(guest.world().game_state().class_name(), "Match");
    guest.disconnect();
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("save Card"));
}

TEST(Manual, AdmissionAsksADatabase) {
    struct Greeting {
        std::string name;
    };
    struct Database {
        void is_banned(std::uint64_t /*identity*/, std::function<void(bool)> then) {
            answer = std::move(then);
        }
        std::function<void(bool)> answer;
    };
    Database database;
    ft::Game game = new_game();
#include "players/3.1.inc"
    ft::TestBed bed(game);
    ft::Server& server = bed.server();
    ft::Client& client = bed.add_client();
#include "players/3.2.inc"
#include "players/3.3.inc"
    bed.run(1s);
    EXPECT_FALSE(client.playing());
    database.answer(false);
    bed.run(1s);
    EXPECT_TRUE(client.playing());
}

TEST(Manual, APlayerComesBack) {
    const ft::Game game = new_game();
    ft::Server server = ft::listen(game, "127.0.0.1:0", {.rejoin_window = 1min}).value();
    const std::string address = server.address().to_string();
    const auto admit = [&](ft::Client& client) {
        ft::run_loop([&](ft::Time now) {
            server.update(now);
            client.update(now);
            return !client.playing() && !client.disconnected();
        });
    };
    ft::Client lost = ft::connect(game, address).value();
    admit(lost);
#include "players/4.inc"
    admit(again.value());
    EXPECT_TRUE(again->playing());
    EXPECT_EQ(again->world().local_player(), lost.world().local_player());
}

bool is_aiming_at(ft::Player /*viewer*/, ft::Actor /*hero*/) { return true; }

TEST(Manual, ASplashIsSentOnce) {
    ft::Game game = game_with_body();
#include "priority/1.inc"
    Stage stage(game);
    const ft::Actor splash = stage.world.spawn("BloodSplash");
    const ft::Actor hero = stage.world.spawn("Hero");
    stage.settle();
    EXPECT_EQ(stage.server.presence(stage.player, splash).cause, ft::Presence::Cause::sent_once);
    EXPECT_TRUE(stage.copy(hero));
}

TEST(Manual, ADormantDoorKeepsItsChangesBack) {
    struct Door {
        int wear = 0;
    };
    ft::Game game = new_game();
    game.component<Door>("Door").field("wear", &Door::wear);
    game.actor<Door>("Door");
    Stage stage(game);
    const ft::Actor door = stage.world.spawn("Door");
#include "priority/2.1.inc"
    stage.settle();
#include "priority/2.2.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(door).get<Door>().wear, 0);
#include "priority/2.3.inc"
    stage.settle();
    EXPECT_EQ(stage.copy(door).get<Door>().wear, 1);
}

TEST(Manual, RelevancyFollowsTheViewpoints) {
    ft::Game game = game_with_body();
    game.component<Pack>("Pack");
    game.actor<Body>("Hero");
#include "relevancy/1.inc"
    Stage stage(game);
    const ft::Player player = stage.player;
    const ft::Actor crate = stage.world.spawn("Crate");
    const ft::Actor teammate = stage.world.spawn("Hero");
    const ft::Actor hero = stage.control("Hero", Body{.position = {150.5, 0, 0}});
    const glm::dvec3 facing{1, 0, 0};
    const ft::Server& server = stage.server;
    const std::string why = printed_by([&] {
#include "inspecting/3.inc"
    });
    EXPECT_EQ(why, "lacks it: it is 150.5 away, and relevant within 150\n");
#include "relevancy/2.1.inc"
    stage.settle();
    EXPECT_TRUE(stage.copy(crate));
#include "relevancy/2.2.inc"
    hero.edit<Body>().position.x = 500;
    stage.bed.run(3s);
    EXPECT_FALSE(stage.copy(crate));
}

}  // namespace
}  // namespace manual
