// Faults that the fault simulator found, each brought about on purpose.

#include <set>
#include <utility>

#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Secret {
    int code = 0;
};
struct Ballast {
    std::vector<std::uint8_t> bytes;
};
struct Build {};
struct Button {
    bool down = false;
};

const ft::Condition lit = !ft::when::switched("dark");

ft::Game game_with_secret(const ft::Condition& allowed) {
    ft::Game game = make_game();
    game.component<Secret>("Secret").field("code", &Secret::code, allowed, ft::WhenHidden::reset);
    return game;
}

TEST(Races, ACallMadeInConcealmentStaysHiddenIfItsActorShowsBeforeTheNextSend) {
    ft::Game game = make_game();
    add_class(game, "Spy", {.visible = lit});
    ft::TestBed bed(game, {.server = {.send_rate = 15}});
    const Guest guest(bed);
    const ft::Actor spy = bed.world().spawn("Spy");
    spy.set_switch("dark", true);
    ASSERT_TRUE(bed.run_until([&] { return bed.world().tick().number % 4 == 0; }));
    ASSERT_TRUE(spy.call(Shout{1}));
    bed.run_ticks(1);
    spy.set_switch("dark", false);
    ASSERT_TRUE(spy.call(Shout{2}));
    bed.run(1s);
    EXPECT_THAT(guest.log.shouts, ElementsAre(2));
}

TEST(Races, APlacedActorForgetsItsSecretsIfItReturnsBeforeItsEndingArrives) {
    ft::Game game = game_with_secret(ft::when::owner);
    add_class<Secret>(game, "Safe", {.visible = lit});
    game.level("Bank").place("safe", "Safe", ft::Placement::no_delete);
    const ft::Faults usual{.latency = 200ms};
    ft::TestBed bed(game, {.link = usual});
    ASSERT_TRUE(bed.world().change_level("Bank"));
    const Guest guest(bed);
    const ft::Actor safe = bed.world().placed("safe");
    safe.set_owner(guest.player);
    safe.edit<Secret>().code = 7;
    bed.run(1s);
    ASSERT_EQ(guest.copy(safe).get<Secret>().code, 7);

    bed.link(guest.client).set_faults(usual, {.loss = 1});
    safe.set_switch("dark", true);
    safe.set_owner(ft::Player{});
    bed.run_ticks(2);
    bed.link(guest.client).set_faults(usual, usual);
    safe.set_switch("dark", false);
    bed.run(2s);
    EXPECT_EQ(guest.copy(safe).get<Secret>().code, 0);
}

TEST(Races, AMemberThatNoGroupShowedStillLosesAHiddenField) {
    ft::Game game = game_with_secret(lit);
    std::vector<int> codes_at_ends;
    add_class<Secret>(game, "Key").on_end([&](ft::Actor key, ft::EndReason /*reason*/) {
        if (key.role() != ft::Role::authority) codes_at_ends.push_back(key.get<Secret>().code);
    });
    ft::TestBed bed(game);
    const Guest guest(bed);
    bed.link(guest.client).set_faults({.loss = 1}, {});
    const ft::Actor key = bed.world().spawn("Key", Secret{7});
    bed.run(moment);
    bed.pause(guest.client);
    guest.player.control(key);
    bed.run(moment);
    key.set_switch("dark", true);
    bed.run(moment);
    key.destroy();
    bed.run(moment);
    bed.pause(guest.client, false);
    bed.run(1s);
    EXPECT_THAT(codes_at_ends, ElementsAre(0));
}

TEST(Races, ACallOnAMemberThatCameAndWentDuringAHitchRunsWithItsState) {
    ft::Game game = make_game();
    add_class(game, "Hero");
    ft::TestBed bed(game);
    const Guest guest(bed);
    bed.pause(guest.client);
    const ft::Actor hero = bed.world().spawn("Hero");
    guest.player.control(hero);
    bed.run(moment);
    hero.edit<Body>().value = 5;
    ASSERT_TRUE(hero.call(Shout{1}));
    bed.run(moment);
    hero.destroy();
    bed.run(moment);
    bed.pause(guest.client, false);
    bed.run(1s);
    EXPECT_THAT(guest.log.shouts, ElementsAre(1));
    EXPECT_THAT(guest.log.values_at_shouts, ElementsAre(5));
}

