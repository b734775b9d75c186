#include "abilities/bout.hpp"

namespace ft::test {
namespace {

using Outcome = Applied::Outcome;

Rules with_effects(std::vector<EffectRule> effects) {
    return {.tags = {"State.Wet", "State.Hot", "State.Dead", "Kind.Fire", "Kind.Buff"},
            .curves = {{"Growth", {{1, 10}, {5, 50}}}},
            .attributes = {{"Health", 100}, {"Power", 10}, {"Armour", 0}},
            .effects = std::move(effects)};
}

EffectRule lasting(Name name, std::vector<Modifier> modifiers = {}) {
    return {.name = std::move(name), .duration = forever, .modifiers = std::move(modifiers)};
}

EffectRule instant(Name name, std::vector<Modifier> modifiers) {
    return {.name = std::move(name), .modifiers = std::move(modifiers)};
}

std::string health(AbilitySystem it) { return values_of({"Health"})(it); }
std::string armour(AbilitySystem it) { return values_of({"Armour"})(it); }

TEST(Effects, AreInstantTimedInfiniteOrPeriodic) {
    const std::vector<Modifier> hurt{{"Health", Op::add, -5}};
    Bout bout(with_effects({instant("Cut", hurt),
                            lasting("Curse", hurt),
                            {.name = "Daze", .duration = 109ms, .modifiers = hurt},
                            {"Burn", 600ms, 200ms, true, hurt},
                            {"Rot", 500ms, 200ms, false, hurt}}));
    EXPECT_EQ(bout.truth().apply("Cut").handle, EffectHandle::none);
    bout.truth().apply("Daze");
    EXPECT_EQ(bout.trace(health, 50), "0:90, 5:95");
    bout.truth().apply("Burn");
    EXPECT_EQ(bout.trace(health, 50), "0:90, 10:85, 20:80, 30:75");
    bout.truth().apply("Rot");
    EXPECT_EQ(bout.trace(health, 50), "0:75, 10:70, 20:65");
    bout.truth().apply("Curse");
    EXPECT_EQ(bout.shown([](AbilitySystem it) { return words(it.base("Health"), health(it)); }),
              "65 60");
}

TEST(Effects, RunOnTimeIfAppliedBeforeTheFirstTick) {
    Game game({.name = "early", .tick_rate = 50});
    game.actor<Abilities>("Hero");
    describe_abilities(game).rules(
        with_effects({{"Regrow", forever, one_tick, false, {{"Armour", Op::add, 1}}}}));
    TestBed bed(game, over());
    const AbilitySystem hero = abilities(bed.world().spawn("Hero"));
    hero.apply("Regrow");
    bed.run_ticks(3);
    EXPECT_EQ(armour(hero), "3");
}

TEST(Effects, CombineAllOperationsChannelByChannel) {
    Bout bout(with_effects({lasting("All", {{"Health", Op::add, 10},
                                            {"Health", Op::multiply, 1.5},
                                            {"Health", Op::divide, 3},
                                            {"Health", Op::compound, 3},
                                            {"Health", Op::add_final, 7}}),
                            lasting("Late", {{"Health", Op::multiply, 2, 9}}),
                            lasting("One", {{"Health", Op::override, 1}}),
                            lasting("Two", {{"Health", Op::override, 2}})}));
    for (const char* name : {"Late", "All", "All"}) bout.truth().apply(name);
    EXPECT_EQ(bout.shown(health), "892");  // (120 × 2 ÷ 5 × 9 + 14) × 2
    bout.truth().apply("Two");
    const Applied newest = bout.truth().apply("One");
    EXPECT_EQ(bout.shown(health), "2");
    bout.truth().remove(newest.handle);
    EXPECT_EQ(bout.shown(health), "4");
}

TEST(Effects, CountADivisorThatStacksToZeroAsOne) {
    const std::vector<Modifier> divide{{"Health", Op::divide, 0.9}};
    Bout bout(with_effects({lasting("Lasting", divide), instant("Once", divide)}));
    for (const char* name : {"Lasting", "Once"}) {
        bout.truth().apply(name, {.stacks = 10});
        EXPECT_EQ(health(bout.truth()), "100") << name;
    }
}

TEST(Effects, HaveModifiersThatDependOnTags) {
    Bout bout(with_effects({lasting(
        "Coat",
        {{.attribute = "Armour", .value = 1, .when = {.all = {"State.Wet"}}},
         {.attribute = "Armour", .value = 10, .when_instigator = {.all = {"State.Hot"}}}})}));
    bout.truth().apply("Coat", {.instigator = bout.dummy});
    abilities(bout.dummy).add_tag("State.Hot");
    EXPECT_EQ(armour(bout.truth()), "0");
    bout.truth().apply("Coat", {.instigator = bout.dummy});
    abilities(bout.dummy).remove_tag("State.Hot");
    bout.truth().add_tag("State.Wet");
    EXPECT_EQ(bout.shown(armour), "12");
    bout.truth().remove_tag("State.Wet");
    EXPECT_EQ(bout.shown(armour), "10");
}

TEST(Effects, TakeMagnitudesFromCurvesAttributesTheCallerAndCode) {
    Magnitude shaped = from_attribute("Power") * 2 + 1;
    shaped.pre = 3;
    Magnitude of_base = from_attribute("Power");
    of_base.base = true;
    const std::vector<std::pair<Magnitude, double>> cases{
        {from_curve("Growth") * 2, 50},
        {shaped, 67},
        {of_base, 10},
        {from_attribute("Power", Party::target), 10},
        {from_caller("Given"), 4},
        {from_caller("Default"), 30},
        {from_code("Mine"), 6.5}};
    Rules rules = with_effects({lasting("Might", {{"Power", Op::add, 20}})});
    for (const auto& [magnitude, value] : cases) {
        rules.effects.push_back({.name = words(rules.effects.size()),
                                 .modifiers = {{"Armour", Op::override, magnitude}},
                                 .values = {{"Given", 9}, {"Default", from_attribute("Power")}}});
    }
    Bout bout(rules, [](Game& game) {
        describe_abilities(game).magnitude(
            "Mine", [](const Calculation& it) { return it.level() + it.value("given"); });
    });
    abilities(bout.dummy).apply("Might");
    for (std::size_t i = 0; i < cases.size(); ++i) {
        bout.truth().apply(words(i + 1),
                           {.level = 2.5, .instigator = bout.dummy, .values = {{"Given", 4}}});
        EXPECT_EQ(bout.shown(armour), words(cases[i].second)) << i;
    }
}

TEST(Effects, FollowAnAttributeUnlessTheyTookASnapshot) {
    const Magnitude power = from_attribute("Power");
    Bout bout(with_effects({lasting("Then", {{"Health", Op::add, power}}),
                            lasting("Now", {{"Armour", Op::add, power.live()}}),
                            {"Leech", 200ms, 100ms, false, {{"Health", Op::add, power.live()}}}}));
    for (const char* name : {"Then", "Now"}) bout.truth().apply(name, {.instigator = bout.dummy});
    abilities(bout.dummy).set_base("Power", 25);
    EXPECT_EQ(bout.shown(values_of({"Health", "Armour"})), "110 25");

    bout.truth().apply("Leech", {.instigator = bout.dummy});
    abilities(bout.dummy).set_base("Power", 3);
    EXPECT_EQ(bout.trace(health, 7), "0:110, 5:113");
    bout.dummy.destroy();
    EXPECT_EQ(bout.shown(values_of({"Health", "Armour"})), "116 3");
}

TEST(Effects, RunExecutionsWithManyInputsAndOutputs) {
    Lines read;
    Bout bout(
        with_effects(
            {{.name = "Smite", .modifiers = {{"Armour", Op::add, 1}}, .executions = {{"Formula"}}},
             lasting("Scar", {{"Power", Op::add, from_caller("Depth")}})}),
        [&](Game& game) {
            describe_abilities(game).execution("Formula", [&](Execution& it) {
                read.push_back(words(it.base(Party::instigator, "Power"), it.stacks(),
                                     it.has_tag(Party::instigator, "State"),
                                     it.curve("Growth", it.level()), it.value("None", 8),
                                     zone_in(it.context().data)));
                it.modify("Health", Op::add, it.target("Armour") - it.instigator("Power"));
                it.modify("Armour", Op::multiply, 4);
                it.apply("Scar");
            });
        });
    abilities(bout.dummy).set_base("Power", 30);
    abilities(bout.dummy).add_tag("State.Hot");
    bout.truth().apply("Smite", {.level = 3,
                                 .instigator = bout.dummy,
                                 .data = UserData::of(Zone{7}),
                                 .values = {{"Depth", -1}},
                                 .stacks = 2});
    EXPECT_EQ(drain(read), "30 2 true 30 8 7");
    EXPECT_EQ(bout.shown(values_of({"Health", "Armour", "Power"})), "72 8 9");
}

TEST(Effects, KeepTheirLevelContextAndHandleOnEveryMachine) {
    Bout bout(with_effects({{.name = "Mark", .duration = 60s}}));
    bout.hero.edit<Abilities>().mode = ReplicationMode::full;
    const Actor arrow = bout.bed.world().spawn("Dummy");
    const Hit hit{bout.hero.id(), {1, 2, 3}, {0, 0, 1}};
    const Tick began = bout.hero.tick();
    const Applied mark =
        bout.truth().apply("Mark", {3, bout.dummy, arrow, hit, UserData::of(Zone{4}), Source{77}});
    EXPECT_EQ(bout.shown([&](AbilitySystem system) {
        const ActiveEffect it = system.effect(mark.handle).value_or(ActiveEffect{});
        const Tick end = system.actor().tick() + it.time_left.value_or(0s) / one_tick;
        return words(it.name, it.level, it.duration == 60s, end - began,
                     it.context.instigator == bout.dummy.id(), it.context.cause == arrow.id(),
                     it.context.hit == hit, zone_in(it.context.data),
                     it.context.source == Source{77});
    }),
              "Mark 3 true 3000 true true true 4 true");
}

TEST(Effects, GoWithTheirSourceAsDoGrantsAndTheirModifiers) {
    Rules rules = with_effects({lasting("Worn")});
    rules.abilities = {{.name = "Cleave"}};
    Bout bout(rules);
    const AbilitySystem hero = bout.truth();
    const Source axe{1};
    hero.revoke(hero.granted().at(0).handle);
    hero.apply("Worn", {.source = axe, .modifiers = {{"Armour", Op::add, 3}}});
    hero.apply("Worn", {.source = Source{2}, .modifiers = {{"Armour", Op::add, 4}}});
    const GrantHandle cleave =
        hero.grant("Cleave", {.source = axe, .modifiers = {{"Power", Op::multiply, 2}}});
    EXPECT_EQ(bout.shown(values_of({"Armour", "Power"})), "7 20");
    EXPECT_EQ(effects_of(hero), "Worn Worn");
    EXPECT_EQ(bout.mine().granted().at(0).handle, cleave);
    EXPECT_EQ(bout.mine().granted().at(0).source, axe);

    hero.remove_source(axe);
    EXPECT_EQ(bout.shown(values_of({"Armour", "Power"})), "4 10");
    EXPECT_EQ(bout.mine().can_activate("Cleave"), refusal::not_granted);
}

TEST(Effects, StackByEveryPolicy) {
    using Timer = Stacking::Timer;
    using Expiry = Stacking::Expiry;
    // Applied for ten ticks, and again on the fourth, which is where each trace starts.
    const std::vector<std::pair<Stacking, std::string>> cases{
        {{}, "0:2 0, 6:2 2, 10:0 2"},
        {{.limit = 1}, "0:1 0, 6:1 1, 10:0 1"},
        {{.limit = 1, .deny_overflow = true}, "0:1 0, 2:1 1, 6:0 1"},
        {{.limit = 1, .clear_on_overflow = true}, "0:0 0"},
        {{.duration = Timer::keep}, "0:2 0, 6:0 2"},
        {{.duration = Timer::extend}, "0:2 0, 6:2 2, 12:2 4, 16:0 4"},
        {{.restart_period = false}, "0:2 0, 2:2 2, 8:2 4, 10:0 4"},
        {{.expiry = Expiry::drop_one}, "0:2 0, 6:2 2, 10:1 2, 12:1 3, 18:1 4, 20:0 4"},
        {{.expiry = Expiry::restart}, "0:2 0, 6:2 2, 12:2 4, 18:2 6, 24:2 8"}};
    for (const auto& [stacking, expected] : cases) {
        EffectRule rule{"Pile", 200ms, 120ms, false, {{"Armour", Op::add, 1}}};
        rule.stacking = stacking;
        Bout bout(with_effects({rule}));
        bout.truth().apply("Pile");
        bout.bed.run_ticks(4);
        bout.truth().apply("Pile");
        const Reading pile = [](AbilitySystem it) { return words(it.stacks("Pile"), armour(it)); };
        EXPECT_EQ(bout.trace(pile, 25), expected);
    }
}

TEST(Effects, StackForEachInstigatorOverflowAndLoseSingleStacks) {
    EffectRule chill = lasting("Chill", {{"Armour", Op::add, 1}});
    chill.stacking = {.by = Party::instigator, .limit = 3, .overflow = {"Freeze"}};
    Bout bout(with_effects({chill, instant("Freeze", {{"Health", Op::add, -10}})}));
    const AbilitySystem hero = bout.truth();
    const EffectHandle own = hero.apply("Chill", {.instigator = bout.hero, .stacks = 9}).handle;
    hero.apply("Chill", {.instigator = bout.dummy, .stacks = 2});
    EXPECT_EQ(hero.apply("Chill", {.instigator = bout.hero}).handle, own);
    EXPECT_EQ(bout.shown(values_of({"Armour", "Health"})), "5 90");
    EXPECT_TRUE(hero.remove(own, 2));
    EXPECT_EQ(hero.stacks("Chill"), 3);
    EXPECT_EQ(hero.remove({.name = "Chill"}, 1), 2);
    EXPECT_FALSE(hero.remove(own));
    EXPECT_EQ(bout.shown(armour), "1");
}

TEST(Effects, NeedTagsToApplyToStayOnAndToStayAtAll) {
    Bout bout(with_effects({{.name = "Steam",
                             .duration = forever,
                             .modifiers = {{"Armour", Op::add, 5}},
                             .grants = {"Kind.Buff"},
                             .needs = {.all = {"State.Wet"}},
                             .needs_of_instigator = {.all = {"State.Hot"}},
                             .active_while = {.all = {"State.Wet"}},
                             .removed_when = {.all = {"State.Dead"}}}}));
    const AbilitySystem hero = bout.truth();
    const Reading steam = [](AbilitySystem it) { return words(armour(it), it.has_tag("Kind")); };
    abilities(bout.dummy).add_tag("State.Hot");
    EXPECT_EQ(hero.apply("Steam", {.instigator = bout.dummy}).outcome, Outcome::unmet);
    hero.add_tag("State.Wet");
    EXPECT_EQ(hero.apply("Steam").outcome, Outcome::unmet);
    EXPECT_TRUE(hero.apply("Steam", {.instigator = bout.dummy}));
    hero.remove_tag("State.Wet");
    EXPECT_EQ(bout.shown(steam), "0 false");
    EXPECT_FALSE(bout.mine().effects().at(0).on);
    hero.add_tag("State.Wet");
    EXPECT_EQ(bout.shown(steam), "5 true");
    hero.add_tag("State.Dead");
    EXPECT_EQ(hero.apply("Steam", {.instigator = bout.dummy}).outcome, Outcome::unmet);
    hero.remove_tag("State.Dead");
    EXPECT_EQ(bout.shown(steam), "0 false");
}

TEST(Effects, GiveImmunityRemoveOthersAndHaveFollowUps) {
    Lines changes;
    Bout bout(
        with_effects(
            {{.name = "Burn",
              .duration = 100ms,
              .tags = {"Kind.Fire"},
              .on_apply = {"Flash"},
              .on_expire = {"Ash"},
              .on_remove = {"Smoke"}},
             {.name = "Douse", .duration = forever, .immune_to = {"Kind"}, .removes = {"Kind"}},
             instant("Flash", {{"Armour", Op::add, 1}}),
             instant("Ash", {{"Armour", Op::add, from_curve("Growth")}}),
             instant("Smoke", {{"Armour", Op::add, 100}})}),
        [&](Game& game) {
            describe_abilities(game).after_effect([&](const EffectChange& it) {
                if (it.actor.role() != Role::authority) return;
                constexpr std::array kinds{"applied", "expired", "removed", "immune"};
                changes.push_back(words(kinds.at(static_cast<std::size_t>(it.kind)), it.effect));
            });
        });
    bout.truth().apply("Burn", {.level = 2});
    EXPECT_EQ(bout.trace(armour, 10), "0:1, 5:21");
    EXPECT_EQ(drain(changes), "applied Burn; applied Flash; expired Burn; applied Ash");
    bout.truth().apply("Burn");
    bout.truth().apply("Douse");
    EXPECT_EQ(bout.truth().apply("Burn").outcome, Outcome::immune);
    EXPECT_EQ(
        drain(changes),
        "applied Burn; applied Flash; removed Burn; applied Douse; applied Smoke; immune Burn");
    EXPECT_EQ(bout.shown(armour), "122");
}

TEST(Effects, ApplyAsOftenAsTheirChanceSays) {
    Bout bout(with_effects({{.name = "Maybe", .chance = from_caller("Odds")}}));
    for (const Actor& instigator : {bout.hero, bout.dummy}) {
        const auto lucky = [&](double odds) {
            const ApplyOptions options{.instigator = instigator, .values = {{"Odds", odds}}};
            int count = 0;
            for (int i = 0; i < 2000; ++i)
                count += bout.truth().apply("Maybe", options).outcome == Outcome::unlucky ? 0 : 1;
            return count;
        };
        EXPECT_EQ(lucky(0), 0);
        EXPECT_EQ(lucky(1), 2000);
        EXPECT_NEAR(lucky(0.25), 500, 78);  // Four standard deviations.
    }
}

TEST(Effects, GrantAbilitiesAtTheirLevelWhileTheyLast) {
    Rules rules = with_effects({{.name = "Wings", .duration = 200ms, .abilities = {"Fly"}}});
    rules.abilities = {{.name = "Fly", .owns = {"State.Hot"}, .steps = {{.amount = forever}}}};
    Bout bout(rules);
    bout.truth().revoke(bout.truth().granted().at(0).handle);
    bout.truth().apply("Wings", {.level = 4});
    EXPECT_EQ(bout.truth().granted().at(0).level, 4);
    bout.truth().activate("Fly");
    EXPECT_EQ(bout.trace(tags_of, 20), "0:State.Hot, 10:");
    EXPECT_EQ(bout.heard_by_server(), "start Fly; cancelled Fly");
    EXPECT_EQ(bout.truth().granted().size(), 0);
}

TEST(Effects, AnswerQueriesOldestFirst) {
    Bout bout(with_effects({{.name = "Burn", .duration = forever, .tags = {"Kind.Fire"}},
                            {.name = "Glow", .duration = forever, .grants = {"Kind.Buff"}}}));
    bout.hero.edit<Abilities>().mode = ReplicationMode::full;
    bout.truth().apply("Glow", {.level = 1, .source = Source{5}});
    bout.truth().apply("Burn", {.level = 2, .instigator = bout.dummy});
    bout.truth().apply("Burn", {.level = 3});
    EXPECT_EQ(bout.shown([&](AbilitySystem it) {
        const auto levels = [&](const EffectQuery& query) {
            std::string found;
            for (const ActiveEffect& effect : it.effects(query)) found += words(effect.level);
            return found;
        };
        return words(levels({.tags = {.all = {"Kind"}}}), levels({.name = "Burn"}),
                     levels({.tags = {.none = {"Kind.Fire"}}}), levels({.source = Source{5}}),
                     levels({.instigator = it.actor().world().find(bout.dummy.id())}),
                     it.effects().at(0).time_left.has_value());
    }),
              "123 23 1 1 2 false");
}

TEST(Effects, HaveTheirTimeWorkedOutReadAndChanged) {
    Bout bout(with_effects({{"Regrow",
                             from_caller("Time"),
                             from_attribute("Power") * 0.01,
                             false,
                             {{"Armour", Op::add, 1}}},
                            {.name = "Ward", .duration = forever, .on_expire = {"Pop"}},
                            instant("Pop", {{"Health", Op::add, -1}})}));
    const AbilitySystem hero = bout.truth();
    const EffectHandle regrow = hero.apply("Regrow", {.values = {{"Time", 200ms}}}).handle;
    bout.bed.run_ticks(3);
    EXPECT_EQ(hero.effects().at(0).time_left, 140ms);
    hero.set_time_left(regrow, 260ms);
    EXPECT_EQ(
        bout.trace([](AbilitySystem it) { return words(armour(it), it.stacks("Regrow")); }, 30),
        "0:0 1, 2:1 1, 7:2 1, 12:3 1, 13:3 0");

    hero.set_time_left(hero.apply("Ward").handle, 0s);
    hero.set_time_left(hero.apply("Ward").handle, 30s);
    EXPECT_EQ(bout.trace(health, 1510), "0:99, 1500:98");
}

}  // namespace
}  // namespace ft::test
