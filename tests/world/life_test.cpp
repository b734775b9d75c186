#include <glm/vec2.hpp>

#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Body {
    glm::dvec2 position{0};
};
struct Count {
    int value = 0;
};
struct Input {
    int push = 0;
};
struct Fire {};

void count_up(Actor actor, Step& /*step*/) { ++actor.edit<Count>().value; }

Game described() {
    Game game({.name = "life", .tick_rate = 20});
    game.input<Input>().field("push", &Input::push, Range{0, 9});
    game.command<Fire>("Fire");
    game.component<Body>("Body").location("position", &Body::position,
                                          Fixed{.min = -1e6, .max = 1e6, .step = 0.25});
    game.component<Count>("Count").field("value", &Count::value);
    noted(game.actor<Body, Count>("Coin", {.relevant_within = 10, .grace = 0s}));
    noted(game.actor<Count>("Spark", {.lifespan = 250ms}));
    game.actor<Count>("Clock").on_tick(count_up);
    game.level("Cave");
    return game;
}

Game with_every_phase() {
    Game game = described();
    game.rpc<Count>("Ping");
    game.actor<>("Hero")
        .on_tick([](Actor, Step& step) { note(step.world(), "on_tick"); })
        .on_call([](Actor hero, const Count&) { note(hero.world(), "on_call"); })
        .on_input([](Actor, const Input&, Step& step) { note(step.world(), "on_input"); })
        .on_command([](Actor, const Fire&, Step& step) {
            note(step.world(), "on_command");
            return Verdict::accepted;
        });
    const auto add_system = [&](Phase phase, const char* name) {
        game.system(phase, [name](Step& step) { note(step.world(), name); });
    };
    add_system(Phase::movement, "movement");
    add_system(Phase::abilities, "abilities 1");
    add_system(Phase::commands, "commands");
    add_system(Phase::server, "server");
    add_system(Phase::timers, "timers");
    add_system(Phase::abilities, "abilities 2");
    return game;
}

TEST(Ticks, PhasesRunInOrderWithTheLibrarysWorkBeforeTheSystems) {
    TestBed bed(with_every_phase());
    Client& client = bed.join();
    const Actor hero = bed.world().spawn("Hero");
    bed.player(client).control(hero);
    bed.world().spawn("Spark").set_lifespan(1050ms);
    bed.world().after(1050ms, [](Step& step) { note(step.world(), "after"); });
    bed.run_ticks(20);

    Journal server(bed.world());
    ASSERT_TRUE(client.pawn().call(Count{}));
    hero.command(Fire{});
    bed.run_ticks(1);
    EXPECT_EQ(server.take(), (Lines{"Spark ends: destroyed", "after", "on_tick", "timers",
                                    "on_call", "server", "on_command", "commands", "abilities 1",
                                    "abilities 2", "on_input", "movement"}));
    bed.run(1s);
    Journal owner(client.world());
    const Tick predicted = client.world().tick();
    ASSERT_TRUE(bed.run_until([&] { return client.world().tick() > predicted; }));
    EXPECT_EQ(owner.take(), (Lines{"on_tick", "timers", "commands", "abilities 1", "abilities 2",
                                   "on_input", "movement"}));
}

TEST(Ticks, ActorsTickInTheOrderOfTheirIdsOnBothSides) {
    Game game = described();
    game.actor<Count>("Voice").on_tick(
        [](Actor actor, Step& step) {
            note(step.world(), std::to_string(actor.get<Count>().value));
        },
        {.simulated = true});
    TestBed bed(game);
    Client& client = bed.join();
    const Actor first = bed.world().spawn("Voice", Count{1});
    for (const int value : {2, 3}) bed.world().spawn("Voice", Count{value});
    bed.run(1s);
    first.destroy();
    bed.run_ticks(1);
    bed.world().spawn("Voice", Count{4});
    bed.run(1s);

    Journal server(bed.world());
    Journal copy(client.world());
    bed.run(100ms);
    EXPECT_EQ(server.take(), (Lines{"4", "2", "3", "4", "2", "3"}));
    EXPECT_EQ(copy.take(), (Lines{"4", "2", "3", "4", "2", "3"}));
}

TEST(Ticks, AnIntervalSpreadsAClassOverItsTicksAndTheSwitchStopsIt) {
    Game game = described();
    game.actor<Count>("Slow").on_tick(count_up, {.interval = 200ms, .enabled = false});
    TestBed bed(game);
    for (int i = 0; i < 8; ++i) bed.world().spawn("Slow");
    const auto total = [&] {
        int sum = 0;
        for (const Actor actor : bed.world().actors<Count>()) sum += actor.get<Count>().value;
        return sum;
    };
    bed.run_ticks(8);
    EXPECT_EQ(total(), 0);

    for (const Actor actor : bed.world().actors<Count>()) actor.set_ticking(true);
    for (int tick = 1; tick <= 12; ++tick) {
        bed.run_ticks(1);
        EXPECT_EQ(total(), 2 * tick);
    }
    for (const Actor actor : bed.world().actors<Count>()) {
        EXPECT_EQ(actor.get<Count>().value, 3);
        actor.set_ticking(false);
        EXPECT_FALSE(actor.ticking());
    }
    bed.run_ticks(8);
    EXPECT_EQ(total(), 24);
}

