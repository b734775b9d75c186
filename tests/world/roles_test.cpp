#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Flight {
    float x = 0;
    float speed = 0;
};
struct Age {
    int ticks = 0;  // Not described, so each machine counts its own.
};
struct Fuse {
    int burnt = 0;
    int colour = 0;
};

void fly(Actor actor, Step& /*step*/) {
    ++actor.edit<Age>().ticks;
    actor.edit<Flight>().x += actor.get<Flight>().speed;
}

Game described() {
    Game game({.name = "roles", .tick_rate = 20});
    game.component<Flight>("Flight").field("x", &Flight::x).field("speed", &Flight::speed);
    game.component<Age>("Age");
    game.component<Fuse>("Fuse")
        .field("burnt", &Fuse::burnt, when::initial)
        .field("colour", &Fuse::colour);
    noted(game.actor<Flight, Age>("Pickup", {.remote_role = Role::dumb_proxy}))
        .on_tick(fly, {.simulated = true});
    noted(game.actor<Flight, Age>("Crate")).on_tick(fly);
    noted(game.actor<Flight, Age>("Tracer", {.lifespan = 3s, .send_once = true})).on_tick(fly);
    noted(game.actor<Flight>("Glow", {.sub_object = true}));
    noted(game.actor<Flight>("Flash", {.send_once = true, .sub_object = true}));
    game.actor<Fuse>("Rocket").on_tick([](Actor rocket, Step&) { ++rocket.edit<Fuse>().burnt; },
                                       {.simulated = true});
    return game;
}

class Roles : public testing::Test {
protected:
    /// How often `on_tick` runs on the client's copy in 20 ticks.
    int ticks_of(Actor actor, const Client& client) {
        const Actor copy = copy_of(actor, client);
        const int before = copy.get<Age>().ticks;
        bed.run(1s);
        return copy.get<Age>().ticks - before;
    }

    TestBed bed{described(), {.link = {.latency = 30ms}}};
    Client& owner = bed.join();
    Client& other = bed.join();
    Journal journal{other.world()};
};

TEST_F(Roles, AnActorGoesFromEveryRemoteRoleToEveryOther) {
    using enum Role;
    const Actor pickup = bed.world().spawn("Pickup");
    pickup.set_owner(bed.player(owner));
    const auto become = [&](Role role) {
        SCOPED_TRACE(static_cast<int>(role));
        pickup.set_remote_role(role);
        bed.run(1s);
        EXPECT_EQ(pickup.role(), authority);
        EXPECT_EQ(pickup.remote_role(), role);
        EXPECT_EQ(copy_of(pickup, owner).role(), role);
        EXPECT_EQ(copy_of(pickup, other).role(), std::min(role, simulated_proxy));
        EXPECT_EQ(copy_of(pickup, owner).remote_role(), role == none ? none : authority);
        EXPECT_EQ(complaint(bed.converged()), "");
    };
    for (const Role from : {none, dumb_proxy, simulated_proxy, autonomous_proxy}) {
        for (const Role to : {none, dumb_proxy, simulated_proxy, autonomous_proxy}) {
            become(from);
            become(to);
        }
    }
    pickup.set_remote_role(authority);
    EXPECT_EQ(problems(bed), Lines{"class Pickup: a remote role cannot be authority; tear the "
                                   "actor off instead"});
}

TEST_F(Roles, APickupIsDumbOnTheGroundAndSimulatedWhenThrown) {
    const Actor pickup = bed.world().spawn("Pickup");
    bed.run(1s);
    EXPECT_EQ(ticks_of(pickup, other), 0);

    pickup.set_remote_role(Role::simulated_proxy);
    pickup.edit<Flight>().speed = 1;
    bed.run(1s);
    bed.link(other).set_faults({}, {.loss = 1});
    bed.run(150ms);
    const float before = copy_of(pickup, other).get<Flight>().x;
    bed.run(200ms);
    EXPECT_EQ(copy_of(pickup, other).get<Flight>().x, before + 4) << "it carries on by itself";

    bed.link(other).set_faults({}, {});
    pickup.set_remote_role(Role::dumb_proxy);
    pickup.edit<Flight>().speed = 0;
    bed.run(2s);
    EXPECT_EQ(ticks_of(pickup, other), 0);
    EXPECT_EQ(copy_of(pickup, other).get<Flight>().x, pickup.get<Flight>().x);
    EXPECT_EQ(journal.take(), Lines{"Pickup begins"});
}

