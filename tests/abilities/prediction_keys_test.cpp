#include "abilities/prediction.hpp"

// What passes between the two runs of an ability: keys, targets, and the points where they meet.

namespace ft::test::predicted {
namespace {

/// Takes its target only after a wind-up.
struct Throw {
    Next wind_up(Run& run) {
        say_key(run);
        return run.commit() ? run.wait(1s, &Throw::aim) : run.cancel();
    }
    Next aim(Run& run) { return run.wait_target(&Throw::hit); }
    Next hit(Run& run) {
        say_key(run);
        for (const Actor& target : run.targets()) run.apply("Cut", target);
        return run.end();
    }

    static void say_key(const Run& run) {
        const PredictionKey key = run.step().key();
        say(run, fmt::format("key {} {} {:x}", static_cast<int>(key.origin()), key.root_number(),
                             key.current));
    }
};

void describe_throw(Game& game) {
    ability<Throw>(game, "Throw")
        .step("wind_up", &Throw::wind_up)
        .step("aim", &Throw::aim)
        .step("hit", &Throw::hit);
}

Rules throwing() {
    return rules_with({.abilities = {{.name = "Throw",
                                      .cost = {{"Mana", 20}},
                                      .blocked_by = {"State.Stunned"},
                                      .patience = 2}}});
}

TEST(PredictedKeys, CachedTargetDataIsUsedUnderTheActivationsKeyWithNoSecondVerdict) {
    Duel duel(throwing(), describe_throw);
    listen_to_steps(duel);
    Lines fired;
    const Prediction cast = duel.mine().activate("Throw");
    note_delegates(cast, fired);
    note_delegates(duel.mine().send_target("Throw", at(duel.dummy)), fired);
    duel.bed.run(500ms);
    const Lines verdicts{"accepted", "accepted", "caught up", "caught up"};
    EXPECT_EQ(fired, verdicts);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 100);

    duel.bed.run(2s);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 70);
    EXPECT_EQ(fired, verdicts);
    const Lines keys = only(heard_by_server(duel), "key");
    EXPECT_EQ(only(keys, fmt::format("key 1 {} ", cast.key().root_number())).size(), 2);
    EXPECT_NE(keys.front(), keys.back());
    EXPECT_EQ(only(heard_by(duel, duel.owner), "key"), keys);
    expect_no_correction(duel);
}

TEST(PredictedKeys, WhatTheServerStartsHasItsKeyOnBothSides) {
    Duel duel(throwing(), describe_throw);
    listen_to_steps(duel);
    const Prediction cast = duel.truth().activate("Throw", at(duel.dummy));
    duel.bed.run(2s);
    EXPECT_EQ(cast.key().origin(), PredictionKey::Origin::server);
    const Lines keys = only(heard_by_server(duel), "key 3 ");
    ASSERT_EQ(keys.size(), 2);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "key"), Lines{keys.back()});
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Hit"});
    expect_agreement(duel);
}

TEST(PredictedKeys, SeveralStepsRollBackThoughVerdictsAreLostRepeatedAndReordered) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        SCOPED_TRACE(seed);
        Duel duel(throwing(), describe_throw, over(stormy, seed));
        Lines fired;
        duel.truth().apply("Stun");
        note_delegates(duel.mine().activate("Throw"), fired);
        duel.predict();
        duel.mine().send_target("Throw", at(duel.dummy));
        duel.bed.run(1500ms);
        note_delegates(duel.mine().activate("Throw"), fired);
        duel.predict();
        duel.mine().send_target("Throw", at(duel.dummy));
        duel.bed.run(3s);
        EXPECT_EQ(fired, (Lines{"blocked", "caught up", "accepted", "caught up"}));
        EXPECT_EQ(duel.mine().attribute("Mana"), 80);
        EXPECT_EQ(Duel::seen(duel.owner, duel.dummy).attribute("Health"), 70);
        EXPECT_EQ(heard_by(duel, duel.owner), (Lines{"start Throw", "rejected Throw", "start Throw",
                                                     "burst Cue.Hit", "ended Throw"}));
        expect_agreement(duel);
    }
}

