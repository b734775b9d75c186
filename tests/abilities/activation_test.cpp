// Granting and starting abilities, and what they cost.

#include "abilities/scripted.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

const StepRule for_ever{.amount = forever};
const StepRule count{StepKind::apply, "Count"};

Rules with_abilities(std::vector<AbilityRule> abilities) {
    return {.tags = {"State.Busy", "State.Armed", "State.Stunned", "Kind.Spell.Fire", "Kind.Melee",
                     "Event.Hit.Head"},
            .curves = {{"Price", {{1, 10}, {3, 30}}}},
            .attributes = {{"Mana", 100, 0}, {"Count", 0}, {"Haste", 1}},
            .effects = {{.name = "Count", .modifiers = {{"Count", Op::add, 1}}},
                        {.name = "Stun", .duration = 200ms, .grants = {"State.Stunned"}},
                        {.name = "Lasting", .duration = forever}},
            .abilities = std::move(abilities)};
}

std::string outcome(const Prediction& request) {
    return to_string(request.verdict().value_or(Verdict::mispredicted));
}

Reading readiness(const char* ability) {
    return [=](AbilitySystem it) { return to_string(it.can_activate(ability)); };
}

TEST(Activation, NeedsAGrantAndRunsAtItsHighestLevel) {
    Bout bout(with_abilities({{.name = "Zap", .cost = {{"Mana", from_curve("Price")}}},
                              {.name = "Zone", .owns = {"State.Busy"}, .steps = {for_ever}}}));
    const AbilitySystem hero = bout.truth();
    const GrantHandle low = hero.granted().at(0).handle;
    const GrantHandle high = hero.grant("Zap", {.level = 3});
    hero.activate("Zap");
    hero.revoke(high);
    hero.set_level(low, 2);
    hero.activate("Zap");
    hero.revoke(low);
    EXPECT_EQ(outcome(hero.activate("Zap")), "not granted");
    EXPECT_EQ(bout.shown(values_of({"Mana"})), "50");

    hero.activate("Zone");
    EXPECT_EQ(bout.shown(tags_of), "State.Busy");
    EXPECT_TRUE(bout.mine().active("Zone"));
    hero.revoke(hero.granted().at(0).handle);
    EXPECT_EQ(bout.shown(tags_of), "");
    EXPECT_FALSE(bout.mine().active("Zone"));
}

TEST(Activation, ComesFromANameAnInputOrATag) {
    Bout bout(with_abilities(
        {{.name = "Jab", .cost = {{"Mana", 1}}, .tags = {"Kind.Melee"}, .input = "Attack"},
         {.name = "Zap", .cost = {{"Mana", 10}}, .tags = {"Kind.Spell.Fire"}}}));
    const Reading mana = values_of({"Mana"});
    bout.mine().activate("zap");
    EXPECT_EQ(bout.shown(mana), "90");
    bout.mine().press("Attack");
    EXPECT_EQ(bout.shown(mana), "89");
    bout.mine().activate_by_tag("Kind.Spell");
    EXPECT_EQ(bout.shown(mana), "79");
    bout.mine().activate_by_tag("Kind");
    bout.mine().press("Jab");
    EXPECT_EQ(bout.shown(mana), "67");
    EXPECT_EQ(bout.corrections(), 0);

    bout.truth().grant("Zap", {.input = "Attack"});
    bout.truth().press("Attack");
    EXPECT_EQ(bout.shown(mana), "56");
    EXPECT_EQ(outcome(bout.truth().activate_by_tag("State")), "not granted");
}

TEST(Activation, ComesFromAnEventWithItsPayload) {
    Lines got;
    std::map<const World*, Lines> told;
    const Plan plan{[&](ft::Run& run) {
        got.push_back(words(run.event(), run.payload().magnitude, zone_in(run.target().data),
                            run.payload().instigator == run.targets().at(0).id()));
        run.apply("Count", run.targets().at(0));
        return run.end();
    }};
    Bout bout(with_abilities({{.name = "Act", .triggers = {{"Event.Hit"}}}}), [&](Game& game) {
        script(game, plan);
        describe_abilities(game).on_ability([&](const AbilityChange& it) {
            if (!it.ending)
                told[&it.actor.world()].push_back(words(it.event, it.payload.magnitude));
        });
    });
    const Payload payload{
        12, bout.dummy.id(), {.actors = {bout.dummy.id()}, .data = UserData::of(Zone{3})}};
    bout.truth().send_event("Event", payload);
    bout.truth().send_event("Event.Hit.Head", payload);
    EXPECT_EQ(bout.shown(values_of({"Count"}), bout.dummy), "1");
    EXPECT_EQ(drain(got), "Event.Hit.Head 12 3 true");
    EXPECT_EQ(drain(told[&bout.bed.world()]), "Event.Hit.Head 12");
    EXPECT_EQ(drain(told[&bout.owner.world()]), "Event.Hit.Head 12");
    EXPECT_EQ(drain(told[&bout.observer.world()]), "");
}