/// An actor is called as it leaves, in packets that are lost, and is back before they are missed.
struct Return {
    Return() {
        guest.look_from(0);
        bed.run(1s);
        bed.link(guest.client).set_faults(usual, {.loss = 1});
        crate = bed.world().spawn("Crate", Body{.value = 1});
        EXPECT_TRUE(crate.call(Shout{1}));
        bed.run_ticks(1);
        crate.edit<Body>() = at(100);
        bed.run_ticks(2);
        bed.link(guest.client).set_faults(usual, usual);
        crate.edit<Body>() = {.value = 2};
    }

    static ft::Game game() {
        ft::Game game = make_game();
        add_class(game, "Crate", {.relevant_within = 10, .grace = 0s});
        return game;
    }

    static constexpr ft::Faults usual{.latency = 200ms};
    ft::TestBed bed{game(), {.link = usual}};
    Guest guest{bed};
    ft::Actor crate;
};

TEST(Races, AnEarlierStayThatArrivesLateDoesNotTurnTheActorBack) {
    Return scene;
    scene.bed.run(2s);
    EXPECT_THAT(scene.guest.log.values_at_shouts, ElementsAre(2));
    EXPECT_THAT(scene.guest.log.ended, IsEmpty());
    EXPECT_TRUE(converged(scene.bed));
}

TEST(Races, ARemovalWaitsForTheCallsOfAnEarlierStay) {
    Return scene;
    scene.bed.run_ticks(5);
    scene.crate.destroy();
    scene.bed.run(2s);
    EXPECT_THAT(scene.guest.log.values_at_shouts, ElementsAre(2));
    EXPECT_THAT(scene.guest.log.ended, ElementsAre(ft::EndReason::destroyed));
}

TEST(Races, APressRunsOnceThoughItsActorIsTakenAwayAndGivenBack) {
    ft::Game game = make_game();
    game.input<Button>().field("down", &Button::down, ft::press);
    add_class(game, "Hero").on_input([](ft::Actor hero, const Button& button, ft::Step& /*step*/) {
        if (button.down) ++hero.edit<Body>().value;
    });
    ft::TestBed bed(game);
    const Guest guest(bed);
    const ft::Actor hero = bed.world().spawn("Hero");
    guest.player.control(hero);
    bool down = false;
    guest.client.sample<Button>([&] { return Button{std::exchange(down, false)}; });
    bed.run(1s);
    bed.link(guest.client).set_faults({}, {.loss = 1});  // So it goes on repeating the press.
    down = true;
    ASSERT_TRUE(bed.run_until([&] { return hero.get<Body>().value == 1; }));
    guest.player.release(hero);
    bed.run_ticks(2);
    guest.player.control(hero);
    bed.run(1s);
    EXPECT_EQ(hero.get<Body>().value, 1);
}

TEST(Races, APredictedSpawnHasNoTwinWhileItsGroupIsLate) {
    ft::Game game = make_game({.name = "stage", .tick_rate = 30});
    game.component<Ballast>("Ballast").field("bytes", &Ballast::bytes, ft::MaxBytes{4000});
    game.command<Build>("Build");
    add_class(game, "Turret", {.lifespan = 1s});
    game.actor<Ballast>("Hero").on_command([](ft::Actor /*hero*/, const Build&, ft::Step& step) {
        step.world().spawn("Turret", Body{.value = static_cast<int>(step.stamp().number)});
        return ft::Verdict::accepted;
    });
    ft::TestBed bed(game, {.link = {.latency = 50ms, .loss = 0.2}});
    const Guest guest(bed);
    const ft::Actor hero = bed.world().spawn("Hero");
    guest.player.control(hero);
    ASSERT_TRUE(bed.run_until([&] { return guest.has(hero); }));
    for (int tick = 0; tick < 200; ++tick) {
        hero.edit<Ballast>().bytes.assign(4000, static_cast<std::uint8_t>(tick + 1));
        if (tick % 10 == 0) guest.client.pawn().command(Build{});
        bed.run_ticks(1);
        std::set<int> stamps;
        for (const ft::Actor turret : guest.client.world().actors<Body>())
            ASSERT_TRUE(stamps.insert(turret.get<Body>().value).second) << "on tick " << tick;
    }
    EXPECT_GT(guest.client.stats().commands_accepted, 10);
}

