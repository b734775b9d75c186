#include "abilities/prediction.hpp"

// The six questions of docs/predicted-abilities.md, with that page's examples.

namespace ft::test::predicted {
namespace {

struct Plunder {
    Next open(Run& run) {
        if (!run.commit()) return run.cancel();
        run.cue("Cue.Cast");
        run.on_server([&] { run.apply("Point"); });
        run.locally(&Plunder::shake);
        return run.end();
    }
    void shake(Actor avatar) const { avatar.world().context<Lines>()->emplace_back("shake"); }
};

void describe_plunder(Game& game) {
    ability<Plunder>(game, "Plunder").step("open", &Plunder::open);
}

Rules plundering() {
    return rules_with({.abilities = {{.name = "Plunder",
                                      .cost = {{"Mana", 20}},
                                      .cooldown = 1s,
                                      .blocked_by = {"State.Stunned"}}}});
}

TEST(CanIDoThis, AStepHasAPartForTheServerAndOneForThePlayer) {
    Duel duel(plundering(), describe_plunder);
    listen_to_steps(duel);
    duel.mine().activate("Plunder");
    duel.predict();
    EXPECT_EQ(duel.mine().attribute("Mana"), 80);
    EXPECT_EQ(duel.mine().attribute("Score"), 0);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "shake").size(), 1);
    duel.bed.run(1s);
    EXPECT_EQ(duel.mine().attribute("Score"), 1);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "shake").size(), 1);
    EXPECT_EQ(only(heard_by_server(duel), "shake").size(), 0);
    expect_agreement(duel);
}

/// "Use" costs mana, scores, wounds its caster and then plays a cue, as does each wound's hook.
struct OptingOut {
    bool ability = true;
    bool effect = true;
    bool execution = true;
};

void describe_wound(Game& game) {
    describe_abilities(game)
        .execution("Wound", [](Execution& it) { it.modify("Health", Op::add, -30); })
        .after_change("Health",
                      [](const AttributeChange& it) { abilities(it.actor).cue("Cue.Hit"); })
        .after_effect([](const EffectChange& it) { abilities(it.actor).cue("Cue.Ward"); });
}

void check_opting_out(const OptingOut& predicted, const std::string& at_once) {
    Duel duel(rules_with({.effects = {{.name = "Blood",
                                       .modifiers = {{"Score", Op::add, 1}},
                                       .executions = {{"Wound", predicted.execution}},
                                       .predicted = predicted.effect}},
                          .abilities = {{.name = "Use",
                                         .predicted = predicted.ability,
                                         .cost = {{"Mana", 20}},
                                         .steps = {{Kind::apply, "Blood"},
                                                   {Kind::cue, "Cue.Cast"},
                                                   wait_for(200ms)}}}}),
              describe_wound);
    const auto values = [&] {
        return fmt::format("{:g} {:g} {:g}", duel.mine().attribute("Mana"),
                           duel.mine().attribute("Score"), duel.mine().attribute("Health"));
    };
    duel.mine().activate("Use");
    duel.predict();
    EXPECT_EQ(values(), at_once);
    duel.bed.run(2s);
    EXPECT_EQ(values(), "80 1 70");
    Lines heard = heard_by(duel, duel.owner);
    std::ranges::sort(heard);
    EXPECT_EQ(heard, (Lines{"burst Cue.Cast", "burst Cue.Hit", "burst Cue.Ward", "ended Use",
                            "start Use"}));
    expect_agreement(duel);
}

TEST(CanIDoThis, AllIsPredictedByDefault) { check_opting_out({}, "80 1 70"); }
TEST(CanIDoThis, AnAbilityOptsOut) { check_opting_out({.ability = false}, "100 0 100"); }
TEST(CanIDoThis, AnEffectOptsOut) { check_opting_out({.effect = false}, "80 0 100"); }
TEST(CanIDoThis, AnExecutionOptsOut) { check_opting_out({.execution = false}, "80 1 100"); }

TEST(CanIDoThis, AnEffectOutsideAnyWindowIsLeftToTheServer) {
    Duel duel(rules_with({}));
    EXPECT_EQ(duel.mine().apply("Cut").outcome, Applied::Outcome::left_to_server);
    EXPECT_EQ(duel.mine().attribute("Health"), 100);
    duel.bed.run(1s);
    EXPECT_EQ(heard_by(duel, duel.owner), Lines{});
    expect_no_correction(duel);
}

TEST(Undo, TheGameHangsItsOwnOnTheDelegates) {
    Lines host;
    Duel duel(plundering(), [&](Game& game) {
        describe_plunder(game);
        describe_abilities(game).on_cue("Cue.Cast", [&](const Cue& cue) {
            host.emplace_back("play");
            cue.outcome.on_rejected([&](Verdict) { host.emplace_back("fade out"); });
        });
    });
    listen_to_steps(duel);
    duel.truth().apply("Stun");
    duel.mine().activate("Plunder").on_rejected(
        [&](Verdict why) { host.push_back(to_string(why)); });
    duel.bed.run(2s);
    EXPECT_EQ(host, (Lines{"play", "fade out", "blocked"}));
    EXPECT_EQ(duel.mine().attribute("Mana"), 100);
    expect_agreement(duel);
}

