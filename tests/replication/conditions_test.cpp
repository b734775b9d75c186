#include "../../examples/conditions/classic_rules.hpp"
#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

constexpr Group red{1};
constexpr Group blue{2};

struct Dial {
    int value = 0;
    bool physics = false;
    int turns = 0;
};

struct Chat {
    std::string text;
};

template <class... Options>
Game dials(const Options&... options) {
    Game game({.name = "dials"});
    game.component<Dial>("Dial")
        .field("value", &Dial::value, options...)
        .field("turns", &Dial::turns);
    game.actor<Dial>("Dial");
    return game;
}

/// What the controlling owner, a teammate, a stranger and a recorder end up with, when the value is
/// 1 at the first send and 2 later.
std::string audience_of(const Condition& condition,
                        const std::function<void(Actor)>& prepare = {}) {
    TestBed bed(dials(condition), lossy(1));
    const std::array clients{&bed.join(), &bed.join(), &bed.join(), &bed.join()};
    const Actor dial = bed.world().spawn("Dial", Dial{.value = 1});
    dial.set_group(red);
    bed.player(*clients[0]).control(dial);
    bed.player(*clients[1]).join(red);
    bed.player(*clients[3]).set_recorder(true);
    if (prepare) prepare(dial);
    bed.run(1500ms);
    dial.edit<Dial>().value = 2;
    bed.run(1500ms);
    std::string values;
    for (const Client* client : clients) values += std::to_string(seen<Dial>(*client, dial).value);
    return values;
}

void switch_on(Actor dial) { dial.set_switch("on", true); }
void simulate_physics(Actor dial) { dial.edit<Dial>().physics = true; }
void make_dumb(Actor dial) { dial.set_remote_role(Role::dumb_proxy); }

TEST(Conditions, HaveAnEquivalentForEachOfUnreals) {
    using namespace when;
    const Condition physics = is(&Dial::physics, true);
    const Condition dynamic = (switched("on") && owner) || (!switched("on") && !owner);
    EXPECT_EQ(audience_of(always), "2222") << "COND_None";
    EXPECT_EQ(audience_of(initial), "1111") << "COND_InitialOnly";
    EXPECT_EQ(audience_of(owner), "2000") << "COND_OwnerOnly";
    EXPECT_EQ(audience_of(!owner), "0222") << "COND_SkipOwner";
    EXPECT_EQ(audience_of(simulated), "0222") << "COND_SimulatedOnly";
    EXPECT_EQ(audience_of(autonomous), "2000") << "COND_AutonomousOnly";
    EXPECT_EQ(audience_of(simulated || physics), "0222") << "COND_SimulatedOrPhysics";
    EXPECT_EQ(audience_of(simulated || physics, simulate_physics), "2222");
    EXPECT_EQ(audience_of(initial || owner), "2111") << "COND_InitialOrOwner";
    EXPECT_EQ(audience_of(switched("on")), "0000") << "COND_Custom";
    EXPECT_EQ(audience_of(switched("on"), switch_on), "2222");
    EXPECT_EQ(audience_of(recorder || owner), "2002") << "COND_ReplayOrOwner";
    EXPECT_EQ(audience_of(recorder), "0002") << "COND_ReplayOnly";
    EXPECT_EQ(audience_of(simulated && !recorder), "0220") << "COND_SimulatedOnlyNoReplay";
    EXPECT_EQ(audience_of((simulated || physics) && !recorder, simulate_physics), "2220")
        << "COND_SimulatedOrPhysicsNoReplay";
    EXPECT_EQ(audience_of(!recorder), "2220") << "COND_SkipReplay";
    EXPECT_EQ(audience_of(dynamic), "0222") << "COND_Dynamic";
    EXPECT_EQ(audience_of(dynamic, switch_on), "2000");
    EXPECT_EQ(audience_of(never), "0000") << "COND_Never";
    EXPECT_EQ(audience_of(in_group), "0200") << "COND_NetGroup";
}

TEST(Conditions, APredictingOwnerBeginsWithTheFieldsOfTheFirstSend) {
    for (std::uint32_t seed = 1; seed <= 20; ++seed) {
        Game game({.name = "dials"});
        game.component<Dial>("Dial")
            .field("value", &Dial::value, when::initial)
            .field("turns", &Dial::turns, when::initial || when::in_group);
        game.actor<Dial>("Dial").on_begin([](Actor dial) {
            Journal::write(dial, std::to_string(dial.get<Dial>().value + dial.get<Dial>().turns));
        });
        Journal journal;
        TestBed bed(game, lossy(seed));
        Actor dial;
        bed.server().on_join([&](Player player) {
            dial = bed.world().spawn("Dial", Dial{.value = 1, .turns = 10});
            bed.world().after(seed % 5 * 30ms, [&, player](Step&) { player.control(dial); });
        });
        const Client& client = join(bed, journal);
        bed.run(2s);
        dial.edit<Dial>() = {.value = 2, .turns = 20};
        bed.run(2s);
        EXPECT_EQ(journal.lines, Lines{"11"}) << seed;
        EXPECT_EQ(seen<Dial>(client, dial).value + seen<Dial>(client, dial).turns, 11) << seed;
    }
}