/// Heroes build rockets that stay in their owner's group. Every client numbers its keys alike.
ft::Game rocketry() {
    ft::Game game = make_game();
    game.command<Shout>("Launch").field("line", &Shout::line);
    add_class(game, "Rocket", {.remote_role = ft::Role::autonomous_proxy});
    game.actor<>("Hero").on_command([](ft::Actor /*hero*/, const Shout& launch, ft::Step& step) {
        const ft::Actor rocket = step.world().spawn("Rocket", Body{.value = launch.line});
        if (launch.line >= 0) return ft::Verdict::accepted;
        if (rocket.role() != ft::Role::authority) return ft::Verdict::accepted;
        rocket.set_owner(ft::Player{});
        return ft::Verdict::rejected;
    });
    return game;
}

/// Its first command must show a second rocket beside the one that it has been left.
void expect_a_new_rocket(ft::TestBed& bed, ft::Client& client) {
    bed.run(1s);
    client.pawn().command(Shout{2});
    for (const ft::Duration wait : {50ms, 1000ms}) {
        bed.run(wait);
        std::multiset<int> values;
        for (const ft::Actor rocket : client.world().actors<Body>())
            values.insert(rocket.get<Body>().value);
        EXPECT_THAT(values, ElementsAre(1, 2));
    }
}

TEST(Races, ASpawnThatChangesOwnerIsNotTakenForOneOfTheHeirs) {
    ft::TestBed bed(rocketry(), {.link = {.latency = 100ms}});
    const Guest first(bed);
    const Guest heir(bed);
    const ft::Actor hero = bed.world().spawn("Hero");
    first.player.control(hero);
    bed.run(1s);
    first.client.pawn().command(Shout{1});
    bed.run(1s);
    heir.player.control(hero);
    expect_a_new_rocket(bed, heir.client);
}

TEST(Races, ASpawnOfAnEarlierConnectionIsNotTakenForOneOfTheNext) {
    ft::TestBed bed(rocketry(), {.link = {.latency = 100ms}, .server = {.rejoin_window = 30s}});
    const Guest first(bed);
    first.player.control(bed.world().spawn("Hero"));
    bed.run(1s);
    first.client.pawn().command(Shout{1});
    bed.run(1s);
    expect_a_new_rocket(bed, bed.join({.rejoin = first.client.rejoin_secret()}));
}

TEST(Races, ARejectedCommandTakesBackASpawnThatItGaveAway) {
    ft::TestBed bed(rocketry());
    const Guest guest(bed);
    guest.player.control(bed.world().spawn("Hero"));
    bed.run(1s);
    guest.client.pawn().command(Shout{-1});
    bed.run(1s);
    EXPECT_EQ(guest.client.stats().commands_rejected, 1);
    EXPECT_EQ(std::ranges::distance(bed.world().actors<Body>()), 0);
}

/// A hero whose group takes several packets, on a link that loses some of them.
struct HeavyHero {
    explicit HeavyHero(std::uint64_t seed)
        : bed(game(), {.seed = seed, .link = {.latency = 50ms}}) {
        EXPECT_TRUE(bed.world().change_level("Bank"));
        bed.run(1s);
        bed.link(guest.client).set_faults({.latency = 50ms}, {.latency = 50ms, .loss = 0.3});
    }

