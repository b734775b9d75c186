#include <deque>

#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Label {
    std::string text;
    int price = 0;
};

ft::Game door_game() {
    ft::Game game = make_game();
    game.component<Label>("Label")
        .field("text", &Label::text, ft::MaxBytes{3000})
        .field("price", &Label::price, ft::when::in_group);
    add_class<Label>(game, "Door");
    add_class<Label>(game, "Slow", {.update_rate = 4});
    add_class<Label>(game, "Near", {.relevant_within = 50, .grace = 0s});
    churn(add_class(game, "Noise"));
    game.level("Hall").place("gate", "Door", ft::Placement::no_delete);
    return game;
}

class Dormancy : public testing::Test {
protected:
    Dormancy() {
        door.set_dormant(true);
        bed.run(moment);
    }

    int shown_after_writing(int value) {
        door.edit<Body>().value = value;
        bed.run(moment);
        return guest.value(door);
    }

    ft::TestBed bed{door_game()};
    Guest guest{bed};
    ft::Actor door = bed.world().spawn("Door");
};

TEST_F(Dormancy, AFlushSendsWhatWasKeptBackAndTheActorSleepsOn) {
    EXPECT_EQ(shown_after_writing(1), 0);
    door.flush_dormancy();
    bed.run(moment);
    EXPECT_EQ(guest.value(door), 1);
    EXPECT_EQ(shown_after_writing(2), 1);
    door.flush_dormancy();
    EXPECT_EQ(shown_after_writing(3), 3) << "a flush covers the whole of its tick";
}

TEST_F(Dormancy, WakingSendsWhatWasKeptBackAndAllThatFollows) {
    EXPECT_EQ(shown_after_writing(1), 0);
    door.set_dormant(false);
    bed.run(moment);
    EXPECT_EQ(guest.value(door), 1);
    EXPECT_EQ(shown_after_writing(2), 2);
    door.set_dormant(true);
    EXPECT_EQ(shown_after_writing(3), 3) << "the tick of falling asleep is sent";
    EXPECT_EQ(shown_after_writing(4), 3);
}

TEST_F(Dormancy, ALateJoinerGetsTheCurrentState) {
    EXPECT_EQ(shown_after_writing(1), 0);
    EXPECT_EQ(Guest(bed).value(door), 1);
}

TEST_F(Dormancy, ACallRunsAfterTheKeptWrites) {
    EXPECT_EQ(shown_after_writing(1), 0);
    ASSERT_TRUE(door.call(Shout{}));
    bed.run(moment);
    EXPECT_THAT(guest.log.values_at_shouts, ElementsAre(1));
    EXPECT_EQ(shown_after_writing(2), 1);
}

TEST_F(Dormancy, ATearOffCarriesTheKeptWrites) {
    EXPECT_EQ(shown_after_writing(1), 0);
    door.tear_off();
    bed.run(moment);
    EXPECT_EQ(guest.copy(door).role(), ft::Role::authority);
    EXPECT_EQ(guest.value(door), 1);
}

TEST_F(Dormancy, ADestructionArrives) {
    door.destroy();
    bed.run(moment);
    EXPECT_THAT(guest.log.ended, ElementsAre(ft::EndReason::destroyed));
}

TEST_F(Dormancy, AConditionThatTurnsTrueSendsTheCurrentValue) {
    door.set_group(ft::Group{1});
    bed.run(moment);
    door.edit<Label>().price = 5;
    bed.run(moment);
    guest.player.join(ft::Group{1});
    bed.run(moment);
    EXPECT_EQ(guest.copy(door).get<Label>().price, 5);
}

TEST_F(Dormancy, RelevancyGoesOnByTheTrueLocation) {
    guest.look_from(0);
    const ft::Actor near = bed.world().spawn("Near");
    near.set_dormant(true);
    for (const int x : {0, 100, 20}) {
        near.edit<Body>() = {{x, 0, 0}, x};
        bed.run(moment);
        EXPECT_EQ(guest.has(near), x < 50);
    }
    EXPECT_EQ(guest.value(near), 20);
}

TEST_F(Dormancy, ALevelsActorKeepsItsWritesToo) {
    ASSERT_TRUE(bed.world().change_level("Hall"));
    door = bed.world().placed("gate");
    door.set_dormant(true);
    bed.run(moment);
    EXPECT_EQ(shown_after_writing(1), 0);
    const Guest late(bed);
    door.flush_dormancy();
    bed.run(moment);
    EXPECT_EQ(guest.value(door), 1);
    EXPECT_EQ(late.value(door), 1);
}

