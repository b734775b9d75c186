#include <gmock/gmock.h>

#include <utility>
#include <vector>

#include "foretick/core/random.hpp"
#include "prediction/gunplay.hpp"

namespace {

using namespace gunplay;
using testing::ElementsAre;
using testing::IsEmpty;

class Events : public testing::Test, protected Match {};

TEST_F(Events, PlayAtOnceAndOnceThroughResimulationsAndAreThenConfirmed) {
    ++owner.hero.edit<Gun>().nudges;
    owner.fire({.sound = 1});
    bed.run_ticks(2);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1));
    EXPECT_THAT(owner.log.played[0].verdicts, IsEmpty());
    bed.run(1s);
    EXPECT_EQ(owner.log.simulations, 2);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1));
    EXPECT_EQ(owner.log.played[0].verdicts, Verdicts{Verdict::accepted});
    EXPECT_THAT(log.played, IsEmpty()) << "a dedicated server shows nothing";
}

TEST_F(Events, PlayForOtherViewersAtTheDrawnTickWithTheirState) {
    owner.fire({.sound = 1});
    ASSERT_TRUE(bed.run_until([&] { return log.simulations == 1; }));
    const auto emitted = static_cast<double>(bed.world().tick().number);
    ASSERT_TRUE(bed.run_until([&] { return !other.log.played.empty(); }));
    EXPECT_GE(other.client.view().tick(), emitted);
    EXPECT_LT(other.client.view().tick(), emitted + 1);
    EXPECT_EQ(other.log.played[0].shots, 1);
    EXPECT_EQ(other.log.played[0].verdicts, Verdicts{Verdict::accepted});
}

TEST_F(Events, FallWithTheirCommandAndReachNobodyElse) {
    owner.hero.edit<Secret>().jammed = true;
    owner.fire({.sound = 1});
    owner.fire({.sound = -1});
    bed.run(1s);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1));
    EXPECT_EQ(owner.log.played[0].verdicts, Verdicts{Verdict{7}});
    EXPECT_THAT(other.log.played, IsEmpty());
}

TEST_F(Events, AreCancelledWhenTheServerPassesWithoutThem) {
    owner.hero.edit<Secret>().muffled = true;
    const ft::Prediction shot = owner.fire({.sound = 1});
    ASSERT_TRUE(bed.run_until([&] { return shot.verdict() == Verdict::accepted; }));
    EXPECT_EQ(owner.log.played.at(0).verdicts, Verdicts{Verdict::mispredicted});
}

TEST_F(Events, AreDecidedLongAfterTheirKeyCaughtUp) {
    for (const bool muffled : {false, true}) {
        owner.log.played.clear();
        owner.hero.edit<Secret>().muffled = muffled;
        const ft::Prediction shot = owner.fire({.delay = 120});
        bed.run(1s);
        EXPECT_EQ(shot.verdict(), Verdict::accepted);
        ASSERT_TRUE(bed.run_until([&] { return !owner.log.played.empty(); }));
        EXPECT_THAT(owner.log.played[0].verdicts, IsEmpty());
        bed.run(1s);
        ASSERT_THAT(owner.log.sounds(), ElementsAre(fuse_sound));
        EXPECT_EQ(owner.log.played[0].verdicts,
                  Verdicts{muffled ? Verdict::mispredicted : Verdict::accepted});
    }
}

TEST_F(Events, KeepTheirIdentityWhenALateCommandMovesThem) {
    bed.link(owner.client).set_faults({.latency = 100ms, .loss = 1}, {.latency = 100ms});
    owner.fire({.sound = 1});
    owner.fire({.delay = 5});
    bed.run(300ms);
    bed.link(owner.client).set_faults({.latency = 100ms}, {.latency = 100ms});
    bed.run(2s);
    EXPECT_GT(owner.log.simulations, 10);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1, fuse_sound));
    for (const Played& played : owner.log.played)
        EXPECT_EQ(played.verdicts, Verdicts{Verdict::accepted});
}

TEST_F(Events, FollowFromInputsToo) {
    const ft::Tick until = owner.client.world().tick() + 3;
    owner.client.sample<Trigger>([&] { return Trigger{owner.client.world().tick() < until}; });
    bed.run_ticks(5);
    EXPECT_EQ(owner.log.played.size(), 3U);
    bed.run(1s);
    EXPECT_EQ(owner.log.sounds(), std::vector(3, trigger_sound));
    EXPECT_EQ(other.log.sounds(), std::vector(3, trigger_sound));
    for (const Played& played : owner.log.played)
        EXPECT_EQ(played.verdicts, Verdicts{Verdict::accepted});
}