TEST(Ticks, WhatAnEarlierActorStopsDoesNotRunAndWhatItSpawnsWaitsATick) {
    Game game = described();
    Actor paused;
    Actor doomed;
    Actor spawned;
    game.actor<>("Boss").on_tick([&](Actor boss, Step& step) {
        paused.set_ticking(false);
        doomed.destroy();
        spawned = step.world().spawn("Clock");
        boss.set_ticking(false);
    });
    game.actor<>("Victim").on_tick([](Actor, Step& step) { note(step.world(), "ticked"); });
    TestBed bed(game);
    Journal journal(bed.world());
    bed.world().spawn("Boss");
    paused = bed.world().spawn("Victim");
    doomed = bed.world().spawn("Victim");
    bed.run_ticks(3);
    EXPECT_EQ(journal.take(), Lines{});
    EXPECT_EQ(spawned.get<Count>().value, 2);
}

TEST(Ticks, TimersRunOnceOnTheirTickInTheOrderThatTheyWereSet) {
    TestBed bed(described(), {.server = {.first_tick = {100}}});
    Journal journal(bed.world());
    const auto say = [](const std::string& word) {
        return
            [word](Step& step) { note(step.world(), word + std::to_string(step.tick().number)); };
    };
    bed.run_ticks(1);
    bed.world().after(150ms, say("a"));
    bed.world().after(150ms, say("b"));
    bed.world().after(-1s, say("c"));
    bed.world().after(0s, [&](Step& step) { step.world().after(0s, say("d")); });
    bed.run_ticks(10);
    EXPECT_EQ(journal.take(), (Lines{"c101", "d102", "a103", "b103"}));
}

TEST(Ticks, EachMachineHasItsOwnContexts) {
    TestBed bed(described());
    Client& client = bed.join();
    Count first;
    Count second;
    Body other;
    bed.world().set_context(first);
    bed.world().set_context(other);
    EXPECT_EQ(bed.world().context<Count>(), &first);
    bed.world().set_context(second);
    EXPECT_EQ(bed.world().context<Count>(), &second);
    EXPECT_EQ(bed.world().context<Body>(), &other);
    EXPECT_EQ(client.world().context<Count>(), nullptr);
}

TEST(Life, ALifespanEndsOnItsTickAndCanBeChangedOrLifted) {
    TestBed bed(described());
    const Actor plain = bed.world().spawn("Spark");
    const Actor longer = bed.world().spawn("Spark");
    const Actor lasting = bed.world().spawn("Spark");
    bed.run_ticks(4);
    longer.set_lifespan(100ms);
    lasting.set_lifespan(0s);
    EXPECT_TRUE(plain);
    bed.run_ticks(1);
    EXPECT_FALSE(plain);
    EXPECT_TRUE(longer);
    bed.run_ticks(1);
    EXPECT_FALSE(longer);
    bed.run(5s);
    EXPECT_TRUE(lasting);
}

TEST(Life, ReferencesAndHandlesHoldUntilTheTickEnds) {
    TestBed bed(described());
    const Actor coin = bed.world().spawn("Coin", Count{7});
    Lines seen;
    bed.world().after(0s, [&](Step& step) {
        const Count& count = coin.get<Count>();
        coin.destroy();
        for (int i = 0; i < 1000; ++i) step.world().spawn("Coin", Count{i});
        seen = {std::to_string(count.value), std::to_string(coin.get<Count>().value),
                coin || step.world().find(coin.id()) ? "alive" : "ended"};
    });
    bed.run_ticks(1);
    EXPECT_EQ(seen, (Lines{"7", "7", "ended"}));
    EXPECT_EQ(coin.id(), ActorId{});
    EXPECT_EQ(coin.role(), Role::none);
    EXPECT_FALSE(coin.has<Count>());
    EXPECT_EQ(bed.world().actors<Count>().count(), 1000U);
}

TEST(Life, AWrongSpawnIsReportedAndGivesAnEmptyHandle) {
    TestBed bed(described());
    EXPECT_FALSE(bed.world().spawn("Dragon"));
    EXPECT_FALSE(bed.world().spawn("Spark", Body{}));
    EXPECT_EQ(problems(bed), (Lines{"cannot spawn Dragon: there is no such class",
                                    "cannot spawn Spark: it was given a component that it lacks"}));
}

