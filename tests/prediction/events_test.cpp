#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "foretick/core/random.hpp"
#include "foretick/session/test_bed.hpp"

namespace {

using namespace std::chrono_literals;
using ft::Verdict;
using testing::ElementsAre;
using testing::IsEmpty;
using Verdicts = std::vector<Verdict>;

struct Gun {
    int shots = 0;
    int nudges = 0;
    ft::Tick fuse;  // When the delayed bang is due.
    std::uint64_t fuse_key = 0;
};

/// Only the server knows these, so they make clients mispredict.
struct Secret {
    bool jammed = false;
    bool muffled = false;
};

struct Trigger {
    bool pulled = false;
    int tapped = 0;
};

struct Fire {
    int sound = 0;  // A negative one is rejected everywhere.
    int delay = 0;
    int bangs = 1;
    ft::ActorId at;
    bool throws = false;
};

struct Bang {
    int sound = 0;
};
struct Whisper {};
struct Speech {
    std::string text;
};

struct Played {
    int sound;
    ft::ActorId actor;
    int shots;
    Verdicts verdicts;
};

struct Log {
    std::vector<Played> played;
    int whispers = 0;
    int simulations = 0;
    bool in_command = false;

    [[nodiscard]] std::vector<int> sounds() const {
        std::vector<int> sounds(played.size());
        std::ranges::transform(played, sounds.begin(), &Played::sound);
        return sounds;
    }
};

constexpr int fuse_sound = 77;
constexpr int trigger_sound = 88;

Verdict fire(ft::Actor hero, const Fire& fire, ft::Step& step) {
    Log& log = *step.world().context<Log>();
    ++log.simulations;
    ++hero.edit<Gun>().shots;
    log.in_command = true;
    if (fire.delay > 0) {
        hero.edit<Gun>().fuse = step.tick() + fire.delay;
        hero.edit<Gun>().fuse_key = ft::ScopedPredictionWindow(step).key().current;
    } else if (!hero.get<Secret>().muffled) {
        for (int i = 0; i < fire.bangs; ++i)
            (fire.at ? step.world().find(fire.at) : hero).emit(Bang{fire.sound});
    }
    if (fire.throws) step.world().spawn("Grenade");
    log.in_command = false;
    return hero.get<Secret>().jammed || fire.sound < 0 ? Verdict{7} : Verdict::accepted;
}

/// Carries a key across a wait, as an ability does.
void burn_fuses(ft::Step& step) {
    for (const ft::Actor hero : step.actors<Gun>()) {
        const Gun& gun = hero.get<Gun>();
        if (gun.fuse_key == 0 || gun.fuse != step.tick() || hero.get<Secret>().muffled) continue;
        const ft::ScopedPredictionWindow window(step, {gun.fuse_key}, hero);
        hero.emit(Bang{fuse_sound});
    }
}

void hear(ft::Actor actor, const Bang& bang, const ft::Prediction& outcome) {
    Log& log = *actor.world().context<Log>();
    EXPECT_FALSE(log.in_command);
    log.played.push_back({bang.sound, actor.id(), actor.get<Gun>().shots});
    const auto note = [&log, index = log.played.size() - 1](Verdict verdict) {
        log.played[index].verdicts.push_back(verdict);
    };
    outcome.on_accepted([note] { note(Verdict::accepted); }).on_rejected(note);
}

ft::Game make_game(bool reliable = true) {
    ft::Game game({.name = "events"});
    game.component<Gun>("Gun")
        .field("shots", &Gun::shots)
        .field("nudges", &Gun::nudges)
        .field("fuse", &Gun::fuse)
        .field("fuse_key", &Gun::fuse_key);
    game.component<Secret>("Secret");
    game.input<Trigger>()
        .field("pulled", &Trigger::pulled)
        .field("tapped", &Trigger::tapped, ft::Range{0, 2}, ft::press);
    game.command<Fire>("Fire")
        .field("sound", &Fire::sound)
        .field("delay", &Fire::delay)
        .field("bangs", &Fire::bangs)
        .field("at", &Fire::at)
        .field("throws", &Fire::throws);
    game.event<Bang>("Bang", {.reliable = reliable}).field("sound", &Bang::sound);
    game.event<Whisper>("Whisper", {.when = ft::when::owner});
    game.actor<Gun, Secret>("Hero", {.visible = ft::when::owner || !ft::when::switched("hidden")})
        .on_input([](ft::Actor hero, const Trigger& trigger, ft::Step& /*step*/) {
            if (trigger.pulled) hero.emit(Bang{trigger_sound});
            if (trigger.tapped != 0) hero.emit(Bang{trigger.tapped});
            if (trigger.tapped == 2) ++hero.edit<Gun>().shots;
        })
        .on_command(fire)
        .on_event(hear)
        .on_event([](ft::Actor hero, const Whisper& /*whisper*/) {
            ++hero.world().context<Log>()->whispers;
        });
    game.actor<Gun>("Grenade", {.remote_role = ft::Role::autonomous_proxy})
        .on_event(hear)
        .on_tick([](ft::Actor grenade, ft::Step& /*step*/) {
            const int age = ++grenade.edit<Gun>().shots;
            if (age == 2 || age == 30) grenade.emit(Bang{age});
            if (age == 30) grenade.destroy();
        });
    game.system(ft::Phase::abilities, burn_fuses);
    return game;
}

struct Guest {
    explicit Guest(ft::TestBed& bed) : client(bed.join()), hero(bed.world().spawn("Hero")) {
        client.world().set_context(log);
        bed.player(client).control(hero);
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): keeping a prediction is optional.
    ft::Prediction fire(const Fire& fire) const { return client.pawn().command(fire); }

    Log log;
    ft::Client& client;
    ft::Actor hero;  // The server's.
};

struct Match {
    explicit Match(ft::TestBedOptions options = {}, bool reliable = true)
        : bed(make_game(reliable), with_latency(std::move(options))) {
        bed.world().set_context(log);
        bed.run(1s);
    }

    static ft::TestBedOptions with_latency(ft::TestBedOptions options) {
        options.link.latency = 100ms;
        options.encrypted = false;
        return options;
    }

    Log log;
    ft::TestBed bed;
    Guest owner{bed};
    Guest other{bed};
};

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