TEST(Activation, ComesFromATagAndMayEndWithIt) {
    Bout bout(with_abilities({{.name = "Flinch",
                               .owns = {"State.Busy"},
                               .triggers = {{"State.Stunned", Trigger::On::tag_added}},
                               .steps = {count, {.amount = 300ms}}},
                              {.name = "Reel",
                               .owns = {"Kind.Melee"},
                               .triggers = {{"State.Stunned", Trigger::On::tag_present}},
                               .steps = {for_ever}}}));
    bout.truth().apply("Stun");
    bout.truth().apply("Stun");
    EXPECT_EQ(bout.trace(tags_of, 20), "0:Kind.Melee State.Busy State.Stunned, 10:State.Busy, 15:");
    EXPECT_EQ(bout.heard_by_server(), "start Flinch; start Reel; cancelled Reel; ended Flinch");
    EXPECT_EQ(bout.shown(values_of({"Count"})), "1");
}

TEST(Activation, OfAPassiveComesAsSoonAsItsTagsAllow) {
    Bout bout(with_abilities(
        {{.name = "Aura",
          .cancelled_by = {"State.Stunned"},
          .owns = {"State.Busy"},
          .passive = true,
          .steps = {for_ever}},
         {.name = "Gift", .needs = {.all = {"State.Armed"}}, .passive = true, .steps = {count}}}));
    EXPECT_EQ(bout.shown(tags_of), "State.Busy");
    bout.truth().apply("Stun");
    EXPECT_EQ(bout.trace(tags_of, 20), "0:State.Stunned, 10:State.Busy");
    EXPECT_EQ(bout.truth().attribute("Count"), 0);
    bout.truth().add_tag("State.Armed");
    bout.truth().add_tag("State.Armed");
    EXPECT_EQ(bout.shown(values_of({"Count"})), "1");
}

TEST(Activation, SaysWhyItFailsAndChangesNothing) {
    Bout bout(with_abilities({{.name = "Zap",
                               .cost = {{"Mana", 101}},
                               .cooldown = 60s,
                               .needs = {.all = {"State.Armed"}},
                               .blocked_by = {"State.Busy"},
                               .steps = {for_ever}}}));
    const AbilitySystem hero = bout.truth();
    const auto refused = [&](Verdict why) {
        bout.settle();
        EXPECT_EQ(hero.can_activate("Zap"), why);
        EXPECT_EQ(bout.mine().can_activate("Zap"), why);
        EXPECT_EQ(hero.activate("Zap").verdict(), why);
    };
    hero.add_tag("State.Busy");
    refused(refusal::blocked);
    hero.remove_tag("State.Busy");
    refused(refusal::missing_tags);
    hero.add_tag("State.Armed");
    refused(refusal::cost);
    EXPECT_EQ(bout.heard_by_server(), "");

    hero.apply("Lasting", {.modifiers = {{"Mana", Op::add, 1}}});
    EXPECT_EQ(hero.can_activate("Zap"), Verdict::accepted);
    EXPECT_EQ(hero.attribute("Mana"), 101);
    hero.activate("Zap");
    refused(refusal::running);
    EXPECT_EQ(outcome(hero.end("Zap")), "accepted");
    EXPECT_EQ(outcome(hero.cancel("Zap")), "not running");
    refused(refusal::cooldown);
}

TEST(Activation, CancelsAndBlocksOtherAbilitiesByTheirTags) {
    Bout bout(with_abilities({{.name = "Zap", .tags = {"Kind.Spell.Fire"}, .steps = {for_ever}},
                              {.name = "Jab", .tags = {"Kind.Melee"}, .steps = {for_ever}},
                              {.name = "Hush",
                               .cancels = {"Kind.Spell"},
                               .blocks = {"Kind.Spell"},
                               .steps = {{.amount = 100ms}}}}));
    for (const char* name : {"Zap", "Jab", "Hush"}) bout.truth().activate(name);
    EXPECT_EQ(bout.trace(readiness("Zap"), 10), "0:blocked, 5:accepted");
    bout.truth().cancel("Jab");
    EXPECT_EQ(bout.heard_by_server(),
              "start Zap; start Jab; cancelled Zap; start Hush; ended Hush; cancelled Jab");
}