// The update that stops it says nothing of x, which has not changed on the server.
TEST_F(Roles, ACopyThatHasSimulatedTooFarIsPutRightByTheNextUpdate) {
    const Actor pickup = bed.world().spawn("Pickup", Flight{.speed = 1});
    pickup.set_remote_role(Role::simulated_proxy);
    bed.run(1s);
    pickup.edit<Flight>().speed = 0;
    bed.run(1s);
    EXPECT_EQ(complaint(bed.converged()), "");
    pickup.edit<Flight>().speed = 1;
    pickup.set_ticking(false);
    bed.run(1s);
    pickup.set_ticking(true);
    bed.run_ticks(1);
    pickup.set_remote_role(Role::dumb_proxy);
    pickup.set_ticking(false);
    bed.run(1s);
    EXPECT_EQ(complaint(bed.converged()), "");
}

TEST_F(Roles, AnUpdateLeavesAloneWhatWasSentOnlyAtFirstAndIsSimulatedSince) {
    const Actor rocket = bed.world().spawn("Rocket");
    bed.run(1s);
    const int before = copy_of(rocket, other).get<Fuse>().burnt;
    rocket.edit<Fuse>().colour = 1;
    bed.run(1s);
    EXPECT_EQ(copy_of(rocket, other).get<Fuse>().colour, 1);
    EXPECT_EQ(copy_of(rocket, other).get<Fuse>().burnt, before + 20);
}

TEST_F(Roles, ASimulatedProxyRunsOnlyWhatIsMarkedSimulated) {
    const Actor marked = bed.world().spawn("Pickup");
    const Actor unmarked = bed.world().spawn("Crate");
    marked.set_remote_role(Role::simulated_proxy);
    bed.player(owner).control(unmarked);
    bed.run(5s);
    EXPECT_EQ(ticks_of(marked, other), 20);
    EXPECT_EQ(ticks_of(unmarked, other), 0);
    EXPECT_EQ(ticks_of(unmarked, owner), 20);
    marked.set_ticking(false);
    bed.run(1s);
    EXPECT_EQ(ticks_of(marked, other), 0);
}

TEST_F(Roles, AProxyHasNoSayOverItsPlaceInTheWorld) {
    const Actor crate = bed.world().spawn("Crate");
    bed.player(owner).control(crate);
    bed.run(1s);
    for (const Client* client : {&owner, &other}) {
        const Actor copy = copy_of(crate, *client);
        copy.set_lifespan(1ms);
        copy.set_owner(Player{});
        copy.tear_off();
        copy.destroy();
    }
    bed.run(1s);
    EXPECT_EQ(complaint(bed.converged()), "");
    EXPECT_EQ(problems(bed), Lines{});
}

TEST_F(Roles, AClientsOwnEffectTicksAndEndsThereAndNeverLeaves) {
    const Actor effect = other.world().spawn("Crate", Flight{.speed = 1});
    const Actor real = bed.world().spawn("Pickup");
    effect.set_lifespan(2s);
    EXPECT_EQ(effect.role(), Role::authority);
    EXPECT_EQ(effect.remote_role(), Role::none);
    const Tick born = other.world().tick();
    bed.run(1s);
    EXPECT_EQ(effect.get<Age>().ticks, other.world().tick() - born);
    EXPECT_EQ(copy_of(real, other).class_name(), "Pickup");
    EXPECT_FALSE(bed.world().find(effect.id()));
    EXPECT_EQ(owner.world().actors<Flight>().count(), 1U);
    bed.run(2s);
    EXPECT_EQ(journal.take(), (Lines{"Crate begins", "Pickup begins", "Crate ends: destroyed"}));
}

