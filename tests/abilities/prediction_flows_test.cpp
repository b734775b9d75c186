#include "abilities/prediction.hpp"

// Unreal's flows: policies, activation, ending, keys, and the points where the sides meet.

namespace ft::test::predicted {
namespace {

AbilityRule channel(Policy policy = Policy::local_predicted,
                    Security security = Security::client_or_server) {
    return {.name = "Channel",
            .policy = policy,
            .security = security,
            .steps = {{Kind::cue, "Cue.Cast"}, wait_for(3s)}};
}

/// Who runs the ability 2 ticks after the request, and who a second after it.
std::string outcome_of(Duel& duel, const Prediction& request) {
    const auto runners = [&] {
        const bool client = duel.mine().active("Channel");
        return duel.truth().active("Channel") ? (client ? "both" : "server")
                                              : (client ? "client" : "nobody");
    };
    duel.predict(2);
    const std::string at_once = runners();
    duel.bed.run(1s);
    return fmt::format("{}: {}, {}", to_string(request.verdict().value()), at_once, runners());
}

struct PolicyOutcomes {
    Policy policy;
    const char* start;
    const char* stop;
    const char* unstopped;
};

void check_outcomes(const PolicyOutcomes& row, Security security, bool cancels) {
    SCOPED_TRACE(fmt::format("policy {}, security {}, cancels {}", static_cast<int>(row.policy),
                             static_cast<int>(security), cancels));
    const bool local = row.policy == Policy::local_only;
    const bool free = local || security == Security::client_or_server;
    const bool may_start = free || security == Security::server_only_termination;
    const bool may_stop = free || security == Security::server_only_execution;
    const std::string forbidden = "not for a client to ask: ";

    Duel duel(rules_with({.abilities = {channel(row.policy, security)}}));
    EXPECT_EQ(outcome_of(duel, duel.mine().activate("Channel")),
              may_start ? row.start : forbidden + "nobody, nobody");
    if (!may_start) duel.truth().activate("Channel");
    duel.bed.run(500ms);
    EXPECT_EQ(
        outcome_of(duel, cancels ? duel.mine().cancel("Channel") : duel.mine().end("Channel")),
        may_stop ? row.stop : forbidden + row.unstopped);
    if (!may_stop) cancels ? duel.truth().cancel("Channel") : duel.truth().end("Channel");
    duel.bed.run(4s);

    const Lines told{"start Channel", cancels ? "cancelled Channel" : "ended Channel"};
    EXPECT_EQ(heard_by_server(duel), local ? Lines{} : told);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              row.policy == Policy::server_only ? Lines{} : told);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Cast"});
    EXPECT_EQ(heard_by(duel, duel.observer), local ? Lines{} : Lines{"burst Cue.Cast"});
    expect_agreement(duel);
}

TEST(PredictedPolicies, EachWithEachSecurityForStartEndAndCancel) {
    const std::vector<PolicyOutcomes> table{
        {Policy::local_predicted, "accepted: client, both", "accepted: server, nobody",
         "both, both"},
        {Policy::local_only, "accepted: client, client", "accepted: nobody, nobody", ""},
        {Policy::server_only, "accepted: nobody, server", "accepted: server, nobody",
         "server, server"},
        {Policy::server_initiated, "accepted: nobody, both", "accepted: server, nobody",
         "both, both"}};
    for (const PolicyOutcomes& row : table) {
        for (const Security security : {Security::client_or_server, Security::server_only_execution,
                                        Security::server_only_termination, Security::server_only}) {
            check_outcomes(row, security, false);
            check_outcomes(row, security, true);
        }
    }
}

TEST(PredictedPolicies, TheOwnerHearsOnceOfWhatTheServerStartedEvenIfItIsOver) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const Duration length = std::array{0ms, 20ms, 200ms, 1000ms}.at(seed % 4);
        Lines payloads;
        const auto listen = [&](const AbilityChange& it) {
            if (it.ending || it.actor.role() == Role::authority) return;
            payloads.push_back(fmt::format("{} {:g}", it.event, it.payload.magnitude));
        };
        Duel duel(
            rules_with({.abilities = {{.name = "Flinch",
                                       .policy = Policy::server_initiated,
                                       .triggers = {{"Event.Hurt"}},
                                       .steps = {wait_for(length), {Kind::cue, "Cue.Hit"}}}}}),
            [&](Game& game) { describe_abilities(game).on_ability(listen); }, over(stormy, seed));
        duel.truth().send_event("Event.Hurt", {.magnitude = 12});
        duel.bed.run(3s);
        SCOPED_TRACE(seed);
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Flinch"),
                  (Lines{"start Flinch", "ended Flinch"}));
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Hit"});
        EXPECT_EQ(payloads, Lines{"Event.Hurt 12"});
        expect_agreement(duel);
    }
}

