// Tags and attributes.

#include <cmath>

#include "abilities/bout.hpp"

namespace ft::test {
namespace {

Rules tag_rules() {
    return {.tags = {"State.Debuff.Stun", "State.Debuff.Slow", "State.Haste", "Статус.Яд"},
            .redirects = {{"Dazed", "Stunned"}, {"Stunned", "State.Debuff.Stun"}},
            .effects = {{.name = "Stun", .duration = forever, .grants = {"State.Debuff.Stun"}}}};
}

TEST(Tags, CountForTheirParentsAndCompareWithoutCase) {
    Bout bout(tag_rules());
    bout.truth().add_tag("state.debuff.STUN", 2);
    bout.truth().add_tag("State.Debuff");
    bout.truth().add_tag("статус.яД");
    EXPECT_EQ(bout.shown(tags_of), "State.Debuff State.Debuff.Stun Статус.Яд");
    EXPECT_EQ(bout.shown([](AbilitySystem it) {
        return words(it.tag_count("State"), it.tag_count("Dazed"), it.has_tag("State.Debuff.Slow"),
                     it.has_exact_tag("State"), it.has_exact_tag("State.Debuff"));
    }),
              "3 2 false false true");
}

TEST(Tags, ThatAreLooseAreTheOnlyOnesToBeRemoved) {
    Bout bout(tag_rules());
    const AbilitySystem hero = bout.truth();
    const Applied stun = hero.apply("Stun");
    hero.add_tag("State.Debuff.Stun", 3);
    hero.remove_tag("State.Debuff.Stun");
    hero.remove_tag("State.Debuff");
    EXPECT_EQ(hero.tag_count("State"), 3);
    hero.remove_tag("State.Debuff.Stun", 99);
    EXPECT_EQ(hero.tag_count("State"), 1);
    hero.remove(stun.handle);
    EXPECT_EQ(bout.shown(tags_of), "");
}

TEST(Tags, SatisfyNestedQueries) {
    Bout bout(tag_rules());
    bout.truth().add_tag("State.Debuff.Stun");
    const TagQuery yes{.all = {"State.Debuff"}};
    const TagQuery no{.all = {"State.Haste"}};
    const std::vector<std::pair<TagQuery, TagQuery>> holds_and_fails{
        {{}, {.all = {"State", "State.Haste"}}},
        {{.any = {"State.Haste", "State.Debuff"}}, {.any = {"State.Haste", "State.Debuff.Slow"}}},
        {{.none = {"State.Haste"}}, {.none = {"State.Haste", "State"}}},
        {{.none = {"State"}, .exact = true}, {.all = {"State"}, .exact = true}},
        {{.all_of = {yes, yes}, .exact = true}, {.all_of = {yes, no}}},
        {{.any_of = {no, yes}}, {.any_of = {no, no}}},
        {{.none_of = {no, {.none_of = {yes}}}}, {.none_of = {no, yes}}}};
    EXPECT_EQ(bout.shown([&](AbilitySystem it) {
        std::string answers;
        for (const auto& [holds, fails] : holds_and_fails)
            answers += fmt::format("{:d}{:d} ", it.matches(holds), it.matches(fails));
        return answers;
    }),
              "10 10 10 10 10 10 10 ");
}

TEST(Tags, TellHooksOfEachChangeAndListenersOfEachThatIsShown) {
    Lines hooked;
    std::map<const World*, Lines> told;
    Bout bout(tag_rules(), [&](Game& game) {
        describe_abilities(game)
            .after_tag(
                "State.Debuff",
                [&](const TagChange& it) { hooked.push_back(words(it.tag, it.before, it.after)); })
            .on_tag("State", [&](const TagChange& it) {
                told[&it.actor.world()].push_back(words(it.tag, it.before, it.after));
            });
    });
    bout.truth().apply("Stun");
    bout.truth().add_tag("State.Debuff.Slow", 2);
    bout.settle();
    bout.truth().remove_tag("State.Debuff.Slow");
    const Client& late = bout.join_late();
    bout.truth().add_tag("State.Haste");
    bout.settle();
    EXPECT_EQ(drain(hooked), "State.Debuff 0 1; State.Debuff 1 3; State.Debuff 3 2");
    EXPECT_EQ(drain(told[&bout.owner.world()]), "State 0 3; State 3 2; State 2 3");
    EXPECT_EQ(drain(told[&bout.observer.world()]), "State 0 3; State 3 2; State 2 3");
    EXPECT_EQ(drain(told[&late.world()]), "State 0 2; State 2 3");
}

Rules vital_rules() {
    return {.tags = {"Enraged"},
            .curves = {{"Ogre.Vitals.Health", {{1, 100}, {3, 500}}},
                       {"Ogre.Vitals.Max", {{1, 100}, {3, 700}}},
                       {"Steps", {{0, 1}, {2, 5}}, Interpolation::constant},
                       {"Ease", {{0, 0}, {4, 32}}, Interpolation::cubic}},
            .attributes = {{"Vitals.Health", 100, 0, from_attribute("Vitals.Max")},
                           {"Vitals.Max", 100},
                           {"Shield", 20},
                           {.name = "Damage", .meta = true, .drains = {"Shield", "Vitals.Health"}},
                           {.name = "Healing", .meta = true, .fills = {"Vitals.Health", "Shield"}},
                           {.name = "Speed", .base = 10, .min = 2, .only_strongest = true}},
            .effects = {{.name = "Once"}, {.name = "Lasting", .duration = forever}}};
}

void change(AbilitySystem system, const Modifier& modifier) {
    EXPECT_TRUE(system.apply("Once", {.modifiers = {modifier}}));
}

EffectHandle modify(AbilitySystem system, const Modifier& modifier) {
    return system.apply("Lasting", {.modifiers = {modifier}}).handle;
}

TEST(Attributes, HaveABaseAndACurrentValueWithinTheirBounds) {
    Bout bout(vital_rules());
    const AbilitySystem hero = bout.truth();
    const Reading health = [](AbilitySystem it) {
        return words(it.base("Vitals.Health"), it.attribute("Vitals.Health"));
    };
    hero.set_base("Vitals.Health", 500);
    EXPECT_EQ(health(hero), "100 100");
    const EffectHandle vigour = modify(hero, {"Vitals.Max", Op::add, 50});
    hero.set_base("Vitals.Health", 140);
    modify(hero, {"Vitals.Health", Op::add, 30});
    EXPECT_EQ(bout.shown(health), "140 150");
    hero.remove(vigour);
    EXPECT_EQ(bout.shown(health), "100 100");
    hero.set_base("Vitals.Health", -70);
    EXPECT_EQ(bout.shown(health), "0 30");
}

TEST(Attributes, IgnoreTheValuesThatABoundOnlyPassesThrough) {
    const Magnitude shield = from_attribute("Shield", Party::target).live();
    Rules rules = vital_rules();
    rules.effects.push_back(
        {.name = "Trade",
         .duration = forever,
         .modifiers = {{"Shield", Op::add, 70}, {"Vitals.Max", Op::override, shield}}});
    Lines hooked;
    Bout bout(rules, [&](Game& game) {
        describe_abilities(game).after_change("Vitals.Health", [&](const AttributeChange& it) {
            hooked.push_back(words(it.before, it.after));
        });
    });
    bout.truth().apply("Trade");
    EXPECT_EQ(bout.shown(values_of({"Vitals.Max", "Vitals.Health"})), "90 90");
    EXPECT_EQ(drain(hooked), "100 90");
}

TEST(Attributes, ComeInSetsAndTakeDefaultsFromCurves) {
    Bout bout(vital_rules());
    bout.truth().set_defaults("Ogre", 2);
    EXPECT_EQ(bout.shown(values_of({"Vitals.Health", "Vitals.Max", "Shield"})), "300 400 20");
    EXPECT_EQ(bout.truth().attributes().size(), 6);
    EXPECT_THAT(bout.mine().attributes("vitals"),
                testing::ElementsAre("Vitals.Max", "Vitals.Health"));
    EXPECT_EQ(bout.shown([](AbilitySystem it) {
        return words(it.curve("Ogre.Vitals.Max", -5), it.curve("Ogre.Vitals.Max", 9),
                     it.curve("Steps", 1.9), it.curve("Steps", 2), it.curve("Ease", 1));
    }),
              "100 700 1 5 5");
}

TEST(Attributes, ThatAreMetaPassTheirAmountOn) {
    Lines amounts;
    Bout bout(vital_rules(), [&](Game& game) {
        describe_abilities(game).after_change(
            "Damage", [&](const AttributeChange& it) { amounts.push_back(words(it.after)); });
    });
    const Reading vitals = values_of({"Shield", "Vitals.Health", "Damage"});
    change(bout.truth(), {"Damage", Op::add, 15});
    EXPECT_EQ(vitals(bout.truth()), "5 100 0");
    modify(bout.truth(), {"Damage", Op::multiply, 0.5});
    change(bout.truth(), {"Damage", Op::add, 60});
    EXPECT_EQ(bout.shown(vitals), "0 75 0");
    change(bout.truth(), {"Healing", Op::add, 40});
    EXPECT_EQ(bout.shown(vitals), "15 100 0");
    EXPECT_EQ(drain(amounts), "15; 30");
}

TEST(Attributes, CountOnlyTheStrongestSlow) {
    Bout bout(vital_rules());
    modify(bout.truth(), {"Speed", Op::multiply, 0.75});
    const EffectHandle strongest = modify(bout.truth(), {"Speed", Op::add, -5});
    modify(bout.truth(), {"Speed", Op::compound, 0.9});
    modify(bout.truth(), {"Speed", Op::compound, 2});
    EXPECT_EQ(bout.shown(values_of({"Speed"})), "10");
    bout.truth().remove(strongest);
    EXPECT_EQ(bout.shown(values_of({"Speed"})), "15");
}

TEST(Attributes, ThatAreDerivedFollowAttributesTagsAndCode) {
    Rules rules = vital_rules();
    rules.add({.attributes = {
                   {.name = "Threat", .derived = {from_attribute("Bulk") * 2, from_code("Rage")}},
                   {.name = "Bulk",
                    .derived = {from_attribute("Shield"), from_attribute("Vitals.Max") + 1}}}});
    Bout bout(rules, [](Game& game) {
        describe_abilities(game).magnitude("Rage", [](const Calculation& it) {
            return it.target("Speed") * (it.has_tag(Party::target, "Enraged") ? 100 : 1);
        });
    });
    const Reading derived = values_of({"Bulk", "Threat"});
    EXPECT_EQ(bout.shown(derived), "121 252");
    modify(bout.truth(), {"Shield", Op::add, 9});
    modify(bout.truth(), {"Bulk", Op::multiply, 2});
    bout.truth().set_base("Speed", 3);
    EXPECT_EQ(bout.shown(derived), "260 523");
    bout.truth().add_tag("Enraged");
    EXPECT_EQ(bout.shown(derived), "260 820");

    bout.truth().set_base("Bulk", 1);
    EXPECT_EQ(bout.complaints(), "class Hero: a change of 'Bulk' was dropped: that is derived");
}

TEST(Attributes, RunHooksBeforeAndAfterAChange) {
    Lines hooked;
    std::map<const World*, Lines> told;
    Bout bout(vital_rules(), [&](Game& game) {
        describe_abilities(game)
            .before_change("Vitals.Health",
                           [](const Calculation& it, double base) {
                               return std::max(base, it.target("Vitals.Health") - 25);
                           })
            .after_change("Vitals.Health",
                          [&](const AttributeChange& it) {
                              const Actor by = it.actor.world().find(it.context.instigator);
                              hooked.push_back(words(it.before, it.after, by.class_name(),
                                                     abilities(it.actor).attribute("Shield")));
                          })
            .on_attribute("Vitals.Health", [&](const AttributeChange& it) {
                told[&it.actor.world()].push_back(words(it.attribute, it.before, it.after));
            });
    });
    bout.truth().apply("Once",
                       {.instigator = bout.dummy,
                        .modifiers = {{"Vitals.Health", Op::add, -90}, {"Shield", Op::add, 1}}});
    const Client& late = bout.join_late();
    EXPECT_EQ(drain(hooked), "100 75 Dummy 21");
    for (const Client* client : {&std::as_const(bout.owner), &std::as_const(bout.observer), &late})
        EXPECT_EQ(drain(told[&client->world()]), "Vitals.Health 100 75");
}

TEST(Attributes, RefuseWhatIsNotANumber) {
    Bout bout(vital_rules());
    bout.truth().set_base("Shield", std::nan(""));
    EXPECT_EQ(bout.complaints(), "class Hero: a change of 'Shield' was dropped: it is not finite");
    bout.truth().set_defaults("Troll", 1);
    EXPECT_EQ(bout.complaints(), "class Hero: no attribute has a curve in the group 'Troll'");
    EXPECT_EQ(bout.truth().attribute("Shield"), 20);
}

TEST(Attributes, DoNotChangeOnAClientOutsidePredictedCode) {
    Bout bout(vital_rules());
    bout.mine().set_base("Shield", 1);
    bout.mine().add_tag("Enraged");
    EXPECT_EQ(bout.mine().apply("Lasting").outcome, Applied::Outcome::left_to_server);
    EXPECT_EQ(words(bout.mine().attribute("Shield"), bout.mine().has_tag("Enraged")), "20 false");
}

}  // namespace
}  // namespace ft::test
