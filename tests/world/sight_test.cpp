#include <gtest/gtest.h>

#include <glm/vec2.hpp>

#include "foretick/session/test_bed.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

struct Body {
    glm::vec2 position{0};
    bool cloaked = false;
    int code = 0;
};

struct Beep {};

Game spies(int& beeps) {
    Game game({.name = "spies"});
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-500, 500, 0.01})
        .field("cloaked", &Body::cloaked)
        .field("code", &Body::code, when::owner);
    game.rpc<Beep>("Beep", {.to = To::all});
    game.actor<Body>("Spy", {.visible = when::is(&Body::cloaked, false)});
    game.actor<Body>("Radio").on_call([&beeps](Actor /*radio*/, const Beep& /*beep*/) { ++beeps; });
    game.actor<Body>("Director", {.server_only = true});
    game.actor<Body>("Safe", {.relevant_within = 10, .grace = {}});
    game.level("Bank").place("safe", "Safe", Placement::no_delete, Body{.position = {100, 0}});
    return game;
}

TEST(Sight, AHostNeitherDrawsNorHearsWhatIsConcealedFromIt) {
    int beeps = 0;
    TestBed bed(spies(beeps), {.server = {.host = true}});
    const Actor spy = bed.world().spawn("Spy");
    const Actor radio = bed.world().spawn("Radio");
    radio.attach_to(spy);
    bed.world().spawn("Director");
    EXPECT_EQ(bed.server().view().actors<Body>().count(), 2U);
    EXPECT_TRUE(radio.call(Beep{}));
    EXPECT_EQ(beeps, 1);

    spy.edit<Body>().cloaked = true;
    EXPECT_EQ(bed.server().view().actors<Body>().count(), 0U);
    EXPECT_FALSE(bed.server().view().find(radio.id()));
    EXPECT_TRUE(radio.call(Beep{}));
    EXPECT_EQ(beeps, 1);

    bed.world().find(bed.world().local_player()).control(spy);
    EXPECT_EQ(bed.server().view().actors<Body>().count(), 2U);
}

TEST(Sight, APlacedActorThatIsLostWithItsOwnershipForgetsItsSecrets) {
    int beeps = 0;
    TestBed bed(spies(beeps));
    ASSERT_TRUE(bed.world().change_level("Bank"));
    const Client& client = bed.join();
    const Actor safe = bed.world().placed("safe");
    safe.set_owner(bed.player(client));
    safe.edit<Body>().code = 1234;
    bed.run(1s);
    EXPECT_EQ(client.world().placed("safe").get<Body>().code, 1234);

    safe.set_owner(Player{});
    bed.run(1s);
    EXPECT_EQ(client.world().placed("safe").get<Body>().code, 0);
}

TEST(Sight, ComparingCoversPlacedActorsThatWereNeverSent) {
    int beeps = 0;
    TestBed bed(spies(beeps));
    ASSERT_TRUE(bed.world().change_level("Bank"));
    const Client& client = bed.join();
    EXPECT_TRUE(bed.converged());
    client.world().placed("safe").edit<Body>().cloaked = true;
    EXPECT_FALSE(bed.converged());
}

}  // namespace
}  // namespace ft