TEST(Life, EachMachineHearsOfABeginningAndOfAnEndWithItsReason) {
    TestBed bed(described());
    Client& client = bed.join();
    bed.player(client).view_from({Viewpoint{}});
    Journal server(bed.world());
    Journal copy(client.world());
    const auto expect = [&](const Lines& on_server, const Lines& on_client) {
        bed.run(1s);
        EXPECT_EQ(server.take(), on_server);
        EXPECT_EQ(copy.take(), on_client);
    };
    const Actor coin = bed.world().spawn("Coin");
    expect({"Coin begins"}, {"Coin begins"});
    coin.edit<Body>().position.x = 50;
    expect({}, {"Coin ends: out of relevancy"});
    coin.edit<Body>().position.x = 5;
    expect({}, {"Coin begins"});
    ASSERT_TRUE(bed.world().change_level("Cave"));
    expect({"Coin ends: level change"}, {"Coin ends: level change"});
    bed.world().spawn("Spark");
    const Lines short_life{"Spark begins", "Spark ends: destroyed"};
    expect(short_life, short_life);
}

TEST(Life, WhatARejectedCommandSpawnedEndsAsRejectedOnBothSides) {
    Game game = described();
    game.actor<>("Gun").on_command([](Actor gun, const Fire&, Step& step) {
        step.world().spawn("Coin");
        return gun.role() == Role::authority ? Verdict::rejected : Verdict::accepted;
    });
    TestBed bed(game, {.link = {.latency = 50ms}});
    Client& client = bed.join();
    bed.player(client).control(bed.world().spawn("Gun"));
    bed.run(1s);
    Journal server(bed.world());
    Journal copy(client.world());
    client.pawn().command(Fire{});
    bed.run(1s);
    EXPECT_EQ(server.take(), (Lines{"Coin begins", "Coin ends: rejected"}));
    EXPECT_EQ(copy.take(), (Lines{"Coin begins", "Coin ends: rejected"}));
}

TEST(Life, LatePacketsAndOldHandlesNeverTouchTheActorThatTakesASlot) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        TestBed bed(described(), {.seed = seed, .link = rough_link, .encrypted = false});
        Client& client = bed.join();
        const Actor old = bed.world().spawn("Clock");
        const ActorId old_id = old.id();
        bed.run(2s);
        const Actor old_copy = copy_of(old, client);
        ASSERT_TRUE(old_copy);
        const auto spawn_idle = [&] {
            const Actor idle = bed.world().spawn("Clock", Count{-1});
            idle.set_ticking(false);
            return idle;
        };
        const auto touched = [&](Actor actor) {
            const Actor copy = copy_of(actor, client);
            return !actor || (copy && copy.get<Count>().value != -1);
        };

        // A slot is free only after its tick, so the second of these gets it.
        old.destroy();
        const Actor beside = spawn_idle();
        bed.run_ticks(1);
        const Actor heir = spawn_idle();
        ASSERT_EQ(heir.id().index, old_id.index);
        old.set_ticking(true);
        old.destroy();

        EXPECT_FALSE(bed.run_until([&] { return touched(beside) || touched(heir); }, 3s));
        EXPECT_FALSE(old_copy || client.world().find(old_id) || bed.world().find(old_id));
        EXPECT_EQ(client.world().actors<Count>().count(), 2U);
    }
}

TEST(Life, AnActorFarFromTheOriginIsThereInItsFirstCallbackAndItsFirstFrame) {
    const glm::dvec2 away{900'000.25, -750'000.5};
    std::vector<glm::dvec2> seen;
    Game game = described();
    game.actor<Body>("Ship").on_begin(
        [&](Actor ship) { seen.push_back(ship.get<Body>().position); });
    TestBed bed(game, {.link = rough_link, .updates_per_tick = 5});
    const std::array clients{&bed.join(), &bed.join()};
    const Actor ship = bed.world().spawn("Ship", Body{away});
    bed.player(*clients[0]).control(ship);
    std::vector<glm::dvec2> drawn;
    const auto draw = [&] {
        for (const Client* client : clients) {
            if (const Actor copy = client->view().find(ship.id()))
                drawn.push_back(copy.get<Body>().position);
        }
        return drawn.size() > 200;
    };
    ASSERT_TRUE(bed.run_until(draw));
    EXPECT_EQ(seen, std::vector(3, away));
    EXPECT_EQ(drawn, std::vector(drawn.size(), away));
}

TEST(LifeDeathTest, AMisusedHandleEndsTheProgramAndNamesTheMistake) {
    TestBed bed(described());
    const Actor clock = bed.world().spawn("Clock");
    EXPECT_DEATH((void)clock.get<Body>(), "class Clock was asked for the component Body,");
    EXPECT_DEATH((void)clock.edit<Input>(), "class Clock was asked for a type that is not desc");
    EXPECT_DEATH((void)bed.world().placed("typo").get<Count>(), "an empty handle was used");
    EXPECT_EQ(complaint(Actor{}.call(Count{})), "cannot call a function on an empty handle");

    clock.destroy();
    bed.run_ticks(1);
    EXPECT_DEATH((void)clock.get<Count>(), "an actor that has ended was used");
    EXPECT_EQ(complaint(clock.call(Count{})), "cannot call a function on an actor that has ended");
}

}  // namespace
}  // namespace ft::journal