    static ft::Game game() {
        ft::Game game = game_with_secret(ft::when::owner);
        game.component<Ballast>("Ballast").field("bytes", &Ballast::bytes, ft::MaxBytes{4000});
        add_class<Secret, Ballast>(game, "Hero", {.visible = lit});
        game.level("Bank").place("guard", "Hero", ft::Placement::no_delete);
        return game;
    }

    void take_control(ft::Actor hero, int ticks) {
        hero.edit<Ballast>().bytes.assign(4000, 1);
        guest.player.control(hero);
        bed.run_ticks(ticks);
    }

    ft::TestBed bed;
    Guest guest{bed};
};

TEST(Races, ACallWaitsForAGroupThatComesAfterItsActorsRecords) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        HeavyHero scene(seed);
        const ft::Actor hero = scene.bed.world().spawn("Hero");
        scene.bed.run(1s);
        hero.edit<Body>().value = 5;
        ASSERT_TRUE(hero.call(Shout{1}));
        scene.take_control(hero, 0);
        scene.bed.run(3s);
        EXPECT_THAT(scene.guest.log.values_at_shouts, ElementsAre(5)) << "seed " << seed;
    }
}

TEST(Races, APlacedActorForgetsTheSecretsOfAGroupThatComesAfterItsEnding) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        HeavyHero scene(seed);
        const ft::Actor guard = scene.bed.world().placed("guard");
        guard.edit<Secret>().code = 7;
        scene.take_control(guard, 3);
        guard.set_owner(ft::Player{});
        guard.set_switch("dark", true);
        scene.bed.run(4s);
        EXPECT_EQ(scene.guest.copy(guard).get<Secret>().code, 0) << "seed " << seed;
    }
}

TEST(Races, ALargeSecretOfAnEarlierStayDoesNotReachTheNext) {
    ft::Game game = make_game();
    game.component<Ballast>("Ballast").field("bytes", &Ballast::bytes, ft::MaxBytes{9000},
                                             ft::when::owner, ft::WhenHidden::reset);
    add_class<Ballast>(game, "Safe", {.relevant = lit, .grace = 0s});
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        ft::TestBed bed(game, {.seed = seed, .link = {.latency = 100ms}});
        const Guest guest(bed);
        const ft::Actor safe = bed.world().spawn("Safe");
        bed.run(1s);
        bed.link(guest.client).set_faults({.latency = 100ms}, {.latency = 100ms, .loss = 0.3});
        safe.set_owner(guest.player);
        safe.edit<Ballast>().bytes.assign(9000, 1);
        bed.run_ticks(1);
        safe.set_owner(ft::Player{});
        safe.set_switch("dark", true);
        bed.run_ticks(2);
        safe.set_switch("dark", false);
        bed.run(6s);
        EXPECT_EQ(guest.copy(safe).get<Ballast>().bytes.size(), 0) << "seed " << seed;
    }
}

void hide_after_a_stall(ft::Duration stall, ft::Duration hitch) {
    ft::Game game = game_with_secret(lit);
    add_class<Secret>(game, "Hero");
    ft::TestBed bed(game);
    const Guest guest(bed);
    const ft::Actor hero = bed.world().spawn("Hero", Secret{7});
    guest.player.control(hero);
    bed.run(1s);
    bed.pause(bed.server());
    bed.run(stall);
    bed.pause(bed.server(), false);
    ASSERT_TRUE(run_until_turned_back(bed, guest.client));
    hero.set_switch("dark", true);
    ASSERT_TRUE(bed.run_until([&] { return guest.copy(hero).get<Secret>().code == 0; }));
    bed.pause(guest.client);
    bed.run(hitch);
    bed.pause(guest.client, false);
    EXPECT_FALSE(bed.run_until([&] { return guest.copy(hero).get<Secret>().code != 0; }, 1s));
}