TEST(PredictedTargets, AnActivationItsTargetAndItsEndTravelInOneDatagram) {
    Duel duel(rules_with(
        {.abilities = {
             {.name = "Shot", .steps = {{Kind::wait_target}, on_target("Cut"), wait_for(5s)}}}}));
    const FaultStats& sent = duel.bed.link(duel.owner).outgoing_stats();
    duel.mine().activate("Shot");
    duel.mine().send_target("Shot", at(duel.dummy));
    duel.mine().end("Shot");
    std::uint64_t before = 0;
    ASSERT_TRUE(duel.bed.run_until([&] {
        if (duel.owner.stats().commands_sent == 0) before = sent.offered;
        return duel.owner.stats().commands_sent > 0;
    }));
    ASSERT_EQ(sent.offered, before + 1);
    black_out(duel, 400ms);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 70);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Shot", "ended Shot"}));
}

TEST(PredictedTargets, ThatAreWithheldTimeTheAbilityOut) {
    Duel duel(throwing(), describe_throw);
    duel.mine().activate("Throw");
    ASSERT_TRUE(duel.bed.run_until([&] { return duel.truth().active("Throw"); }));
    duel.bed.run_ticks(149);
    EXPECT_TRUE(duel.truth().active("Throw"));
    duel.bed.run_ticks(1);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Throw", "timed out Throw"}));
    duel.bed.run(1s);
    EXPECT_EQ(heard_by(duel, duel.owner), heard_by_server(duel));
    expect_no_correction(duel);
}

Rules meeting(std::vector<StepRule> steps) {
    steps.push_back({Kind::apply, "Point"});
    steps.push_back({Kind::cue, "Cue.Cast"});
    return rules_with({.abilities = {{.name = "Meet", .patience = 2, .steps = std::move(steps)}}});
}

TEST(MeetingPoints, TheClientGoesOnWithTheServersVerdict) {
    Duel duel(meeting({{Kind::wait_server}}));
    const Prediction cast = duel.mine().activate("Meet");
    ASSERT_TRUE(duel.bed.run_until([&] { return duel.mine().attribute("Score") == 1; }));
    EXPECT_EQ(cast.verdict(), Verdict::accepted);
    duel.bed.run(1s);
    EXPECT_EQ(heard_by(duel, duel.owner), (Lines{"start Meet", "burst Cue.Cast", "ended Meet"}));
    EXPECT_EQ(duel.corrections(), 1);
    expect_agreement(duel);
}

TEST(MeetingPoints, TheServerGoesOnWhenTheClientHasComeAsFar) {
    Duel duel(meeting({wait_for(500ms), {Kind::wait_client}}));
    duel.mine().activate("Meet");
    duel.predict(27);
    EXPECT_EQ(duel.mine().attribute("Score"), 1);
    duel.bed.run(1s);
    EXPECT_EQ(duel.truth().attribute("Score"), 1);
    EXPECT_EQ(duel.owner.stats().commands_sent, 2);
    expect_no_correction(duel);
}

TEST(MeetingPoints, TheServerGivesUpOnAFrozenClient) {
    Duel duel(meeting({wait_for(500ms), {Kind::wait_client}}));
    duel.mine().activate("Meet");
    duel.predict(5);
    duel.bed.pause(duel.owner);
    duel.bed.run(2s);
    EXPECT_TRUE(duel.truth().active("Meet"));
    duel.bed.run(1s);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Meet", "timed out Meet"}));
    EXPECT_EQ(duel.truth().attribute("Score"), 0);
}

TEST(MeetingPoints, AClientThatSaidSoTooSoonSaysSoAgain) {
    Duel duel(
        meeting({wait_for(100ms), {Kind::wait_no_tag, "State.Stunned"}, {Kind::wait_client}}));
    const EffectHandle stun = duel.truth().apply("Stun").handle;
    duel.truth().set_time_left(stun, 340ms);
    duel.mine().activate("Meet");
    duel.bed.run(4s);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Meet", "ended Meet"}));
    expect_agreement(duel);
}

TEST(MeetingPoints, AClientThatSaidSoTooLateSaysSoAgain) {
    Duel duel(meeting({wait_for(500ms), {Kind::wait_client}}));
    duel.mine().activate("Meet");
    duel.predict(20);
    black_out(duel, 1s);
    duel.bed.run(3s);
    EXPECT_EQ(duel.owner.stats().commands_rejected, 1);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Meet", "ended Meet"}));
    expect_agreement(duel);
}

}  // namespace
}  // namespace ft::test::predicted