AbilityRule spell() {
    return {.name = "Spell",
            .cost = {{"Mana", 20}},
            .cooldown = 5s,
            .tags = {"Spell"},
            .blocked_by = {"State.Stunned"},
            .owns = {"State.Casting"},
            .steps = {{Kind::montage, "Wave"},
                      {Kind::apply, "Ward"},
                      {Kind::apply, "Point"},
                      wait_for(1s),
                      {Kind::apply, "Point"}}};
}

std::string traces_of_spell(AbilitySystem hero) {
    return fmt::format(
        "mana {:g}, score {:g}, tags {}, effects {}, cooling {}, montage {}, runs {}",
        hero.attribute("Mana"), hero.attribute("Score"),
        hero.tag_count("State.Casting") + hero.tag_count("State.Warded"), hero.stacks("Ward"),
        hero.cooldown("Spell").left > 0s, hero.montage().has_value(), hero.active("Spell"));
}

constexpr const char* casting =
    "mana 80, score 1, tags 2, effects 1, cooling true, montage true, runs true";
constexpr const char* untouched =
    "mana 100, score 0, tags 0, effects 0, cooling false, montage false, runs false";

void note_delegates(const Prediction& prediction, Lines& fired) {
    prediction.on_accepted([&] { fired.emplace_back("accepted"); })
        .on_rejected([&](Verdict why) { fired.push_back(to_string(why)); })
        .on_caught_up([&] { fired.emplace_back("caught up"); });
}

TEST(PredictedActivation, ShowsAtOnceAndTheServersVersionTakesOverUnseen) {
    Prediction outcome;
    Duel duel(rules_with({.abilities = {spell()}}), [&](Game& game) {
        describe_abilities(game).on_ability([&](const AbilityChange& it) {
            if (!it.ending && it.actor.role() != Role::authority) outcome = it.outcome;
        });
    });
    Lines fired;
    note_delegates(duel.mine().activate("Spell"), fired);
    duel.predict();
    EXPECT_EQ(traces_of_spell(duel.truth()), untouched);
    EXPECT_TRUE(outcome.key());
    EXPECT_EQ(outcome.verdict(), std::nullopt);
    for (int tick = 0; tick < 49; ++tick) {
        duel.predict();
        ASSERT_EQ(traces_of_spell(duel.mine()), casting) << tick;
    }
    EXPECT_EQ(traces_of_spell(duel.truth()), casting);
    EXPECT_EQ(outcome.verdict(), Verdict::accepted);
    EXPECT_EQ(fired, (Lines{"accepted", "caught up"}));
    duel.bed.run(3s);
    expect_no_correction(duel);
}