void meddle(ft::Actor actor, ft::Random& random) {
    const int number = static_cast<int>(random.below(1000));
    switch (random.below(8)) {
        case 0: actor.set_dormant(random.chance(0.7)); break;
        case 1: actor.flush_dormancy(); break;
        case 2:
            actor.edit<Label>().text.assign(random.below(random.chance(0.1) ? 3000 : 20), 'x');
            break;
        case 3: actor.edit<Body>().position.x = random.between(0, 70); break;
        case 4:
            actor.edit<Body>().value += number;
            (void)actor.call(Shout{actor.get<Body>().value});
            break;
        default: actor.edit<Body>().value += number;
    }
}

TEST(DormantWorld, LosesNoWriteUnderLossCallsAndLateJoins) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        const ft::Faults link{.latency = 50ms, .jitter = 20ms, .loss = 0.15, .reordering = 0.05};
        ft::TestBed bed(door_game(), {.seed = seed, .link = link});
        bed.server().on_join([](ft::Player player) { player.view_from({ft::Viewpoint{}}); });
        ASSERT_TRUE(bed.world().change_level("Hall"));
        std::vector<ft::Actor> actors{bed.world().placed("gate")};
        for (const char* name : {"Door", "Slow", "Near"}) actors.push_back(bed.world().spawn(name));
        std::deque<Guest> guests;
        ft::Random random(seed);
        for (int tick = 0; tick < 450; ++tick) {
            if (tick % 150 == 0) guests.emplace_back(bed);
            for (int i = 0; i < 3; ++i) meddle(actors[random.below(4)], random);
            bed.run_ticks(1);
        }
        for (const ft::Actor actor : actors)
            random.chance(0.5) ? actor.flush_dormancy() : actor.set_dormant(false);
        bed.run(3s);
        EXPECT_TRUE(converged(bed));
        for (const Guest& guest : guests) {
            EXPECT_THAT(guest.log.values_at_shouts,
                        testing::Pointwise(testing::Ge(), guest.log.shouts));
            EXPECT_GT(guest.log.shouts.size(), 10U);
        }
    }
}

/// The plaintext bytes that the server sends in two seconds, once it has had time to settle.
std::uint64_t settled_bytes(int actors, const std::function<void(ft::Actor)>& put_to_rest) {
    ft::TestBed bed(door_game());
    Guest guest(bed);
    const std::vector<ft::Actor> noise = spawn_many(bed, "Noise", actors);
    bed.run(1s);
    for (const ft::Actor actor : noise) put_to_rest(actor);
    bed.run(3s);
    guest.log = {};
    const std::uint64_t before = bed.server().stats(guest.player).connection.bytes_sent;
    bed.run_ticks(120);
    EXPECT_THAT(guest.log.changed, IsEmpty());
    return bed.server().stats(guest.player).connection.bytes_sent - before;
}

TEST(DormantWorld, SendsOnlyHeadersAsDoesASettledOne) {
    const auto stop = [](ft::Actor actor) { actor.set_ticking(false); };
    const std::uint64_t empty_world = settled_bytes(0, stop);
    EXPECT_LE(empty_world, 120U * 5);
    EXPECT_EQ(settled_bytes(200, stop), empty_world);
    EXPECT_EQ(settled_bytes(200, [](ft::Actor actor) { actor.set_dormant(true); }), empty_world);
}

TEST(PlacedActor, SendsAFirstEditThatHadToWaitForItsUpdateRate) {
    // Of two ticks in a row, at most one is the actor's turn.
    for (const int ticks : {10, 11}) {
        ft::Game game = make_game();
        add_class(game, "Gate", {.update_rate = 2});
        game.level("keep").place("gate", "Gate", ft::Placement::no_delete);
        ft::TestBed bed(game);
        ASSERT_TRUE(bed.world().change_level("keep"));
        const Guest guest(bed);
        bed.run_ticks(ticks);
        const ft::Actor gate = bed.world().placed("gate");
        gate.edit<Body>().value = 7;
        bed.run(1s);
        EXPECT_EQ(guest.value(gate), 7);
    }
}

}  // namespace
}  // namespace stage