Rules warding() {
    return rules_with({.abilities = {{.name = "Shield", .steps = {{Kind::apply, "Ward"}}}}});
}

Lines ward_cues(const Lines& heard) {
    Lines cues = only(heard, "Cue.Ward");
    std::ranges::sort(cues);
    return cues;
}

TEST(Redo, ACuePlaysOnceThroughCorrectionsAndALateCommand) {
    Duel duel(warding());
    duel.mine().activate("Shield");
    black_out(duel, 300ms);
    duel.bed.run(4s);
    EXPECT_GT(duel.corrections(), 0);
    for (const Client* client : {&duel.owner, &duel.observer})
        EXPECT_EQ(ward_cues(heard_by(duel, *client)),
                  (Lines{"began Cue.Ward", "off Cue.Ward", "on Cue.Ward"}));
    expect_agreement(duel);
}

TEST(Redo, OnAListenServerEachViewerGetsOneOnAndOneOff) {
    for (const bool by_host : {false, true}) {
        TestBedOptions options = over();
        options.server.host = true;
        Duel duel(warding(), {}, options);
        World& world = duel.bed.world();
        world.find(world.local_player()).control(duel.dummy);
        abilities(duel.dummy).grant("Shield");
        (by_host ? abilities(duel.dummy) : duel.mine()).activate("Shield");
        duel.bed.run(4s);
        for (const World* viewer : {&world, &duel.owner.world(), &duel.observer.world()})
            EXPECT_EQ(ward_cues(duel.heard[viewer]),
                      (Lines{"began Cue.Ward", "off Cue.Ward", "on Cue.Ward"}));
        expect_agreement(duel);
    }
}

TEST(Redo, ACueBetweenTwoSendsEndsOffAndAJoinerSeesOneThatIsOn) {
    TestBedOptions options = over();
    options.server.send_rate = 10;
    Duel duel(warding(), {}, options);
    duel.truth().add_cue("Cue.Ward");
    for (int phase = 0; phase < 5; ++phase) {
        duel.truth().add_cue("Cue.Cast");
        duel.bed.run_ticks(1);
        duel.truth().remove_cue("Cue.Cast");
        duel.bed.run_ticks(20);
    }
    const Client& joiner = duel.bed.join();
    duel.bed.run(1s);
    for (const Client* client : {&duel.owner, &duel.observer}) {
        const Lines heard = only(heard_by(duel, *client), "Cue.Cast");
        EXPECT_EQ(only(heard, "began").size(), 5);
        EXPECT_EQ(only(heard, "on").size(), only(heard, "off").size());
        EXPECT_FALSE(Duel::seen(*client, duel.hero).has_cue("Cue.Cast"));
    }
    EXPECT_EQ(heard_by(duel, joiner), Lines{"on Cue.Ward"});
    expect_agreement(duel);
}

struct Fork {
    Next choose(Run& run) {
        const bool stunned = run.self().has_tag("State.Stunned");
        run.cue(stunned ? "Cue.Hit" : "Cue.Cast");
        run.self().activate(stunned ? "Stumble" : "Leap");
        return run.end();
    }
};

TEST(Redo, AWrongGuessIsNotTakenForWhatHappened) {
    const std::vector<StepRule> steps{wait_for(1s)};
    Duel duel(rules_with({.abilities = {{.name = "Fork"},
                                        {.name = "Leap", .steps = steps},
                                        {.name = "Stumble", .steps = steps}}}),
              [](Game& game) { ability<Fork>(game, "Fork").step("choose", &Fork::choose); });
    duel.truth().apply("Stun");
    duel.mine().activate("Fork");
    duel.bed.run(3s);
    const Lines heard = heard_by(duel, duel.owner);
    EXPECT_EQ(only(heard, "Cue"), (Lines{"burst Cue.Cast", "burst Cue.Hit"}));
    EXPECT_EQ(only(heard, "Leap"), (Lines{"start Leap", "rejected Leap"}));
    EXPECT_EQ(only(heard, "Stumble"), (Lines{"start Stumble", "ended Stumble"}));
    expect_agreement(duel);
}

struct Lopsided {
    Next cast(Run& run) {
        if (run.avatar().role() == Role::authority) run.apply("Ward");
        return run.end();
    }
};

TEST(Completeness, WhatOnlyOneSideDidIsReportedUnlessItIsMarked) {
    Duel duel(rules_with({.abilities = {{.name = "Lopsided"}}}), [](Game& game) {
        ability<Lopsided>(game, "Lopsided").step("cast", &Lopsided::cast);
    });
    duel.mine().activate("Lopsided");
    duel.bed.run(1s);
    EXPECT_EQ(
        only(duel.problems(), R"(only the server had the side effect "effect" "Ward")").size(), 1);
}