TEST_F(Events, KeepTheirIdentityWhenAPressRunsLate) {
    int tap = 0;
    owner.client.sample<Trigger>([&] { return Trigger{.tapped = std::exchange(tap, 0)}; });
    // Only the second changes any state, and so causes resimulations.
    for (const int kind : {1, 2}) {
        bed.link(owner.client).set_faults({.latency = 100ms, .loss = 1}, {.latency = 100ms});
        tap = kind;
        bed.run(200ms);
        bed.link(owner.client).set_faults({.latency = 100ms}, {.latency = 100ms});
        bed.run(1s);
    }
    EXPECT_GT(owner.client.stats().corrections, 0U);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1, 2));
    for (const Played& played : owner.log.played)
        EXPECT_EQ(played.verdicts, Verdicts{Verdict::accepted});
}

TEST_F(Events, OfAPredictedSpawnPlayOnce) {
    owner.fire({.throws = true});
    bed.run_ticks(8);
    EXPECT_THAT(owner.log.sounds(), ElementsAre(0, 2));
    ++owner.hero.edit<Gun>().nudges;
    bed.run(2s);
    EXPECT_THAT(owner.log.sounds(), ElementsAre(0, 2, 30));
    EXPECT_THAT(other.log.sounds(), ElementsAre(0, 2, 30));
    for (const Played& played : owner.log.played)
        EXPECT_EQ(played.verdicts, Verdicts{Verdict::accepted});
}

TEST_F(Events, AreCancelledByADisconnect) {
    owner.fire({.sound = 1});
    bed.run_ticks(2);
    owner.client.disconnect();
    bed.run(1s);
    EXPECT_EQ(owner.log.played.at(0).verdicts, Verdicts{Verdict::disconnected});
}

TEST_F(Events, AreCancelledWhenTheirPlayerHasNothingLeftToPredict) {
    const ft::Tick until = owner.client.world().tick() + 1;
    owner.client.sample<Trigger>([&] { return Trigger{owner.client.world().tick() < until}; });
    owner.hero.destroy();
    bed.run(1s);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(trigger_sound));
    EXPECT_EQ(owner.log.played[0].verdicts, Verdicts{Verdict::mispredicted});
}

TEST_F(Events, ThatWereNotPredictedPlayOnArrivalWithTheGroupsState) {
    owner.hero.command(Fire{.sound = 5});
    ASSERT_TRUE(bed.run_until([&] { return owner.client.pawn().get<Gun>().shots == 1; }));
    EXPECT_THAT(owner.log.sounds(), ElementsAre(5));
    EXPECT_THAT(other.log.played, IsEmpty());
    bed.run(1s);
    EXPECT_THAT(owner.log.sounds(), ElementsAre(5));
    EXPECT_THAT(other.log.sounds(), ElementsAre(5));
}

TEST_F(Events, OfTwoPlayersWithEqualKeysAreNotMistakenForEachOther) {
    other.hero.edit<Secret>().muffled = true;
    const ft::Prediction first = owner.fire({.sound = 1, .at = other.hero.id()});
    ASSERT_EQ(other.fire({.sound = 2}).key(), first.key());
    bed.run(1s);
    ASSERT_THAT(owner.log.sounds(), ElementsAre(1));
    EXPECT_EQ(owner.log.played[0].actor, other.hero.id());
    EXPECT_EQ(owner.log.played[0].verdicts, Verdicts{Verdict::accepted});
    ASSERT_THAT(other.log.sounds(), ElementsAre(2, 1));
    EXPECT_EQ(other.log.played[0].verdicts, Verdicts{Verdict::mispredicted});
}

TEST_F(Events, ObeyConditionsAndConcealmentAndPlayBeforeTheirActorEnds) {
    owner.hero.emit(Whisper{});
    bed.run(1s);
    EXPECT_EQ(owner.log.whispers, 1);
    EXPECT_EQ(other.log.whispers, 0);
    owner.hero.set_switch("hidden", true);
    owner.hero.emit(Bang{1});
    other.hero.emit(Bang{2});
    other.hero.destroy();
    bed.run(1s);
    EXPECT_THAT(owner.log.sounds(), ElementsAre(1, 2));
    EXPECT_THAT(other.log.sounds(), ElementsAre(2));
}

TEST_F(Events, BeyondTheLimitWaitForTheServer) {
    owner.fire({.sound = 1, .bangs = 1030});
    bed.run_ticks(2);
    EXPECT_EQ(owner.log.played.size(), 1024U);
    bed.run(5s);
    EXPECT_EQ(owner.log.played.size(), 1030U);
    ASSERT_EQ(bed.problems().size(), 1U);
    EXPECT_EQ(bed.problems()[0].message,
              "Bang waits for the server: at most 1024 events are predicted");
}