TEST(Races, AFieldThatIsHiddenAfterTheClockWentBackStaysHidden) {
    for (const ft::Duration stall : {1000ms, 1500ms, 2000ms}) {
        for (const ft::Duration hitch : {200ms, 400ms, 700ms}) hide_after_a_stall(stall, hitch);
    }
}

/// Packets reach the client at once or never, and the server learns which only much later.
class SlowAcks : public testing::Test {
protected:
    SlowAcks() { run(120, 0); }

    static ft::Game game() {
        ft::Game game = make_game();
        add_class(game, "Crate", {.relevant = lit, .grace = 0s});
        return game;
    }

    void run(int ticks, double loss) {
        bed.link(guest.client).set_faults({.latency = 400ms}, {.loss = loss});
        bed.run_ticks(ticks);
    }

    ft::TestBed bed{game()};
    Guest guest{bed};
};

TEST_F(SlowAcks, TheEndingOfAnEarlierStayLeavesAnUnseenMemberItsLastCall) {
    const ft::Actor crate = bed.world().spawn("Crate");
    ASSERT_TRUE(crate.call(Shout{1}));
    run(1, 1);
    crate.set_switch("dark", true);
    run(2, 1);
    run(6, 0);
    // This holds up the last call until after the first stay has arrived and ended.
    ASSERT_TRUE(bed.world().spawn("Crate").call(Shout{2}));
    run(2, 1);
    run(1, 0);
    bed.pause(guest.client);
    guest.player.control(crate);
    run(2, 0);
    ASSERT_TRUE(crate.call(Shout{3}));
    crate.destroy();
    run(2, 0);
    bed.pause(guest.client, false);
    run(180, 0);
    EXPECT_THAT(guest.log.shouts, ElementsAre(1, 2, 3));
}

TEST_F(SlowAcks, ACallOfALaterStayDoesNotRunOnWhatIsLeftOfAnUnseenMember) {
    bed.pause(guest.client);
    // This holds up the first stay's ending.
    ASSERT_TRUE(bed.world().spawn("Crate").call(Shout{1}));
    run(2, 1);
    const ft::Actor crate = bed.world().spawn("Crate", Body{.value = 1});
    guest.player.control(crate);
    run(2, 0);
    ASSERT_TRUE(crate.call(Shout{2}));
    run(1, 0);
    crate.set_owner(ft::Player{});
    crate.set_switch("dark", true);
    run(1, 1);
    run(3, 0);
    crate.set_switch("dark", false);
    crate.edit<Body>().value = 2;
    run(1, 1);
    ASSERT_TRUE(crate.call(Shout{3}));
    crate.destroy();
    run(2, 0);
    bed.pause(guest.client, false);
    run(180, 0);
    EXPECT_THAT(guest.log.shouts, ElementsAre(1, 2, 3));
    EXPECT_EQ(guest.log.values_at_shouts.back(), 2);
}

TEST(Races, OwnedActorsDoNotCrowdOutTheGroupsPartsOnAFullLink) {
    ft::TestBed bed(HeavyHero::game(), {.link = {.latency = 50ms}});
    const Guest guest(bed);
    const ft::Actor hero = bed.world().spawn("Hero");
    const ft::Actor pet = bed.world().spawn("Hero");
    guest.player.control(hero);
    pet.set_owner(guest.player);
    bed.run(1s);
    bed.link(guest.client)
        .set_faults({.latency = 50ms}, {.latency = 50ms, .bits_per_second = 64'000, .queue = 1s});
    std::uint8_t noise = 0;
    const auto arrived = [&] {
        pet.edit<Ballast>().bytes.assign(800, ++noise);
        return !guest.copy(hero).get<Ballast>().bytes.empty();
    };
    ASSERT_FALSE(bed.run_until(arrived, 2s));
    hero.edit<Ballast>().bytes.assign(4000, 2);
    EXPECT_TRUE(bed.run_until(arrived, 3s));
}

}  // namespace
}  // namespace stage
