// What a client, or a careless rule, might get out of abilities.

#include "abilities/duel.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

Rules with(std::vector<AbilityRule> abilities) {
    return {.tags = {"Event.Kill", "State.Marked"},
            .attributes = {{.name = "Hits"}},
            .effects = {{.name = "Hit", .modifiers = {{"Hits", Op::add, 1}}}},
            .abilities = std::move(abilities)};
}

StepRule hit(bool to_target = false) {
    return {.kind = StepKind::apply, .name = "Hit", .to_target = to_target};
}

TEST(Abuse, LateStampsDoNotRaiseTheRateOfAnAbilityThatTakesTime) {
    Duel duel(with({{.name = "Swing",
                     .policy = AbilityPolicy::server_only,
                     .steps = {{.kind = StepKind::wait, .amount = 300ms}, hit()}}}),
              {}, over(), {});
    const Faults slow{.latency = 450ms};
    duel.bed.link(duel.owner).set_faults(slow, {.latency = 100ms});
    for (int tick = 0; tick < 100; ++tick) {
        duel.mine().activate("Swing");
        duel.predict();
    }
    duel.bed.run(3s);
    EXPECT_GE(duel.truth().attribute("Hits"), 6);
    EXPECT_LE(duel.truth().attribute("Hits"), 8);
}

TEST(Abuse, AnEndlessLoopWhoseWaitIsOverTakesATickForEachLap) {
    Duel duel(with(
        {{.name = "Spin",
          .steps = {
              {StepKind::wait_release}, hit(), {.kind = StepKind::repeat, .amount = forever}}}}));
    duel.truth().press("Spin");
    duel.truth().release("Spin");
    EXPECT_EQ(duel.truth().attribute("Hits"), 2);
    duel.bed.run_ticks(10);
    EXPECT_EQ(duel.truth().attribute("Hits"), 12);
    EXPECT_TRUE(duel.problems().empty());
}

TEST(Abuse, AClientNeitherStartsNorEndsWhatStartsItselfUnlessItHasAnInput) {
    const std::vector<StepRule> lasts{{.kind = StepKind::wait, .amount = forever}};
    Duel duel(with({{.name = "Curse", .passive = true, .steps = lasts},
                    {.name = "Bounty", .triggers = {{"Event.Kill"}}, .steps = {hit()}},
                    {.name = "Parry", .input = "Block", .triggers = {{"Event.Kill"}}}}));
    const Prediction ended = duel.mine().end("Curse");
    const Prediction claimed = duel.mine().activate("Bounty");
    const Prediction parried = duel.mine().press("Block");
    duel.bed.run(1s);
    EXPECT_EQ(ended.verdict(), refusal::security);
    EXPECT_EQ(claimed.verdict(), refusal::security);
    EXPECT_EQ(parried.verdict(), Verdict::accepted);
    EXPECT_TRUE(duel.truth().active("Curse"));
    EXPECT_EQ(duel.truth().attribute("Hits"), 0);
}

TEST(Abuse, AChainedAbilityChecksTheTargetThatItIsHanded) {
    Duel duel(with({{.name = "Opener", .steps = {{StepKind::activate, "Stab"}}},
                    {.name = "Stab",
                     .targeting = {.needs = {.all = {"State.Marked"}}},
                     .steps = {hit(true)}}}));
    duel.truth().activate("Opener", at(duel.dummy));
    EXPECT_EQ(abilities(duel.dummy).attribute("Hits"), 0);
    abilities(duel.dummy).add_tag("State.Marked");
    duel.truth().activate("Opener", at(duel.dummy));
    EXPECT_EQ(abilities(duel.dummy).attribute("Hits"), 1);
}

TEST(Abuse, APressBringsItsTargetToTheRunThatWaitsAndIsCheckedForIt) {
    Duel duel(with({{.name = "Combo",
                     .targeting = {.max_targets = 1},
                     .steps = {{StepKind::wait_press}, hit(true)}}}));
    duel.mine().press("Combo");
    const Prediction greedy =
        duel.mine().press("Combo", {.actors = {duel.dummy.id(), duel.hero.id()}});
    duel.mine().press("Combo", at(duel.dummy));
    duel.bed.run(1s);
    EXPECT_EQ(greedy.verdict(), refusal::bad_target);
    EXPECT_EQ(abilities(duel.dummy).attribute("Hits"), 1);
    EXPECT_EQ(duel.corrections(), 0);
}

TEST(Abuse, AHugeNumberIsNoTarget) {
    Duel duel(with({{.name = "Aim"}}));
    const Hit wild{.normal = {1e308, 0, 0}};
    EXPECT_EQ(duel.truth().activate("Aim", at(wild)).verdict(), refusal::bad_target);
}

TEST(Abuse, RulesTooLargeToSendOnJoinAreAMistakeThatNamesTheLimit) {
    CurveRule curve{.name = "Long"};
    for (int key = 0; key < 30'000; ++key) curve.points.push_back({key * 0.1, key * 0.3});
    Game game({.name = "large"});
    describe_abilities(game).rules({.curves = {curve}});
    const Result<> checked = game.check();
    ASSERT_FALSE(checked);
    EXPECT_EQ(checked.error().code, ErrorCode::over_limit);
    EXPECT_TRUE(checked.error().message.ends_with("the limit is 256000"))
        << checked.error().message;
}

struct Channel {
    static Next start(Run& run) { return run.wait(forever); }
    static void stop(Run& run, AbilityEnding /*how*/) {
        run.commit_cooldown();
        for (const Actor& target : run.targets()) run.apply("Hit", target);
    }
};

void describe_channel(Game& game) {
    ability<Channel>(game, "Channel", {.instancing = Instancing::retrigger, .cooldown = 30s})
        .step("start", &Channel::start)
        .on_end(&Channel::stop);
}

TEST(Abuse, RetriggeringDoesNotSkipACooldownThatBeginsAtTheEnd) {
    Duel duel(with({}), describe_channel);
    duel.truth().grant("Channel");
    EXPECT_EQ(duel.truth().activate("Channel").verdict(), Verdict::accepted);
    EXPECT_EQ(duel.truth().activate("Channel").verdict(), refusal::cooldown);
}

TEST(EndingAnActor, RunsTheLastStepOfItsAbilitiesAndTellsEachSideOnce) {
    Duel duel(with({}), describe_channel);
    duel.truth().grant("Channel");
    duel.truth().activate("Channel", at(duel.dummy));
    duel.settle();
    duel.hero.destroy();
    duel.settle();
    const std::vector<std::string> expected{"start Channel", "cancelled Channel"};
    EXPECT_EQ(abilities(duel.dummy).attribute("Hits"), 1);
    EXPECT_EQ(duel.heard[&duel.bed.world()], expected);
    EXPECT_EQ(duel.heard[&duel.owner.world()], expected);
}

struct Vanish {
    static Next start(Run& run) {
        run.avatar().destroy();
        return run.wait(1s);
    }
};

TEST(EndingAnActor, IsSafeFromItsOwnLocalAbility) {
    Duel duel(with({}), [](Game& game) {
        ability<Vanish>(game, "Vanish", {.policy = AbilityPolicy::local_only})
            .step("go", &Vanish::start);
    });
    abilities(duel.dummy).grant("Vanish");
    EXPECT_EQ(abilities(duel.dummy).activate("Vanish").verdict(), Verdict::accepted);
    duel.settle();
    EXPECT_FALSE(duel.dummy);
    EXPECT_TRUE(duel.problems().empty());
}

}  // namespace
}  // namespace ft::test