TEST(PredictedActivation, IsWhollyGoneWhenItsRejectionIsTold) {
    Lines montages;
    Duel duel(rules_with({.abilities = {spell()}}), [&](Game& game) {
        describe_abilities(game).on_montage([&](const MontageChange& it) {
            montages.emplace_back(it.kind == MontageChange::Kind::started ? "started" : "stopped");
        });
    });
    duel.truth().apply("Stun");
    Lines fired;
    const Prediction cast = duel.mine().activate("Spell");
    note_delegates(cast, fired);
    cast.on_rejected([&](Verdict) { fired.push_back(traces_of_spell(duel.mine())); });
    duel.predict();
    EXPECT_EQ(traces_of_spell(duel.mine()), casting);
    duel.bed.run(3s);
    EXPECT_EQ(fired, (Lines{"blocked", untouched, "caught up"}));
    EXPECT_EQ(montages, (Lines{"started", "stopped"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Spell"), (Lines{"start Spell", "rejected Spell"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "off"), Lines{"off Cue.Ward"});
    expect_agreement(duel);
}

TEST(PredictedActivation, ThatFailsOnTheClientIsNeverSent) {
    Duel duel(rules_with({.abilities = {spell()}}));
    duel.truth().set_base("Mana", 19);
    duel.settle();
    const Prediction cast = duel.mine().activate("Spell");
    duel.predict();
    EXPECT_EQ(cast.verdict(), refusal::cost);
    EXPECT_EQ(duel.owner.stats().commands_sent, 0);
    EXPECT_EQ(heard_by(duel, duel.owner), Lines{});
}

/// Waits for an event that only the server could send.
struct Vigil {
    Next begin(Run& run) {
        say(run, fmt::format("key {:x}", run.step().key().current));
        return run.wait_event("Event.Hurt");
    }
    void over(Run& run, Ending /*ending*/) {
        say(run, fmt::format("over on {} under {:x}", run.tick().number, run.step().key().current));
        run.cue("Cue.Cast");
    }
};

void describe_vigil(Game& game) {
    ability<Vigil>(game, "Vigil").step("begin", &Vigil::begin).on_end(&Vigil::over);
}

TEST(PredictedEnding, ByTheClientHappensOnItsTickAndOnceOnEachSide) {
    for (const bool cancels : {false, true}) {
        Duel duel(rules_with({.abilities = {{.name = "Vigil"}}}), describe_vigil);
        listen_to_steps(duel);
        duel.mine().activate("Vigil");
        duel.bed.run(1s);
        const std::int64_t stamp = duel.owner.world().tick().number + 1;
        Lines fired;
        note_delegates(cancels ? duel.mine().cancel("Vigil") : duel.mine().end("Vigil"), fired);
        duel.bed.run(1s);
        const Lines told{"start Vigil", cancels ? "cancelled Vigil" : "ended Vigil"};
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Vigil"), told);
        EXPECT_EQ(only(heard_by_server(duel), "Vigil"), told);
        EXPECT_EQ(only(heard_by_server(duel), fmt::format("over on {} ", stamp)).size(), 1);
        EXPECT_EQ(only(heard_by(duel, duel.owner), "over"), only(heard_by_server(duel), "over"));
        EXPECT_EQ(fired, (Lines{"accepted", "caught up"}));
        expect_no_correction(duel);
    }
}

TEST(PredictedEnding, OfWhatTheClientDoesNotRunIsTheServersAlone) {
    for (const AbilityRule& rule : {AbilityRule{.name = "Vigil", .policy = Policy::server_only},
                                    AbilityRule{.name = "Vigil", .predicted = false}}) {
        for (const bool by_another : {false, true}) {
            AbilityRule vigil = rule;
            vigil.tags = {"Spell"};
            Duel duel(rules_with({.abilities = {vigil, {.name = "Break", .cancels = {"Spell"}}}}),
                      describe_vigil);
            listen_to_steps(duel);
            duel.mine().activate("Vigil");
            duel.bed.run(1s);
            by_another ? duel.mine().activate("Break") : duel.mine().cancel("Vigil");
            duel.bed.run(1s);
            EXPECT_EQ(only(heard_by_server(duel), "over").size(), 1);
            EXPECT_EQ(only(heard_by(duel, duel.owner), "over"), Lines{});
            EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Cast"});
            expect_agreement(duel);
        }
    }
}

TEST(PredictedEnding, ThatTheStepsReachSendsNothingAndCutsNothingShort) {
    Duel duel(rules_with({.abilities = {spell()}}));
    duel.mine().activate("Spell");
    duel.predict(51);
    EXPECT_FALSE(duel.mine().active("Spell"));
    EXPECT_TRUE(duel.truth().active("Spell"));
    duel.bed.run(3s);
    EXPECT_EQ(duel.truth().attribute("Score"), 2);
    EXPECT_EQ(duel.owner.stats().commands_sent, 1);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Spell", "ended Spell"}));
    expect_no_correction(duel);
}

TEST(PredictedEnding, ByBothSidesAtOnceIsToldOnceOnEach) {
    Duel duel(rules_with({.abilities = {channel()}}));
    duel.mine().activate("Channel");
    duel.bed.run(1s);
    duel.truth().cancel("Channel");
    const Prediction end = duel.mine().end("Channel");
    duel.bed.run(1s);
    EXPECT_EQ(end.verdict(), Verdict::accepted);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Channel", "cancelled Channel"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              (Lines{"start Channel", "ended Channel"}));
    expect_agreement(duel);
}

TEST(PredictedEnding, ThatIsUndoneStartsTheAbilityAgain) {
    Duel duel(rules_with(
        {.abilities = {spell(),
                       {.name = "Break", .blocked_by = {"State.Stunned"}, .cancels = {"Spell"}}}}));
    duel.mine().activate("Spell");
    duel.bed.run(400ms);
    duel.truth().apply("Stun");
    duel.mine().activate("Break");
    duel.bed.run(3s);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Spell"),
              (Lines{"start Spell", "cancelled Spell", "start Spell", "ended Spell"}));
    EXPECT_EQ(duel.mine().attribute("Score"), 2);
    expect_agreement(duel);
}

TEST(PredictedEnding, OfAMispredictedStartDoesNotHideTheRealOne) {
    Duel duel(rules_with({.abilities = {{.name = "Wait",
                                         .steps = {wait_for(100ms),
                                                   {Kind::wait_no_tag, "State.Stunned"},
                                                   {Kind::activate, "Channel"}}},
                                        channel()}}));
    duel.truth().apply("Stun");
    duel.mine().activate("Wait");
    duel.bed.run(5s);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              (Lines{"start Channel", "rejected Channel", "start Channel", "ended Channel"}));
    expect_agreement(duel);
}

TEST(PredictedEnding, ByAChainedAbilityIsToldAfterTheStart) {
    Duel duel(rules_with(
        {.abilities = {{.name = "Open", .tags = {"Spell"}, .steps = {{Kind::activate, "Break"}}},
                       {.name = "Break", .cancels = {"Spell"}}}}));
    duel.mine().activate("Open");
    duel.bed.run(1s);
    EXPECT_EQ(heard_by_server(duel),
              (Lines{"start Open", "cancelled Open", "start Break", "ended Break"}));
    EXPECT_EQ(heard_by(duel, duel.owner), heard_by_server(duel));
}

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