TEST(Activation, IsHeardOfBeforeWhatItsFirstStepDoes) {
    Bout bout(with_abilities({{.name = "Fumble",
                               .cancelled_by = {"State.Stunned"},
                               .steps = {{StepKind::activate, "Zap"}, {StepKind::apply, "Stun"}}},
                              {.name = "Zap"}}));
    bout.mine().activate("Fumble");
    bout.settle();
    EXPECT_EQ(bout.heard_by_server(), "start Fumble; start Zap; ended Zap; cancelled Fumble");
    EXPECT_EQ(bout.heard_by(bout.owner), "start Fumble; start Zap; ended Zap; cancelled Fumble");
    EXPECT_EQ(bout.corrections(), 0);
}

TEST(Activation, WhileItRunsIsRefusedRetriggersOrAddsAnInstance) {
    for (const auto& [instancing, expected] : {std::pair(Instancing::one, "0:1, 6:0"),
                                               {Instancing::retrigger, "0:1, 10:0"},
                                               {Instancing::many, "0:2, 6:1, 10:0"}}) {
        Bout bout(with_abilities({{.name = "Zap",
                                   .instancing = instancing,
                                   .owns = {"State.Busy"},
                                   .steps = {{.amount = 200ms}}}}));
        bout.truth().activate("Zap");
        bout.bed.run_ticks(4);
        bout.truth().activate("Zap");
        EXPECT_EQ(bout.trace([](AbilitySystem it) { return words(it.tag_count("State")); }, 20),
                  expected);
    }
}

TEST(Activation, OfALocalOnlyAbilityNeverLeavesItsOwner) {
    Bout bout(with_abilities({{.name = "Wave",
                               .policy = AbilityPolicy::local_only,
                               .cooldown = 60s,
                               .steps = {{StepKind::montage, "Wave", {}, 60s}}}}));
    bout.mine().activate("Wave");
    EXPECT_EQ(bout.shown([](AbilitySystem it) { return words(it.montage().has_value()); }),
              "false|true|false|false");
    EXPECT_EQ(bout.mine().can_activate("Wave"), refusal::cooldown);
    bout.mine().set_cooldown("Wave", 0s);
    EXPECT_EQ(bout.mine().can_activate("Wave"), Verdict::accepted);
}

TEST(Cooldowns, AreMagnitudesAndCanBeSharedReadAndChanged) {
    Magnitude hasted = from_attribute("Haste");
    hasted.inverse = true;
    Bout bout(with_abilities(
        {{.name = "Zap", .cooldown = hasted, .shared_cooldowns = {{"Global", 100ms}}},
         {.name = "Jab", .shared_cooldowns = {{"Global", 60ms}}}}));
    const AbilitySystem hero = bout.truth();
    hero.set_base("Haste", 2);
    hero.activate("Zap");
    EXPECT_EQ(hero.cooldown("Global").left, 100ms);
    EXPECT_EQ(hero.cooldown("Jab").left, 100ms);
    EXPECT_EQ(bout.trace(readiness("Jab"), 10), "0:on cooldown, 5:accepted");
    EXPECT_EQ(hero.cooldown("Zap").left, 300ms);
    EXPECT_EQ(hero.cooldown("Zap").length, 500ms);
    EXPECT_EQ(bout.trace(readiness("Zap"), 30), "0:on cooldown, 15:accepted");

    hero.activate("Zap");
    hero.set_cooldown("Zap", 40ms);
    hero.set_cooldown("Global", 0s);
    EXPECT_EQ(bout.trace(readiness("Zap"), 30), "0:on cooldown, 2:accepted");
    const Tick ready = bout.hero.tick() + 500;
    hero.set_cooldown("Jab", 10s);
    bout.settle();
    EXPECT_EQ(bout.owner.world().tick() + bout.mine().cooldown("Jab").left / one_tick, ready);
}