TEST_F(Events, OfAClientsOwnActorStayThere) {
    const ft::Actor local = owner.client.world().spawn("Hero");
    local.emit(Bang{1});
    local.command(Fire{.sound = 2});
    owner.client.pawn().emit(Bang{3});
    bed.run(1s);
    EXPECT_THAT(owner.log.sounds(), ElementsAre(1, 2));
    EXPECT_THAT(other.log.played, IsEmpty());
}

TEST(EventsOfAHost, PlayOnceUnderTheirConditions) {
    Match match({.server = {.host = true, .send_rate = 20}});
    const ft::Actor hero = match.bed.world().spawn("Hero");
    match.bed.world().find(match.bed.world().local_player()).control(hero);
    hero.command(Fire{.sound = 1});
    hero.command(Fire{.sound = -1});
    hero.emit(Whisper{});
    match.owner.fire({.sound = 2});
    match.owner.hero.emit(Whisper{});
    match.other.hero.set_switch("hidden", true);
    match.other.fire({.sound = 3});
    match.bed.run(1s);
    ASSERT_THAT(match.log.sounds(), ElementsAre(1, 2));
    EXPECT_EQ(match.log.played[0].verdicts, Verdicts{Verdict::accepted});
    EXPECT_EQ(match.log.whispers, 1);
    EXPECT_THAT(match.owner.log.sounds(), ElementsAre(2, 1));
}

TEST(EventsOfAHost, PlayOnceInAStandaloneGame) {
    Log log;
    auto server = ft::Server::create(make_game(), nullptr, {.host = true}, {});
    ASSERT_TRUE(server);
    server->world().set_context(log);
    server->world().spawn("Hero").command(Fire{.sound = 1});
    for (int frame = 0; frame < 10; ++frame) server->update(ft::Time{} + frame * 10ms);
    EXPECT_THAT(log.sounds(), ElementsAre(1));
}

TEST(EventDescriptions, AreCheckedAndComparedOnJoining) {
    ft::Game larger = make_game();
    larger.event<Speech>("Speech");
    ft::TestBed bed(make_game());
    const ft::Client& client = bed.add_client(larger);
    ASSERT_TRUE(bed.run_until([&] { return client.disconnected().has_value(); }));
    EXPECT_EQ(client.disconnected()->detail, "only the client has event Speech");

    bed.world().spawn("Hero").emit(Speech{});
    EXPECT_EQ(bed.problems().at(0).message, "this type is no event; describe it with game.event");

    ft::Game wrong = make_game();
    wrong.actor<Gun>("Mute").on_event([](ft::Actor /*actor*/, const Speech& /*speech*/) {});
    EXPECT_EQ(wrong.check().error().message,
              "class Mute: the type of an on_event is not described; call game.event for it");
}

/// Fires at random, while the server jams, muffles and nudges the gun. Returns the sounds that the
/// host heard.
std::vector<int> play_at_random(Match& match, std::uint64_t seed, int shots) {
    ft::Random random(seed);
    for (int sound = 0; sound < shots; ++sound) {
        match.owner.fire({.sound = sound});
        match.owner.hero.edit<Secret>() = {random.chance(0.2), random.chance(0.2)};
        ++match.owner.hero.edit<Gun>().nudges;
        match.bed.run_ticks(1 + random.below(8));
    }
    match.bed.run(6s);
    return match.log.sounds();
}

TEST(EventsOnABadLink, PlayOnceAndAreConfirmedExactlyIfTheServerEmittedThem) {
    constexpr int shots = 40;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        SCOPED_TRACE(seed);
        const bool reliable = seed % 2 == 0;
        Match match({.seed = seed, .server = {.host = true}}, reliable);
        const ft::Faults bad{.latency = 100ms,
                             .jitter = 30ms,
                             .loss = 0.3,
                             .burst = 3,
                             .duplicates = 0.1,
                             .reordering = 0.2};
        for (const Guest* guest : {&match.owner, &match.other})
            match.bed.link(guest->client).set_faults(bad, bad);
        const std::vector<int> real = play_at_random(match, seed, shots);

        std::vector<int> confirmed;
        ASSERT_EQ(match.owner.log.played.size(), std::size_t{shots});
        for (const Played& played : match.owner.log.played) {
            ASSERT_EQ(played.verdicts.size(), 1U);
            if (played.verdicts[0] == Verdict::accepted) confirmed.push_back(played.sound);
        }
        EXPECT_EQ(confirmed, real);
        EXPECT_THAT(match.other.log.sounds(), testing::IsSubsetOf(real));
        EXPECT_EQ(match.other.log.sounds() == real, reliable);
    }
}

}  // namespace
