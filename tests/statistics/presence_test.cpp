#include "replication/stage.hpp"

namespace stage {
namespace {

using Cause = ft::Presence::Cause;

ft::Game described() {
    ft::Game game = make_game();
    add_class(game, "Crate");
    add_class(game, "Near", {.relevant_within = 100});
    add_class(game, "Shy", {.relevant = ft::when::switched("bold")});
    add_class(game, "Diary", {.visible = ft::when::owner});
    add_class(game, "Spy", {.visible = !ft::when::switched("cloak"), .relevant_within = 100});
    add_class(game, "Gun", {.relevant_with_owner = true});
    add_class(game, "Ghost", {.remote_role = ft::Role::none});
    add_class(game, "Brain", {.server_only = true});
    add_class(game, "Flash", {.send_once = true});
    add_class(game, "Spark", {.optional = true});
    churn(add_class(game, "Noise"));
    game.level("Yard")
        .place("wall", "Crate", ft::Placement::fixed)
        .place("door", "Near", ft::Placement::no_delete, at(500));
    return game;
}

class Presence : public testing::Test {
protected:
    ft::Actor spawn(std::string_view name, double x = 0) { return bed.world().spawn(name, at(x)); }
    ft::Presence ask(ft::Actor actor) { return bed.server().presence(guest.player, actor); }

    /// Once things have settled, the answer must also be what the client shows.
    void expect(ft::Actor actor, Cause cause, std::string_view message) {
        bed.run(300ms);
        EXPECT_EQ(ask(actor).cause, cause);
        EXPECT_EQ(ask(actor).message(), message);
        EXPECT_EQ(ask(actor).present, guest.has(actor));
    }