TEST(Conditions, CompareRolesByTheirOrder) {
    using namespace when;
    EXPECT_EQ(audience_of(remote_role < Role::simulated_proxy), "0000");
    EXPECT_EQ(audience_of(remote_role < Role::simulated_proxy, make_dumb), "0222");
    EXPECT_EQ(audience_of(remote_role <= Role::simulated_proxy), "0222");
    EXPECT_EQ(audience_of(remote_role > Role::simulated_proxy), "2000");
    EXPECT_EQ(audience_of(remote_role >= Role::simulated_proxy), "2222");
    EXPECT_EQ(audience_of(remote_role != Role::dumb_proxy, make_dumb), "2000");
    EXPECT_EQ(audience_of(role == Role::authority), "2222");
    EXPECT_EQ(audience_of(role < Role::authority), "0000");
}

TEST(Conditions, TheClassicRulesGiveEachViewerItsShare) {
    EXPECT_TRUE(classic::play() == classic::expected());
    EXPECT_TRUE(classic::play(lossy(1)) == classic::expected());
}

/// What a viewer has after a condition turns true, false and true again. The value changes only as
/// the condition turns false.
std::string through_turns(const Game& game, const std::function<void(Actor, Player, bool)>& turn) {
    TestBed bed(game, lossy(2));
    const Actor dial = bed.world().spawn("Dial", Dial{.value = 1});
    dial.set_group(red);
    const Client& client = bed.join();
    std::string values = std::to_string(seen<Dial>(client, dial).value);
    for (const bool on : {true, false, true}) {
        turn(dial, bed.player(client), on);
        if (!on) dial.edit<Dial>().value = 2;
        bed.run(1500ms);
        values += std::to_string(seen<Dial>(client, dial).value);
    }
    return values;
}

constexpr const char* resets = "0102";
constexpr const char* keeps = "0112";

void own(Actor dial, Player player, bool on) { dial.set_owner(on ? player : Player{}); }
void control(Actor dial, Player player, bool on) {
    on ? player.control(dial) : dial.set_owner(Player{});
}
void enlist(Actor /*dial*/, Player player, bool on) { on ? player.join(red) : player.leave(red); }
void record(Actor /*dial*/, Player player, bool on) { player.set_recorder(on); }
void flip(Actor dial, Player /*player*/, bool on) { dial.set_switch("on", on); }
void set_physics(Actor dial, Player /*player*/, bool on) { dial.edit<Dial>().physics = on; }

TEST(Conditions, ThoseThatAskWhoIsLookingResetWhenTheyTurnFalse) {
    bool trusted = false;
    const Condition test = when::viewer([&](Actor /*dial*/, Player /*viewer*/) { return trusted; });
    const auto trust = [&](Actor /*dial*/, Player /*player*/, bool on) { trusted = on; };
    EXPECT_EQ(through_turns(dials(test), trust), resets);
    EXPECT_EQ(through_turns(dials(when::owner), own), resets);
    EXPECT_EQ(through_turns(dials(when::owner), control), resets);
    EXPECT_EQ(through_turns(dials(when::in_group), enlist), resets);
}

TEST(Conditions, TheOthersKeepTheLastValue) {
    EXPECT_EQ(through_turns(dials(when::switched("on")), flip), keeps);
    EXPECT_EQ(through_turns(dials(when::is(&Dial::physics, true)), set_physics), keeps);
    EXPECT_EQ(through_turns(dials(when::recorder), record), keeps);
    EXPECT_EQ(through_turns(dials(when::autonomous), control), keeps);
}

TEST(Conditions, AFieldMayChooseToKeepOrReset) {
    EXPECT_EQ(through_turns(dials(when::owner, WhenHidden::keep), own), keeps);
    EXPECT_EQ(through_turns(dials(when::switched("on"), WhenHidden::reset), flip), resets);
}

TEST(Conditions, AnUnchangedActorTakesItsSecretsToANewOwner) {
    for (const auto hand_over : {own, control}) {
        TestBed bed(dials(when::owner), lossy(3));
        const Client& old_owner = bed.join();
        const Client& new_owner = bed.join();
        const Actor dial = bed.world().spawn("Dial", Dial{.value = 7});
        hand_over(dial, bed.player(old_owner), true);
        bed.run(2s);
        EXPECT_EQ(seen<Dial>(old_owner, dial).value, 7);
        hand_over(dial, bed.player(new_owner), true);
        bed.run(2s);
        EXPECT_EQ(seen<Dial>(new_owner, dial).value, 7);
        dial.edit<Dial>().value = 8;
        bed.run(2s);
        EXPECT_EQ(seen<Dial>(new_owner, dial).value, 8);
        EXPECT_EQ(seen<Dial>(old_owner, dial).value, 0);
    }
}