TEST_F(Roles, AClientsOwnSubObjectsEndWithTheProxyThatTheyAreAttachedTo) {
    const Actor crate = bed.world().spawn("Crate");
    bed.world().spawn("Flash").attach_to(crate);
    bed.run(1s);
    const Actor dust = other.world().spawn("Pickup");
    dust.attach_to(copy_of(crate, other));
    other.world().spawn("Glow").attach_to(copy_of(crate, other));
    journal.take();
    crate.destroy();
    bed.run(1s);
    EXPECT_EQ(journal.take(),
              (Lines{"Crate ends: destroyed", "Flash ends: destroyed", "Glow ends: destroyed"}));
    EXPECT_TRUE(dust);
    EXPECT_FALSE(dust.parent());
}

TEST_F(Roles, ATornOffActorGetsItsLastStateAndThenEachCopyIsItsOwn) {
    const Actor crate = bed.world().spawn("Crate");
    bed.player(owner).control(crate);
    bed.run(1s);
    const std::array copies{copy_of(crate, owner), copy_of(crate, other)};
    crate.edit<Flight>().x = 7;
    crate.tear_off();
    bed.run_ticks(1);
    crate.edit<Flight>().x = 8;
    bed.run(1s);
    EXPECT_EQ(crate.remote_role(), Role::none);
    EXPECT_EQ(ticks_of(crate, other), 20);
    EXPECT_FALSE(copy_of(crate, bed.join()));
    crate.destroy();
    bed.run(1s);
    for (const Actor copy : copies) {
        ASSERT_TRUE(copy);
        EXPECT_EQ(copy.role(), Role::authority);
        EXPECT_EQ(copy.get<Flight>().x, 7);
        copy.destroy();
    }
    EXPECT_FALSE(owner.pawn());
    EXPECT_EQ(journal.take(), (Lines{"Crate begins", "Crate ends: destroyed"}));
}

TEST_F(Roles, ASendOnceActorReachesEachViewerOnceAndLivesOutItsLifespanThere) {
    const Actor tracer = bed.world().spawn("Tracer", Flight{.x = 5});
    bed.run(500ms);
    tracer.edit<Flight>().x = 100;
    Client& late = bed.join();
    bed.run(500ms);
    EXPECT_EQ(copy_of(tracer, other).role(), Role::authority);
    EXPECT_EQ(copy_of(tracer, other).get<Flight>().x, 5);
    EXPECT_EQ(copy_of(tracer, late).get<Flight>().x, 100);
    tracer.destroy();
    bed.run(300ms);
    EXPECT_EQ(journal.take(), Lines{"Tracer begins"});
    bed.run(3s);
    EXPECT_EQ(journal.take(), Lines{"Tracer ends: destroyed"});
}

TEST(RolesUnderLoss, WhatIsTornOffOrSentOnceArrivesExactlyOnce) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        TestBed bed(described(), {.seed = seed, .link = rough_link, .encrypted = false});
        Client& client = bed.join();
        Journal journal(client.world());
        for (int wait = 0; wait < 6; ++wait) {
            bed.world().spawn("Flash", Flight{.x = 2});
            const Actor crate = bed.world().spawn("Crate", Flight{.x = 1});
            if (seed % 2 == 0) bed.player(client).control(crate);
            bed.run_ticks(wait);
            crate.edit<Flight>().x = 2;
            crate.tear_off();
            crate.destroy();
        }
        bed.run(5s);
        const Lines lines = journal.take();
        EXPECT_EQ(std::ranges::count(lines, "Flash begins"), 6);
        EXPECT_EQ(std::ranges::count(lines, "Crate begins"), 6);
        EXPECT_EQ(lines.size(), 12U);
        for (const Actor actor : client.world().actors<Flight>()) {
            EXPECT_EQ(actor.role(), Role::authority);
            EXPECT_EQ(actor.get<Flight>().x, 2);
        }
    }
}

}  // namespace
}  // namespace ft::journal
