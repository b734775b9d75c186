#include <numeric>

#include "playground.hpp"

namespace ft::playground {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int max_undecided = 128;

class Commands : public testing::Test, public Scene {
protected:
    void SetUp() override { warm_up(); }

    /// Casts, and notes each delegate as it fires.
    Prediction cast(const Cast& spell, const Prediction& base = {}) {
        const auto note = [this, id = spell.id](const char* what) {
            return [this, id, what](auto...) { fired.push_back(what + std::to_string(id)); };
        };
        return pawn()
            .command(spell, base)
            .on_accepted(note("accepted "))
            .on_rejected(note("rejected "))
            .on_caught_up(note("caught up "))
            .on_rejected_or_caught_up(note("either "));
    }

    void delay_uplink(Duration duration) {
        cut_uplink();
        bed.run(duration);
        mend();
        bed.run(1s);
    }

    [[nodiscard]] int mana() const { return pawn().get<Purse>().mana; }

    std::vector<std::string> fired;
};

TEST_F(Commands, RunAtOnceOnTheClientAndOnTheSameTickOnTheServer) {
    const Prediction prediction = cast({.cost = 30});
    run_client_tick();
    const Tick tick = client.world().tick();
    EXPECT_EQ(mana(), full_mana - 30);
    EXPECT_EQ(hero.get<Purse>().mana, full_mana);
    EXPECT_EQ(prediction.verdict(), std::nullopt);
    bed.run(1s);
    ASSERT_EQ(on_server.castings.size(), 1);
    EXPECT_EQ(on_server.castings[0].tick, tick);
    EXPECT_EQ(on_server.castings[0].stamp, tick);
    EXPECT_EQ(prediction.verdict(), Verdict::accepted);
    EXPECT_EQ(corrections(), 0);
}

TEST_F(Commands, RunOnceAndInOrderUnderLossAndAcrossTheKeyMapsWraparound) {
    const Faults bad{.latency = 50ms, .loss = 0.25, .duplicates = 0.2, .reordering = 0.2};
    bed.link(client).set_faults(bad, bad);
    std::vector<int> ids(700);
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<Prediction> predictions;
    std::set<std::uint64_t> keys;
    for (const int id : ids) {
        if (id % 7 == 0) on_server.vetoes.insert(id);
        predictions.push_back(cast({id}));
        keys.insert(predictions.back().key().current);
        bed.run_ticks(1);
    }
    expect_convergence();
    EXPECT_EQ(on_server.ids(), ids);
    EXPECT_EQ(keys.size(), ids.size());
    EXPECT_GT(predictions.front().key().root_number(), predictions.back().key().root_number());
    for (const int id : ids)
        EXPECT_EQ(predictions[id].verdict(), id % 7 == 0 ? vetoed : Verdict::accepted) << id;
    EXPECT_EQ(mana(), full_mana - 600);
}

TEST_F(Commands, ALateOneRunsOnArrivalWithItsStampAndThatTicksInput) {
    input.move = {0, 1};
    const Prediction prediction = cast({.cost = 30});
    cut_uplink();
    run_client_tick();
    const Tick stamp = client.world().tick();
    input.move = {1, 0};
    EXPECT_FALSE(bed.run_until([&] { return mana() != full_mana - 30; }, 300ms));
    mend();
    EXPECT_FALSE(bed.run_until([&] { return mana() != full_mana - 30; }, 1s));
    ASSERT_EQ(on_server.castings.size(), 1);
    EXPECT_GT(on_server.castings[0].tick, stamp + 10);
    EXPECT_EQ(on_server.castings[0].stamp, stamp);
    EXPECT_EQ(on_server.castings[0].move, glm::vec2(0, 1));
    EXPECT_EQ(prediction.verdict(), Verdict::accepted);
}

TEST_F(Commands, OnePastTheLatenessLimitIsRejected) {
    const Prediction prediction = cast({.cost = 30});
    delay_uplink(700ms);
    EXPECT_EQ(prediction.verdict(), Verdict::too_late);
    EXPECT_THAT(on_server.castings, IsEmpty());
    EXPECT_EQ(mana(), full_mana);
}

TEST_F(Commands, OneIssuedAfterALongFrameIsOnTime) {
    bed.pause(client);
    bed.run(1s);
    const Prediction prediction = cast({});
    bed.pause(client, false);
    bed.run(1s);
    EXPECT_EQ(prediction.verdict(), Verdict::accepted);
    ASSERT_EQ(on_server.castings.size(), 1);
    EXPECT_EQ(on_server.castings[0].tick, on_server.castings[0].stamp);
}

TEST_F(Commands, ARejectionUndoesItsChangesAndKeepsThoseOfLaterOnes) {
    on_server.vetoes = {1};
    cast({.id = 1, .cost = 100});
    bed.run_ticks(3);
    cast({.id = 2, .cost = 7});
    ASSERT_TRUE(bed.run_until([&] { return !fired.empty(); }));
    EXPECT_EQ(mana(), full_mana - 7);
    expect_convergence();
    EXPECT_EQ(hero.get<Purse>().mana, full_mana - 7);
    EXPECT_EQ(corrections(), 1);
    EXPECT_EQ(client.stats().commands_rejected, 1);
}

TEST_F(Commands, OneThatFailsOnTheClientIsNeverSent) {
    const Prediction failed = cast({.id = 1, .cost = full_mana + 1});
    const Prediction dependent = cast({2}, failed);
    const Prediction next = cast({3});
    bed.run(1s);
    EXPECT_EQ(failed.verdict(), out_of_mana);
    EXPECT_EQ(dependent.verdict(), Verdict::base_rejected);
    EXPECT_THAT(on_server.ids(), ElementsAre(3));
    EXPECT_EQ(on_server.castings.at(0).keys[0], next.key());
    EXPECT_EQ(client.stats().commands_sent, 1);
}

TEST_F(Commands, FallWithTheirBase) {
    on_server.vetoes = {1};
    const Prediction base = cast({1});
    bed.run_ticks(2);
    const Prediction child = cast({.id = 2, .cost = 10}, base);
    bed.run_ticks(2);
    const Prediction grandchild = cast({.id = 3, .cost = 10}, child);
    ASSERT_TRUE(bed.run_until([&] { return base.verdict().has_value(); }));
    EXPECT_EQ(mana(), full_mana);
    bed.run(1s);
    EXPECT_EQ(child.key().base, base.key().current);
    EXPECT_EQ(child.verdict(), Verdict::base_rejected);
    EXPECT_EQ(grandchild.verdict(), Verdict::base_rejected);
    EXPECT_THAT(on_server.ids(), ElementsAre(1));
}

TEST_F(Commands, SeeTheSameBaseOnBothSidesWhetherOrNotItIsDecided) {
    const Prediction base = cast({1});
    cast({2}, base);
    bed.run(1s);
    cast({3}, base);
    bed.run(1s);
    ASSERT_THAT(on_server.ids(), ElementsAre(1, 2, 3));
    EXPECT_EQ(on_server.castings[1].keys[0].base, base.key().current);
    for (std::size_t i = 0; i < 3; ++i)
        EXPECT_EQ(on_server.castings[i].keys[0].base, on_client.castings[i].keys[0].base);
}

TEST_F(Commands, PastTheLimitOfUndecidedOnesAreRefusedAndTheRestAllRun) {
    for (int id = 0; id < max_undecided; ++id) cast({id});
    EXPECT_EQ(cast({}).verdict(), Verdict::too_many);
    expect_convergence();
    ASSERT_EQ(on_server.castings.size(), max_undecided);
    EXPECT_EQ(on_server.castings[31].tick, on_server.castings[0].tick);
    EXPECT_EQ(on_server.castings[32].tick, on_server.castings[0].tick + 1);
    EXPECT_EQ(mana(), full_mana - max_undecided);
}

TEST_F(Commands, LargeOnesTakeTurnsAndOneOverTheLimitIsReported) {
    for (int id = 0; id < 5; ++id) cast({.id = id, .words = std::string(380, 'a')});
    EXPECT_EQ(cast({.words = std::string(400, 'a')}).verdict(), Verdict::not_allowed);
    expect_convergence();
    EXPECT_THAT(on_server.ids(), ElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(problems(), ElementsAre(testing::AllOf(HasSubstr("Cast"), HasSubstr("400"))));
}

TEST_F(Commands, AreNotAllowedOnAnActorThatIsNoLongerThePlayers) {
    bed.player(client).release(hero);
    const Prediction in_flight = cast({});
    bed.run(1s);
    EXPECT_EQ(in_flight.verdict(), Verdict::not_allowed);
    EXPECT_EQ(cast({}).verdict(), Verdict::not_allowed);
    EXPECT_THAT(on_server.castings, IsEmpty());
    expect_convergence();
}

TEST_F(Commands, NestedWindowsGiveTheSameKeysOnBothSidesAndInResimulations) {
    const Prediction prediction = cast({});
    hero.edit<Body>().position.x = 5;
    bed.run(1s);
    const std::vector<PredictionKey> keys = on_server.castings.at(0).keys;
    const PredictionKey key = prediction.key();
    EXPECT_THAT(keys, ElementsAre(key, key.dependent(0), key.dependent(0).dependent(0), key,
                                  key.dependent(1)));
    EXPECT_EQ(keys[2].base, keys[1].current);
    EXPECT_EQ(std::set({keys[0].current, keys[1].current, keys[2].current, keys[4].current}).size(),
              4);
    ASSERT_EQ(on_client.castings.size(), 2);
    for (const Casting& casting : on_client.castings) EXPECT_EQ(casting.keys, keys);
}

TEST_F(Commands, TheServersOwnHaveKeysThatNoClientHas) {
    const Prediction theirs = cast({1});
    const Prediction ours = hero.command(Cast{2});
    bed.run(1s);
    EXPECT_EQ(ours.verdict(), Verdict::accepted);
    EXPECT_EQ(ours.key().origin(), PredictionKey::Origin::server);
    EXPECT_EQ(theirs.key().origin(), PredictionKey::Origin::command);
    EXPECT_NE(ours.key(), theirs.key());
    EXPECT_EQ(mana(), full_mana - 2);
}

TEST_F(Commands, DelegatesRunRejectionsNewestFirstThenAcceptancesThenCatchingUp) {
    on_server.vetoes = {1, 3};
    for (const int id : {1, 2, 3}) cast({id});
    bed.run(2s);
    EXPECT_THAT(fired, ElementsAre("rejected 3", "either 3", "rejected 1", "either 1", "accepted 2",
                                   "caught up 1", "caught up 2", "either 2", "caught up 3"));
}

TEST_F(Commands, ADelegateThatIsAddedLateFiresAtOnce) {
    const Prediction prediction = pawn().command(Cast{});
    bed.run(1s);
    int calls = 0;
    prediction.on_accepted([&] { calls += 1; })
        .on_rejected([&](Verdict /*why*/) { calls += 10; })
        .on_caught_up([&] { calls += 100; })
        .on_rejected_or_caught_up([&] { calls += 1000; });
    EXPECT_EQ(calls, 1101);
    bed.run(1s);
    EXPECT_EQ(calls, 1101);
}

TEST_F(Commands, ADelegateMayIssueAnotherOrDisconnect) {
    Prediction last;
    cast({1}).on_accepted([&] {
        cast({2}).on_accepted([&] {
            last = cast({3});
            client.disconnect();
        });
    });
    bed.run(1s);
    EXPECT_THAT(on_server.ids(), ElementsAre(1, 2));
    EXPECT_EQ(last.verdict(), Verdict::disconnected);
}

TEST_F(Commands, AllEndOnceWhenTheClientLeaves) {
    const Prediction sent = cast({1});
    run_client_tick();
    const Prediction unsent = cast({2});
    client.disconnect();
    EXPECT_EQ(sent.verdict(), Verdict::disconnected);
    EXPECT_EQ(unsent.verdict(), Verdict::disconnected);
    bed.run(1s);
    EXPECT_THAT(fired, ElementsAre("rejected 2", "either 2", "rejected 1", "either 1",
                                   "caught up 1", "caught up 2"));
    EXPECT_EQ(client.pawn().command(Cast{}).verdict(), Verdict::disconnected);
}

TEST_F(Commands, AllEndWhenTheConnectionTimesOut) {
    const Prediction prediction = cast({.id = 1, .bolts = 1});
    cut_downlink();
    ASSERT_TRUE(bed.run_until([&] { return client.disconnected().has_value(); }));
    EXPECT_EQ(prediction.verdict(), Verdict::disconnected);
    EXPECT_THAT(fired, ElementsAre("rejected 1", "either 1", "caught up 1"));
    EXPECT_THAT(on_client.bolt_ends, ElementsAre(EndReason::rejected));
}

TEST_F(Commands, OneIssuedByASamplerThatThenDisconnectsEnds) {
    Prediction prediction;
    client.sample<Input>([&] {
        prediction = cast({});
        client.disconnect();
        return Input{};
    });
    bed.run(1s);
    EXPECT_EQ(prediction.verdict(), Verdict::disconnected);
}

TEST(PredictionWindows, OneWithoutAKeyDoesNotCloseTheCommands) {
    Game pausing = game();
    pausing.actor<Purse>("Pauser").on_command([](Actor actor, const Cast& /*cast*/, Step& step) {
        const ScopedPredictionWindow unkeyed(step, PredictionKey{});
        const ScopedPredictionWindow inner(step);
        return actor.role() == Role::authority ? vetoed : Verdict::accepted;
    });
    TestBed bed(pausing);
    bed.server().on_join([&](Player player) { player.control(bed.world().spawn("Pauser")); });
    const Prediction prediction = bed.join().pawn().command(Cast{});
    bed.run(1s);
    EXPECT_EQ(prediction.verdict(), vetoed);
}

}  // namespace
}  // namespace ft::playground