TEST(Conditions, SettleRightAfterAnyTurnsAndChangesOfControl) {
    const Condition condition = (when::in_group && !when::autonomous) || when::switched("on");
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        Random random(seed);
        TestBed bed(dials(condition), lossy(seed));
        const Client& client = bed.join();
        const Player player = bed.player(client);
        const Actor dial = bed.world().spawn("Dial");
        dial.set_group(red);
        const std::array turns{enlist, control, flip};
        std::array<bool, 3> on{};
        for (int tick = 0; tick < 90; ++tick) {
            ++dial.edit<Dial>().value;
            const std::uint32_t which = random.below(12);
            if (which < on.size()) turns.at(which)(dial, player, on.at(which) = !on.at(which));
            bed.run_ticks(1);
        }
        bed.run(2s);
        EXPECT_EQ(seen<Dial>(client, dial).value, (on[0] && !on[1]) || on[2] ? 90 : 0) << seed;
    }
}

TEST(Conditions, AHiddenFieldLeavesNoTraceInTheBytes) {
    const auto plaintext = [](int stride) {
        TestBedOptions options = lossy(4);
        options.encrypted = false;
        TestBed bed(dials(when::in_group), options);
        const Client& client = bed.join();
        std::vector<std::uint8_t> bytes;
        bed.tap(client, [&](Bytes more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
        const Actor dial = bed.world().spawn("Dial");
        dial.set_group(red);
        bed.player(client).join(red);
        for (int tick = 0; tick < 240; ++tick) {
            if (tick == 60) dial.set_group(blue);
            dial.edit<Dial>().value += tick < 60 ? 1 : stride;
            ++dial.edit<Dial>().turns;
            bed.run_ticks(1);
        }
        return bytes;
    };
    EXPECT_TRUE(plaintext(0) == plaintext(1000));
}

TEST(Conditions, ATestOfTheActorRunsOnceForAllViewersAndOnlyAfterAChange) {
    int runs = 0;
    TestBed bed(dials(when::actor([&](Actor /*dial*/) { return ++runs > 0; })));
    const Actor dial = bed.world().spawn("Dial");
    for (int i = 0; i < 5; ++i) bed.join();
    EXPECT_EQ(runs, 1);
    dial.edit<Dial>().value = 1;
    bed.run(1s);
    EXPECT_EQ(runs, 2);
    EXPECT_TRUE(converged(bed));
}

TEST(Conditions, ATestOfTheViewerRunsOnceATickHoweverManyFieldsShareIt) {
    int runs = 0;
    const Condition test =
        when::viewer([&](Actor /*dial*/, Player /*viewer*/) { return ++runs > 0; });
    Game game({.name = "dials"});
    game.component<Dial>("Dial")
        .field("value", &Dial::value, test)
        .field("turns", &Dial::turns, !test);
    game.actor<Dial>("Dial");
    TestBed bed(game);
    bed.world().spawn("Dial");
    bed.join();
    bed.join();
    runs = 0;
    bed.run_ticks(10);
    EXPECT_EQ(runs, 2 * 10);
}

TEST(Conditions, ASwitchThatNoConditionNamesIsReported) {
    TestBed bed(dials(when::switched("on")));
    bed.world().spawn("Dial").set_switch("no", true);
    EXPECT_EQ(problems(bed), Lines{"class Dial: no condition names the switch no"});
}

TEST(Conditions, TeamChatReachesTheTeamThatTheSpeakerHadAsItSpoke) {
    Game game({.name = "chat"});
    game.rpc<Chat>("Chat", {.to = To::all, .when = when::in_group})
        .field("text", &Chat::text, MaxBytes{200});
    game.actor<>("Speaker").on_call(
        [](Actor speaker, const Chat& chat) { Journal::write(speaker, chat.text); });
    std::array<Journal, 3> journals;
    TestBed bed(game, lossy(5));
    bed.player(join(bed, journals[0])).join(red);
    bed.player(join(bed, journals[1])).join(blue);
    join(bed, journals[2]);
    const Actor speaker = bed.world().spawn("Speaker");
    speaker.set_group(red);
    ASSERT_TRUE(speaker.call(Chat{"go left"}));
    speaker.set_group(blue);
    ASSERT_TRUE(speaker.call(Chat{"they go left"}));
    bed.run(2s);
    EXPECT_EQ(journals[0].lines, Lines{"go left"});
    EXPECT_EQ(journals[1].lines, Lines{"they go left"});
    EXPECT_EQ(journals[2].lines, Lines{});
}

}  // namespace
}  // namespace ft