TEST(Cooldowns, GiveChargesBackOneByOne) {
    Bout bout(with_abilities({{.name = "Zap", .cooldown = 200ms, .charges = 3}}));
    const AbilitySystem hero = bout.truth();
    const Reading charges = [](AbilitySystem it) { return words(it.cooldown("Zap").charges); };
    const auto spend = [&] {
        int spent = 0;
        while (spent < 9 && hero.activate("Zap").verdict() == Verdict::accepted) ++spent;
        return spent;
    };
    EXPECT_EQ(spend(), 3);
    EXPECT_EQ(bout.trace(charges, 14), "0:0, 10:1");
    EXPECT_EQ(hero.cooldown("Zap").left, 0s);
    EXPECT_EQ(hero.cooldown("Zap").next_charge, 120ms);
    EXPECT_EQ(spend(), 1);
    hero.set_cooldown("Zap", 20ms);
    EXPECT_EQ(bout.trace(charges, 40), "0:0, 1:1, 11:2, 21:3");
    EXPECT_EQ(spend(), 3);
    hero.set_cooldown("Zap", 0s);
    EXPECT_EQ(spend(), 3);
}

TEST(Costs, AreCommittedAtTheCommitStepOrCancel) {
    Bout bout(with_abilities({{.name = "Zap",
                               .cost = {{"Mana", 60}},
                               .cooldown = 100ms,
                               .steps = {{.amount = 60ms}, {StepKind::commit}, count}}}));
    const Reading state = [](AbilitySystem it) {
        return words(values_of({"Mana", "Count"})(it), it.cooldown("Zap").charges);
    };
    bout.truth().activate("Zap");
    EXPECT_EQ(bout.trace(state, 10), "0:100 0 1, 3:40 1 0, 8:40 1 1");
    bout.truth().set_base("Mana", 60);
    bout.truth().activate("Zap");
    bout.truth().set_base("Mana", 59);
    EXPECT_EQ(bout.trace(state, 10), "0:59 1 1");
    EXPECT_EQ(bout.heard_by_server(), "start Zap; ended Zap; start Zap; cancelled Zap");
}

TEST(Costs, CanBePaidAgainAndAgainWithACooldownFromTheEnd) {
    Bout bout(with_abilities({{.name = "Act", .cost = {{"Mana", 40}}, .cooldown = 100ms}}),
              following({[](ft::Run& run) { return run.go(second); },
                         [](ft::Run& run) {
                             return run.commit_cost() ? run.wait(60ms, second) : run.end();
                         },
                         [](ft::Run& run, AbilityEnding) { EXPECT_TRUE(run.commit_cooldown()); }}));
    bout.truth().activate("Act");
    const Reading state = [](AbilitySystem it) {
        return words(it.attribute("Mana"), readiness("Act")(it));
    };
    EXPECT_EQ(bout.trace(state, 20),
              "0:60 running already, 3:20 running already, "
              "6:20 on cooldown, 11:20 cannot pay the cost");
}

struct Magazine {
    int rounds = 2;
};

TEST(Costs, MayBeAnAbilitysOwn) {
    constexpr Verdict empty{42};
    Bout bout(with_abilities({{.name = "Act", .cost = {{"Mana", 1}}}}), [&](Game& game) {
        game.component<Magazine>("Magazine").field("rounds", &Magazine::rounds);
        game.actor<Abilities, Magazine>("Gunner");
        script(game, {[](ft::Run& run) { return run.commit() ? run.end() : run.cancel(); }})
            .cost(
                [&](AbilitySystem it) {
                    return it.actor().get<Magazine>().rounds > 0 ? Verdict::accepted : empty;
                },
                [](ft::Run& run) { --run.avatar().edit<Magazine>().rounds; });
    });
    const Actor gunner = bout.bed.world().spawn("Gunner");
    bout.bed.player(bout.owner).control(gunner);
    abilities(gunner).grant("Act");
    bout.settle();
    const AbilitySystem mine = abilities(bout.owner.world().find(gunner.id()));
    const std::array shots{mine.activate("Act"), mine.activate("Act"), mine.activate("Act")};
    EXPECT_EQ(bout.shown(values_of({"Mana"}), gunner), "98");
    EXPECT_EQ(words(outcome(shots[1]), outcome(shots[2])), "accepted reason 42");
    EXPECT_EQ(gunner.get<Magazine>().rounds, 0);
    EXPECT_EQ(mine.can_activate("Act"), empty);
}

}  // namespace
}  // namespace ft::test