Rules striking() {
    return rules_with({.abilities = {{.name = "Strike",
                                      .blocked_by = {"State.Stunned"},
                                      .steps = {on_target("Cut"), {Kind::cue, "Cue.Cast"}}}}});
}

TEST(Completeness, WhatAnotherActorDoesInAnswerIsTheServers) {
    Duel duel(striking(), [](Game& game) {
        describe_abilities(game).after_change(
            "Health", [](const AttributeChange& it) { abilities(it.actor).apply("Ward"); });
    });
    duel.mine().activate("Strike", at(duel.dummy));
    duel.predict();
    EXPECT_FALSE(Duel::seen(duel.owner, duel.dummy).has_tag("State.Warded"));
    duel.bed.run(1s);
    EXPECT_TRUE(Duel::seen(duel.owner, duel.dummy).has_tag("State.Warded"));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "burst"),
              (Lines{"burst Cue.Hit", "burst Cue.Cast"}));
    expect_no_correction(duel);
}

TEST(Completeness, WhatFollowsFromTheServersOwnAbilityIsTheServers) {
    Duel duel(rules_with({.abilities = {{.name = "Pray",
                                         .policy = AbilityPolicy::server_initiated,
                                         .owns = {"State.Casting"},
                                         .steps = {wait_for(1s)}},
                                        {.name = "Glow",
                                         .triggers = {{"State.Casting", Trigger::On::tag_added}},
                                         .steps = {{Kind::cue, "Cue.Cast"}}}}}));
    duel.mine().activate("Pray");
    duel.bed.run(2s);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Glow"), (Lines{"start Glow", "ended Glow"}));
    expect_agreement(duel);
}

TEST(Dependencies, ARequestFallsWithWhatItNeeded) {
    Duel duel(rules_with(
        {.abilities = {
             {.name = "Shield", .blocked_by = {"State.Stunned"}, .steps = {{Kind::apply, "Ward"}}},
             {.name = "Bash", .cost = {{"Mana", 10}}, .needs = {.all = {"State.Warded"}}}}}));
    duel.truth().apply("Stun");
    const Prediction shield = duel.mine().activate("Shield");
    const Prediction bash = duel.mine().activate("Bash");
    duel.predict();
    EXPECT_EQ(duel.mine().attribute("Mana"), 90);
    duel.bed.run(2s);
    EXPECT_EQ(shield.verdict(), refusal::blocked);
    EXPECT_EQ(bash.verdict(), refusal::missing_tags);
    EXPECT_EQ(duel.mine().attribute("Mana"), 100);
    expect_agreement(duel);
}

/// Each value that the owner's view shows of the dummy's health, over two seconds.
Lines drawn_health(Duel& duel) {
    Lines values;
    for (int frame = 0; frame < 200; ++frame) {
        duel.bed.run(10ms);
        const std::string value =
            fmt::format("{:g}", Duel::seen(duel.owner, duel.dummy).attribute("Health"));
        if (values.empty() || values.back() != value) values.push_back(value);
    }
    return values;
}

TEST(Override, AnEffectOnAnotherActorLiesOverWhatTheServerSends) {
    Duel duel(striking());
    abilities(duel.dummy).set_base("Health", 90);
    duel.mine().activate("Strike", at(duel.dummy));
    duel.predict();
    EXPECT_EQ(abilities(duel.owner.world().find(duel.dummy.id())).attribute("Health"), 100);
    EXPECT_EQ(drawn_health(duel), (Lines{"70", "60"}));
    expect_no_correction(duel);
}

TEST(Override, NeverCountsTwiceOrBlinksOnABadLink) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Duel duel(striking(), {}, over(stormy, seed));
        for (int blow = 0; blow < 2; ++blow) {
            duel.mine().activate("Strike", at(duel.dummy));
            duel.predict(2);
        }
        EXPECT_EQ(drawn_health(duel), Lines{"40"}) << seed;
    }
}

TEST(Override, GoesWithARejection) {
    Duel duel(striking());
    duel.truth().apply("Stun");
    duel.mine().activate("Strike", at(duel.dummy));
    duel.predict();
    EXPECT_EQ(drawn_health(duel), (Lines{"70", "100"}));
}

TEST(Override, CanBeSwitchedOff) {
    Duel duel(striking(),
              [](Game& game) { describe_abilities(game).options({.predict_on_others = false}); });
    duel.mine().activate("Strike", at(duel.dummy));
    duel.predict();
    EXPECT_EQ(drawn_health(duel), (Lines{"100", "70"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), (Lines{"burst Cue.Cast", "burst Cue.Hit"}));
    expect_no_correction(duel);
}

}  // namespace
}  // namespace ft::test::predicted