    ft::TestBed bed{described(), {.link = {.latency = 25ms}, .server = {.host = true}}};
    Guest guest{bed};
};

TEST_F(Presence, FollowsAnActorOnItsWay) {
    const ft::Actor crate = spawn("Crate");
    EXPECT_EQ(ask(crate).cause, Cause::next_send);
    bed.run_ticks(1);
    EXPECT_EQ(ask(crate).message(), "lacks it: it has been sent, but not acknowledged");
    expect(crate, Cause::arrived, "has it: it is relevant");
    EXPECT_EQ(ask(guest.copy(crate)).cause, Cause::arrived);
    crate.destroy();
    expect(crate, Cause::no_actor, "lacks it: the server has no such actor");
    EXPECT_EQ(ask({}).cause, Cause::no_actor);
}

TEST_F(Presence, GivesTheDistanceFromTheNearestViewpoint) {
    const ft::Actor near = spawn("Near", 250);
    expect(near, Cause::no_viewpoint,
           "lacks it: the player has no viewpoint, so nothing is in range");
    guest.player.view_from({{.position = {0, 0, 0}}, {.position = {400.5, 0, 0}}, {}});
    expect(near, Cause::out_of_range, "lacks it: it is 150.5 away, and relevant within 100");
    EXPECT_EQ(ask(near).distance, 150.5);
    EXPECT_EQ(ask(near).range, 100);
    guest.look_from(150);
    expect(near, Cause::arrived, "has it: it is relevant");
    guest.look_from(149);
    expect(near, Cause::out_of_range, "still has it, but it is 101 away, and relevant within 100");
    bed.run(1s);
    expect(near, Cause::out_of_range, "lacks it: it is 101 away, and relevant within 100");
}

TEST_F(Presence, NamesTheConditionThatFails) {
    guest.look_from(0);
    const ft::Actor shy = spawn("Shy");
    const ft::Actor diary = spawn("Diary");
    const ft::Actor spy = spawn("Spy", 500);
    spy.set_switch("cloak", true);
    expect(shy, Cause::not_relevant, "lacks it: its class's `relevant` condition is false");
    expect(diary, Cause::owner_only, "lacks it: it is only for its owner");
    expect(spy, Cause::concealed, "lacks it: its class's `visible` condition is false");
    shy.set_switch("bold", true);
    diary.set_owner(guest.player);
    guest.player.control(spy);
    for (const ft::Actor actor : {shy, diary, spy})
        expect(actor, Cause::arrived, "has it: it is relevant");
}

TEST_F(Presence, NamesTheLeader) {
    guest.look_from(0);
    const ft::Actor spy = spawn("Spy", 500);
    const ft::Actor hat = spawn("Crate");
    const ft::Actor gun = spawn("Gun");
    hat.attach_to(spy);
    gun.set_owning_actor(spy);
    const std::string leader = "lacks it: its parent or owner, actor " +
                               std::to_string(spy.id().index) + "." +
                               std::to_string(spy.id().generation) + ", is ";
    expect(hat, Cause::leader_not_relevant, leader + "not relevant");
    expect(gun, Cause::leader_not_relevant, leader + "not relevant");
    spy.set_switch("cloak", true);
    expect(hat, Cause::leader_concealed, leader + "concealed");
    EXPECT_EQ(ask(gun).leader, spy.id());
}

TEST_F(Presence, KnowsWhatIsNeverOrNoLongerSent) {
    expect(spawn("Ghost"), Cause::not_replicated, "lacks it: it is not replicated");
    expect(spawn("Brain"), Cause::not_replicated, "lacks it: it is not replicated");
    const ft::Actor flash = spawn("Flash");
    const ft::Actor corpse = spawn("Crate");
    bed.run(moment);
    corpse.tear_off();
    bed.run(moment);
    EXPECT_EQ(ask(flash).cause, Cause::sent_once);
    EXPECT_EQ(ask(corpse).message(), "is not sent it: it has been torn off");
}

TEST_F(Presence, KnowsAFullLink) {
    bed.link(guest.client).set_faults(narrow_link, narrow_link);
    spawn_many(bed, "Noise", 300);
    bed.run(3s);
    const std::vector<ft::Actor> crates = spawn_many(bed, "Crate", 100);
    const ft::Actor spark = spawn("Spark");
    bed.run_ticks(1);
    EXPECT_EQ(ask(crates.back()).cause, Cause::waiting_for_room);
    expect(spark, Cause::skipped, "lacks it: it is optional, and the link was full");
    bed.run(1s);
    expect(crates.back(), Cause::arrived, "has it: it is relevant");
}

TEST_F(Presence, KnowsALevelsActors) {
    guest.look_from(0);
    ASSERT_TRUE(bed.world().change_level("Yard"));
    const ft::Actor door = bed.world().placed("door");
    EXPECT_EQ(ask(door).cause, Cause::other_level);
    bed.run_ticks(1);
    EXPECT_EQ(ask(door).cause, Cause::other_level);
    expect(door, Cause::in_level, "has it: it comes with the level");
    expect(bed.world().placed("wall"), Cause::in_level, "has it: it comes with the level");
    door.edit<Body>().value = 1;
    expect(door, Cause::out_of_range, "still has it, but it is 500 away, and relevant within 100");
}

TEST_F(Presence, KnowsPlayersWithoutAConnection) {
    const ft::Actor crate = spawn("Crate");
    const ft::Player host = bed.world().find(bed.world().local_player());
    EXPECT_EQ(bed.server().presence(host, crate).message(),
              "has it: the host shares the server's world");
    guest.client.disconnect();
    bed.run(moment);
    EXPECT_EQ(ask(crate).message(), "lacks it: the player is not connected");
    EXPECT_EQ(bed.server().presence({}, crate).cause, Cause::not_connected);
}

TEST_F(Presence, AgreesWithTheClientInAnyWorld) {
    constexpr std::array names{"Crate", "Near", "Shy", "Diary", "Spy", "Gun", "Ghost"};
    ft::Random random(1);
    std::vector<ft::Actor> actors(60);
    for (ft::Actor& actor : actors) actor = spawn(names[random.below(names.size())]);
    for (int round = 0; round < 10; ++round) {
        guest.look_from(random.between(-100, 100));
        for (std::uint32_t i = 1; i < actors.size(); ++i) {
            actors[i].edit<Body>() = at(random.between(-300, 300));
            actors[i].set_switch(random.chance(0.5) ? "cloak" : "bold", random.chance(0.5));
            actors[i].attach_to(random.chance(0.3) ? actors[random.below(i)] : ft::Actor{});
            actors[i].set_owner(random.chance(0.2) ? guest.player : ft::Player{});
        }
        bed.run(1500ms);
        for (const ft::Actor actor : actors) {
            EXPECT_EQ(ask(actor).present, guest.has(actor)) << ask(actor).message();
            EXPECT_EQ(ask(actor).cause == Cause::arrived, guest.has(actor)) << ask(actor).message();
        }
    }
}

}  // namespace
}  // namespace stage
