#include <fmt/format.h>

#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

template <To to, bool reliable>
struct Message {
    int number = 0;
    std::vector<std::uint8_t> load;
    ActorId about;
};

using Ask = Message<To::server, true>;
using Poke = Message<To::server, false>;
using Tell = Message<To::owner, true>;
using Hint = Message<To::owner, false>;
using Announce = Message<To::all, true>;
using Flash = Message<To::all, false>;

struct Clock {
    int time = 0;
};

constexpr int forbidden = 13;

template <To to, bool reliable>
void describe(Game& game, const char* name, double max_rate, ClassBuilder radio) {
    using Call = Message<to, reliable>;
    auto rpc = game.rpc<Call>(name, {.to = to, .reliable = reliable, .max_rate = max_rate})
                   .field("number", &Call::number, Range{0, 100'000})
                   .field("load", &Call::load, MaxBytes{max_value_bytes})
                   .field("about", &Call::about);
    if (to == To::server)
        rpc.validate([](Actor /*radio*/, const Call& call) { return call.number != forbidden; });
    radio.on_call([](Actor actor, const Call& call, Player sender) {
        std::string line = std::to_string(call.number);
        if (sender) line += fmt::format(" from {}", static_cast<int>(sender.id()));
        if (call.about) line += actor.world().find(call.about) ? " resolved" : " unresolved";
        Journal::write(actor, line);
    });
}

/// A radio has functions and no variables.
Game radios(double max_rate = 10'000) {
    Game game({.name = "radios"});
    const ClassBuilder radio = game.actor<>("Radio");
    describe<To::server, true>(game, "Ask", max_rate, radio);
    describe<To::server, false>(game, "Poke", max_rate, radio);
    describe<To::owner, true>(game, "Tell", max_rate, radio);
    describe<To::owner, false>(game, "Hint", max_rate, radio);
    describe<To::all, true>(game, "Announce", max_rate, radio);
    describe<To::all, false>(game, "Flash", max_rate, radio);
    game.actor<>("Secret", {.visible = when::owner});
    return game;
}

/// A server and two clients, of which the first owns a radio.
struct Station {
    explicit Station(const TestBedOptions& options = {}, const Game& game = radios())
        : bed(game, options) {
        bed.world().set_context(on_server);
        radio.set_owner(bed.player(owner));
        bed.run(2s);
    }

    [[nodiscard]] Actor radio_at(const Client& client) const {
        return client.world().find(radio.id());
    }
    PlayerStats stats() { return bed.server().stats(bed.player(owner)); }

    /// The machines on which a call ran, after "refused" if its caller got an error.
    template <class Call>
    std::string where(Actor caller) {
        std::string places = caller.call(Call{}) ? "" : "refused ";
        bed.run(500ms);
        for (std::size_t i = on_server.take().size(); i > 0; --i) places += "server ";
        for (std::size_t i = on_owner.take().size(); i > 0; --i) places += "owner ";
        for (std::size_t i = on_other.take().size(); i > 0; --i) places += "other ";
        return places.empty() ? "nowhere" : places.substr(0, places.size() - 1);
    }

    /// For calls to the server, the owner and all. Reliable and unreliable ones must agree.
    Lines row(Actor caller) {
        const Lines reliable{where<Ask>(caller), where<Tell>(caller), where<Announce>(caller)};
        EXPECT_EQ((Lines{where<Poke>(caller), where<Hint>(caller), where<Flash>(caller)}),
                  reliable);
        return reliable;
    }

    Journal on_server, on_owner, on_other;
    TestBed bed;
    Client& owner = join(bed, on_owner);
    Client& other = join(bed, on_other);
    Actor radio = bed.world().spawn("Radio");
};

TEST(Functions, CalledOnADedicatedServer) {
    Station station;
    EXPECT_EQ(station.row(station.radio), (Lines{"server", "owner", "server owner other"}));
    station.radio.set_owner(Player{});
    EXPECT_EQ(station.row(station.radio), (Lines{"server", "nowhere", "server owner other"}));
}

TEST(Functions, CalledOnAListenServer) {
    Station station({.server = {.host = true}});
    EXPECT_EQ(station.row(station.radio), (Lines{"server", "owner", "server owner other"}));
    World& world = station.bed.world();
    station.radio.set_owner(world.find(world.local_player()));
    EXPECT_EQ(station.row(station.radio), (Lines{"server", "server", "server owner other"}));
}

TEST(Functions, CalledOnAClient) {
    Station station;
    EXPECT_EQ(station.row(station.radio_at(station.owner)),
              (Lines{"server", "nowhere", "nowhere"}));
    EXPECT_EQ(station.row(station.radio_at(station.other)),
              (Lines{"refused", "nowhere", "nowhere"}));
    EXPECT_EQ(station.row(station.other.world().spawn("Radio")),
              (Lines{"other", "other", "other"}));
}

TEST(Functions, CalledInAStandaloneGame) {
    Journal journal;
    Result<Server> server = Server::create(radios(), nullptr, {.host = true}, {});
    ASSERT_TRUE(server);
    World& world = server->world();
    world.set_context(journal);
    const Actor radio = world.spawn("Radio");
    EXPECT_TRUE(radio.call(Tell{1}));
    radio.set_owner(world.find(world.local_player()));
    EXPECT_TRUE(radio.call(Ask{2}) && radio.call(Tell{3}) && radio.call(Announce{4}));
    EXPECT_TRUE(radio.call(Poke{5}) && radio.call(Hint{6}) && radio.call(Flash{7}));
    EXPECT_TRUE(radio.call(Ask{forbidden}));
    EXPECT_EQ(journal.lines, (Lines{"2 from 1", "3", "4", "5 from 1", "6", "7"}));
}

TEST(Functions, ACallToTheOwnerGoesToWhoeverOwnedTheActorThen) {
    Station station;
    EXPECT_TRUE(station.radio.call(Tell{1}));
    station.radio.set_owner(station.bed.player(station.other));
    EXPECT_TRUE(station.radio.call(Tell{2}));
    station.bed.run(500ms);
    EXPECT_EQ(station.on_owner.lines, Lines{"1"});
    EXPECT_EQ(station.on_other.lines, Lines{"2"});
}

TEST(Functions, TheServerDropsAndCountsACallFromAFormerOwner) {
    Station station({.link = slow_link});
    EXPECT_TRUE(station.radio_at(station.owner).call(Ask{1}));
    station.radio.set_owner(station.bed.player(station.other));
    station.bed.run(1s);
    EXPECT_TRUE(station.radio_at(station.other).call(Ask{2}));
    EXPECT_FALSE(station.radio_at(station.owner).call(Ask{3}));
    station.bed.run(1s);
    EXPECT_EQ(station.on_server.lines, Lines{"2 from 2"});
    EXPECT_EQ(station.stats().calls_not_owned, 1U);
    EXPECT_EQ(problems(station.bed),
              Lines{"cannot call Ask on a Radio that this client does not own"});
}

TEST(Functions, TheServerDropsAndCountsAnInvalidCall) {
    Station station;
    for (const int number : {12, forbidden, 14})
        EXPECT_TRUE(station.radio_at(station.owner).call(Ask{number}));
    station.bed.run(500ms);
    EXPECT_EQ(station.on_server.lines, (Lines{"12 from 1", "14 from 1"}));
    EXPECT_EQ(station.stats().calls_invalid, 1U);
}

TEST(Functions, EachHasARateLimitWithABurstOfOneSecond) {
    Station station({}, radios(5));
    const auto taken_of_eight = [&]<class Call>(Call call, Duration wait) {
        for (int i = 0; i < 8; ++i) EXPECT_TRUE(station.radio_at(station.owner).call(call));
        station.bed.run(wait);
        return station.on_server.take().size();
    };
    EXPECT_EQ(taken_of_eight(Ask{}, 250ms), 5U);
    EXPECT_EQ(taken_of_eight(Poke{}, 250ms), 5U);
    EXPECT_EQ(taken_of_eight(Ask{}, 5s), 2U);
    EXPECT_EQ(taken_of_eight(Ask{}, 250ms), 5U);
    EXPECT_EQ(station.stats().calls_over_rate, 3U + 3 + 6 + 3);
}

TEST(Functions, ReliableOnesKeepTheirOrderAcrossActorsUnderLoss) {
    Station station(lossy(1));
    Lines down;
    Lines up;
    for (int number = 100; number < 300; ++number) {
        const Actor other = station.bed.world().spawn("Radio");
        EXPECT_TRUE(number % 2 == 0 ? other.call(Announce{number})
                                    : station.radio.call(Tell{number}));
        EXPECT_TRUE(station.radio_at(station.owner).call(Ask{number}));
        down.push_back(std::to_string(number));
        up.push_back(down.back() + " from 1");
        station.bed.run_ticks(number % 3);
    }
    station.bed.run(5s);
    EXPECT_EQ(station.on_owner.lines, down);
    std::erase_if(station.on_server.lines,
                  [](const std::string& line) { return line.size() == 3; });
    EXPECT_EQ(station.on_server.lines, up);
}

TEST(Functions, UnreliableOnesRunAtMostOnceAndInOrder) {
    Station station(lossy(1));
    for (int number = 100; number < 300; ++number) {
        EXPECT_TRUE(station.radio.call(Hint{number}));
        EXPECT_TRUE(station.radio_at(station.owner).call(Poke{number}));
        station.bed.run_ticks(1);
    }
    station.bed.run(2s);
    for (const Lines& lines : {station.on_owner.lines, station.on_server.lines}) {
        EXPECT_EQ(std::ranges::adjacent_find(lines, std::greater_equal{}), lines.end());
        EXPECT_TRUE(lines.size() > 100 && lines.size() < 200) << lines.size();
    }
}

TEST(Functions, AnArgumentThatAViewerMayNotSeeIsUnresolvedThere) {
    Station station(lossy(1));
    const Actor secret = station.bed.world().spawn("Secret");
    secret.set_owner(station.bed.player(station.owner));
    station.bed.run(2s);
    EXPECT_TRUE(station.radio.call(Announce{.number = 1, .about = secret.id()}));
    EXPECT_TRUE(station.radio.call(Announce{2}));
    station.bed.run(2s);
    EXPECT_EQ(station.on_owner.lines, (Lines{"1 resolved", "2"}));
    EXPECT_EQ(station.on_other.lines, (Lines{"1 unresolved", "2"}));
}

TEST(Functions, AnOversizedCallIsRefusedAndLaterOnesArrive) {
    Station station;
    const Actor radio = station.radio_at(station.owner);
    const auto load = [](std::size_t size) { return std::vector<std::uint8_t>(size); };
    EXPECT_FALSE(station.radio.call(Tell{1, load(max_value_bytes)}));
    EXPECT_FALSE(station.radio.call(Hint{2, load(1000)}));
    EXPECT_FALSE(radio.call(Ask{3, load(max_value_bytes + 1)}));
    EXPECT_TRUE(station.radio.call(Tell{4, load(max_value_bytes - 8)}));
    EXPECT_TRUE(radio.call(Ask{200'000}));
    station.bed.run(5s);
    EXPECT_EQ(station.on_owner.lines, Lines{"4"});
    EXPECT_EQ(station.on_server.lines, Lines{"100000 from 1"});
    EXPECT_EQ(problems(station.bed), (Lines{"Tell takes 131079 bytes, and the limit is 131072",
                                            "Hint takes 1005 bytes, and the limit is 1000",
                                            "Ask.load is longer than its description allows",
                                            "Ask.number was out of range, and was clamped"}));
}

template <class Call>
int calls_until_refused(Actor actor) {
    int calls = 0;
    while (calls < 100'000 && actor.call(Call{})) ++calls;
    return calls;
}

TEST(Functions, AClientsFullQueueRefusesCallsUntilItHasDrained) {
    Station station;
    EXPECT_EQ(calls_until_refused<Ask>(station.radio_at(station.owner)), 8192);
    station.bed.run(5s);
    EXPECT_EQ(station.on_server.take().size(), 8192U);
    EXPECT_EQ(station.where<Ask>(station.radio_at(station.owner)), "server");
}

TEST(Functions, TheServerRefusesCallsPastItsLimitForATickAndShedsUnreliableOnes) {
    Station station;
    EXPECT_EQ(calls_until_refused<Hint>(station.radio), 16384);
    station.bed.run(5s);
    const std::size_t arrived = station.on_owner.take().size();
    EXPECT_TRUE(arrived > 0 && arrived <= 8192) << arrived;
    EXPECT_EQ(station.where<Hint>(station.radio), "owner");
}

TEST(Functions, AClientThatFallsTooFarBehindItsReliableCallsIsDisconnected) {
    Station station;
    for (int i = 0; i <= 8192; ++i) ASSERT_TRUE(station.radio.call(Tell{}));
    station.bed.run(1s);
    ASSERT_TRUE(station.owner.disconnected());
    EXPECT_EQ(station.owner.disconnected()->reason, DisconnectReason::too_slow);
    EXPECT_TRUE(station.other.playing());
    EXPECT_EQ(station.radio_at(station.owner).call(Ask{}).error().code, ErrorCode::disconnected);
}

TEST(Functions, AResimulationSendsNone) {
    int first_runs = 0;
    Game game = radios();
    game.component<Clock>("Clock").field("time", &Clock::time);
    game.actor<Clock>("Hero")
        .on_call([](Actor hero, const Ask& /*ask*/) { Journal::write(hero, "asked"); })
        .on_tick([&](Actor hero, Step& step) {
            if (hero.role() == Role::authority || hero.get<Clock>().time < 0) return;
            EXPECT_TRUE(hero.call(Ask{}));
            first_runs += step.resimulating() ? 0 : 1;
        });
    Station station({.link = slow_link}, game);
    const Actor hero = station.bed.world().spawn("Hero");
    station.bed.player(station.owner).control(hero);
    for (const int time : {1, 2, 3, -1}) {
        hero.edit<Clock>().time = time;
        station.bed.run(1s);
    }
    EXPECT_EQ(station.owner.stats().corrections, 3U);
    EXPECT_GT(first_runs, 150);
    EXPECT_EQ(std::ssize(station.on_server.lines), first_runs);
}

/// Its calls carry the time on their clock, and insist on finding that time or a later one.
Game clocks(const ClassOptions& options) {
    Game game = radios();
    game.component<Clock>("Clock").field("time", &Clock::time);
    const auto check = [](Actor clock, int time) {
        EXPECT_TRUE(clock);
        EXPECT_GE(clock.get<Clock>().time, time);
    };
    game.actor<Clock>("Clock", options)
        .on_call([=](Actor clock, const Flash& flash) { check(clock, flash.number); })
        .on_call([=](Actor clock, const Announce& announce) {
            check(clock, announce.number);
            Journal::write(clock, std::to_string(announce.number));
        });
    return game;
}

TEST(Functions, RunBetweenTheSpawnAndTheEndOfAnActorThatLivedForOneTick) {
    Station station(lossy(1), clocks({}));
    const Actor clock = station.bed.world().spawn("Clock", Clock{7});
    EXPECT_TRUE(clock.call(Announce{7}));
    clock.destroy();
    station.bed.run(3s);
    EXPECT_EQ(station.on_other.lines, Lines{"7"});
    EXPECT_TRUE(converged(station.bed));
}

TEST(Functions, RunAfterTheirActorsStateAndBeforeItsEndUnderHeavyLoss) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TestBedOptions options = lossy(seed);
        options.link.loss = 0.4;
        Station station(options, clocks({.update_rate = seed % 2 == 0 ? 2.0 : 0.0}));
        Actor clock;
        for (int time = 1; time <= 300; ++time) {
            if (!clock) clock = station.bed.world().spawn("Clock");
            if (random.chance(0.2)) station.bed.player(station.owner).control(clock);
            if (random.chance(0.05)) clock.set_dormant(true);
            clock.edit<Clock>().time = time;
            if (random.chance(0.3)) {
                ASSERT_TRUE(clock.call(Announce{time}));
            }
            if (random.chance(0.3)) {
                ASSERT_TRUE(clock.call(Flash{time}));
            }
            if (random.chance(0.1) || time == 300) clock.destroy();
            station.bed.run_ticks(random.below(3));
        }
        station.bed.run(10s);
        EXPECT_EQ(station.on_owner.lines, station.on_server.lines);
        EXPECT_EQ(station.on_other.lines, station.on_server.lines);
        EXPECT_TRUE(converged(station.bed));
    }
}

}  // namespace
}  // namespace ft
