// Mistakes in rules and in play, limits, and callbacks that change what called them.

#include <cmath>

#include "abilities/scripted.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

std::string mistakes_in(const Rules& rules) {
    std::string text;
    for (const Diagnostic& each : check(rules)) text += each.text() + "\n";
    return text;
}

TEST(CheckingRules, NamesEveryMistakeWithItsPlaceAndTheNearestName) {
    const auto file = std::make_shared<const std::string>("rules.toml");
    const auto on = [&](std::uint32_t line, const char* name) { return Name(name, {file, line}); };
    EXPECT_EQ(
        mistakes_in({.tags = {"State.Stunned", on(1, "A..B")},
                     .redirects = {{on(2, "Old"), "Gone"}},
                     .attributes = {{on(3, "Vitals.Health")}, {on(4, "vitals.HEALTH")}},
                     .effects = {{.name = on(8, "Brûlure"),
                                  .modifiers = {{on(9, "Health")}},
                                  .grants = {on(10, "State.Stuned")}}},
                     .abilities = {{.name = on(5, "Zap"),
                                    .steps = {{StepKind::apply, on(6, "Brulure")},
                                              {StepKind::cue, on(7, "\x1b[2J")}}}}}),
        "rules.toml:1: error: the tag 'A..B' has an empty part\n"
        "rules.toml:2: warning: redirect 'Old': it leads to 'Gone', which is no tag\n"
        "rules.toml:4: error: the attribute 'vitals.HEALTH' is defined already, in rules.toml:3\n"
        "rules.toml:6: error: ability 'Zap': there is no effect 'Brulure'; did you mean "
        "'Brûlure'?\n"
        "rules.toml:7: error: ability 'Zap': there is no tag '\\x1b[2J'\n"
        "rules.toml:8: error: effect 'Brûlure': it is instant, but granting tags needs a duration\n"
        "rules.toml:9: error: effect 'Brûlure': there is no attribute 'Health'; did you mean "
        "'Vitals.Health'?\n"
        "rules.toml:10: error: effect 'Brûlure': there is no tag 'State.Stuned'; did you mean "
        "'State.Stunned'?\n");
}

TEST(CheckingRules, NamesCycles) {
    EXPECT_EQ(
        mistakes_in(
            {.redirects = {{"X", "Y"}, {"Y", "X"}},
             .attributes = {{.name = "A", .derived = {from_attribute("B")}},
                            {.name = "B", .max = from_attribute("A")}},
             .effects = {{.name = "P", .on_apply = {"Q"}},
                         {.name = "Q", .duration = 1s, .stacking = Stacking{.overflow = {"P"}}},
                         {.name = "Again", .duration = 1s, .on_expire = {"Again"}}}}),
        "error: redirects form a cycle: 'X' -> 'Y' -> 'X'\n"
        "error: attributes depend on each other in a cycle: 'A' -> 'B' -> 'A'\n"
        "error: effects apply each other in a cycle: 'P' -> 'Q' -> 'P'\n");
}

TEST(CheckingRules, RefusesNumbersAndSizesOutOfRange) {
    TagQuery deep;
    for (std::size_t i = 0; i < max_tag_depth; ++i) deep = {.all_of = {deep}};
    const std::vector<std::pair<Rules, std::string>> cases{
        {{.tags = {"a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q"}}, "has more than 16 parts"},
        {{.attributes = {{std::string(256, 'x')}}}, "is over 255 bytes"},
        {{.attributes = {{"A", 0, 2, 1}}}, "its min is above its max"},
        {{.attributes = {{"A", std::nan("")}}}, "its base is not a finite number"},
        {{.curves = {{"C", {{2, 0}, {1, 0}}}}}, "each key must be above the one before it"},
        {{.effects = {{"E", 0s}}}, "its duration must be above 0"},
        {{.effects = {{"E", 1s, -1s}}}, "its period must be above 0"},
        {{.effects = {{.name = "E", .chance = 1.5}}}, "its chance must be from 0 to 1"},
        {{.effects = {{.name = "E", .needs = deep}}}, "a query is nested more than 16 deep"},
        {{.tags = {"T"}, .effects = {{.name = "E", .tags = Names(256, "T")}}}, "the limit is 255"},
        {{.attributes = {{"A"}}, .effects = {{.name = "E", .modifiers = {{"A", Op::add, 1, 10}}}}},
         "a modifier's channel must be from 0 to 9"},
        {{.abilities = {{.name = "Z", .charges = 2}}}, "charges need a cooldown to come back"},
        {{.abilities = {{.name = "Z", .steps = {{StepKind::repeat, {}, forever}}}}},
         "steps that repeat for ever must wait"},
        {{.montages = {{"M", 1, {}, {{"Late", 2}}}}}, "a marker must lie within the length"}};
    for (const auto& [rules, message] : cases) {
        EXPECT_EQ(check(rules).size(), 1) << message;
        EXPECT_TRUE(mistakes_in(rules).ends_with(message + "\n")) << mistakes_in(rules);
    }
}

TEST(CheckingRules, StopsAServerWhoseCodeDoesNotMatchThem) {
    Game game({.name = "mistaken"});
    describe_abilities(game)
        .rules({.attributes = {{"Health"}}, .effects = {{.name = "E", .executions = {{"Damge"}}}}})
        .execution("Damage", [](Execution&) {})
        .execution("damage", [](Execution&) {})
        .after_change("Helth", [](const AttributeChange&) {});
    const Result<Server> server = Server::create(game, nullptr, {}, {});
    ASSERT_FALSE(server);
    EXPECT_THAT(
        server.error().message,
        testing::EndsWith("the execution 'damage' is described twice | there is no execution "
                          "in C++ named 'Damge'; did you mean 'Damage'? | there is no "
                          "attribute for a hook or listener named 'Helth'; did you mean "
                          "'Health'?"));
}

Rules play_rules() {
    return {
        .tags = {"Burning", "Cue"},
        .attributes = {{"Health", 100}, {"Armour", 0}},
        .effects = {{.name = "Burn",
                     .duration = forever,
                     .period = 100ms,
                     .modifiers = {{"Health", Op::add, -1}},
                     .grants = {"Burning"},
                     .cues = {"Cue"}},
                    {.name = "Plate", .duration = forever, .modifiers = {{"Armour", Op::add, 1}}},
                    {.name = "Cut", .modifiers = {{"Health", Op::add, from_caller("Depth")}}}},
        .abilities = {{.name = "Act", .instancing = Instancing::many}},
        .montages = {{"Swing", 9, {{"Start", 0}}}}};
}

TEST(MistakesInPlay, AreReportedAndChangeNothing) {
    Bout bout(play_rules());
    const AbilitySystem hero = bout.truth();
    const auto fails = [&](const char* effect, const ApplyOptions& options) {
        EXPECT_EQ(hero.apply(effect, options).outcome, Applied::Outcome::failed);
        return bout.complaints();
    };
    EXPECT_EQ(fails("Brun", {}), "there is no effect 'Brun'; did you mean 'Burn'?");
    EXPECT_EQ(fails("Burn", {.level = forever}),
              "class Hero: cannot apply 'Burn': its level is not finite");
    EXPECT_EQ(fails("Burn", {.stacks = 0}),
              "class Hero: cannot apply 'Burn': its stacks must be 1 to 1,000,000");
    EXPECT_EQ(fails("Burn", {.data = {7, std::vector<std::uint8_t>(129)}}),
              "class Hero: cannot apply 'Burn': its struct takes 129 bytes; the limit is 128");
    EXPECT_EQ(fails("Burn", {.modifiers = {{"Armor"}}}),
              "there is no attribute 'Armor'; did you mean 'Armour'?");
    hero.apply("Cut");
    EXPECT_EQ(bout.complaints(), "the caller gave no value 'Depth'");
    EXPECT_EQ(hero.activate("Act", at(glm::dvec3(forever))).verdict(), refusal::bad_target);
    EXPECT_EQ(bout.complaints(),
              "target data was refused: a place in it is not finite, or is past 1e12");
    EXPECT_EQ(words(hero.attribute("Health"), hero.effects().size()), "100 0");
}

TEST(MistakesInPlay, InAStepCancelItsAbility) {
    const std::vector<std::pair<Plan, std::string>> cases{
        {{[](ft::Run& run) { return run.go(&Scripted::undescribed); }},
         "class Hero: ability 'Act' goes on with a function that is not described as one of its "
         "steps"},
        {{[](ft::Run& run) { return run.wait_tag("Burnin"); }},
         "there is no tag 'Burnin'; did you mean 'Burning'?"},
        {{[](ft::Run& run) {
             Next waits = run.wait(1s);
             for (int i = 0; i < 6; ++i) waits = waits || run.wait_press();
             return waits;
         }},
         "class Hero: an ability waits for at most 6 things"}};
    for (const auto& [plan, message] : cases) {
        Bout bout(play_rules(), following(plan));
        bout.truth().activate("Act");
        EXPECT_EQ(bout.heard_by_server(), "start Act; cancelled Act");
        EXPECT_EQ(bout.complaints(), message);
    }
}

TEST(MistakesInPlay, WithoutASystemGetEmptyAnswers) {
    const AbilitySystem none = abilities({});
    none.add_tag("A");
    none.set_base("A", 1);
    none.set_avatar({});
    none.set_cooldown("A", 1s);
    none.remove_source(Source{1});
    none.send_event("A");
    none.cue("A");
    EXPECT_FALSE(none || none.avatar() || none.has_tag("A") || none.matches({}) ||
                 none.apply("A") || none.remove(EffectHandle{1}) || none.active("A") ||
                 none.has_cue("A") || none.montage());
    EXPECT_EQ(words(none.attribute("A"), none.tags().size(), none.effects().size(),
                    none.granted().size(), none.attributes().size(), none.stacks("A")),
              "0 0 0 0 0 0");
    EXPECT_EQ(none.grant("A"), GrantHandle::none);
    EXPECT_EQ(none.activate("A").verdict(), Verdict::not_allowed);
}

TEST(AbilityLimits, RefuseOneMoreAndAllTheRestReachesClients) {
    Rules rules = play_rules();
    rules.abilities[0].steps = {{.amount = forever}};
    for (std::size_t i = 0; i <= max_held_tags; ++i) rules.tags.emplace_back(words("Tag", i));
    Bout bout(rules);
    const AbilitySystem dummy = abilities(bout.dummy);
    const auto exceed = [&](std::size_t limit, const std::function<void(std::size_t)>& add) {
        for (std::size_t i = 0; i < limit; ++i) add(i);
        EXPECT_EQ(bout.complaints(), "");
        add(limit);
        return bout.complaints();
    };
    EXPECT_EQ(exceed(max_active_effects, [&](auto) { dummy.apply("Plate"); }),
              "class Dummy: an actor has at most 256 active effects");
    EXPECT_EQ(exceed(max_granted_abilities, [&](auto) { dummy.grant("Act"); }),
              "class Dummy: an actor has at most 256 granted abilities");
    EXPECT_EQ(exceed(max_lasting_cues, [&](auto) { dummy.add_cue("Cue"); }),
              "class Dummy: an actor has at most 256 lasting cues");
    EXPECT_EQ(exceed(max_held_tags, [&](auto i) { dummy.add_tag(words("Tag", i)); }),
              "class Dummy: an actor has at most 1024 tags");
    for (std::size_t i = 0; i < max_running_abilities; ++i)
        EXPECT_EQ(dummy.activate("Act").verdict(), Verdict::accepted);
    EXPECT_EQ(dummy.activate("Act").verdict(), Verdict::too_many);

    bout.dummy.edit<Abilities>().mode = ReplicationMode::full;
    bout.settle();
    const Reading sizes = [](AbilitySystem it) {
        return words(it.attribute("Armour"), it.effects().size(), it.tags().size());
    };
    EXPECT_EQ(bout.shown(sizes, bout.dummy), "256 256 1024");
    EXPECT_EQ(std::ranges::count(bout.heard[&bout.observer.world()], "on Cue"), 256);
    EXPECT_EQ(std::ranges::count(bout.heard[&bout.observer.world()], "began Cue"), 256);
}

using Meddle = std::function<void(Actor)>;

/// Each calls `meddle` from one kind of callback, when an actor burns and acts.
std::vector<std::function<void(Game&)>> callbacks(const Meddle& meddle) {
    const auto call = [meddle](const auto& change) { meddle(change.actor); };
    const auto act = [](ft::Run& run) {
        run.play_montage("Swing");
        return run.wait(40ms);
    };
    const auto with = [=](auto add) -> std::function<void(Game&)> {
        return [=](Game& game) {
            script(game, {act});
            add(describe_abilities(game));
        };
    };
    return {with([=](AbilitySetup it) { it.after_change("Health", call); }),
            with([=](AbilitySetup it) { it.after_tag("Burning", call); }),
            with([=](AbilitySetup it) { it.after_effect(call); }),
            with([=](AbilitySetup it) { it.on_attribute("Health", call); }),
            with([=](AbilitySetup it) { it.on_tag("Burning", call); }),
            with([=](AbilitySetup it) { it.on_cue("Cue", call); }),
            with([=](AbilitySetup it) { it.on_montage(call); }),
            with([=](AbilitySetup it) { it.on_ability(call); }),
            following({[=](ft::Run& run) {
                meddle(run.avatar());
                return act(run);
            }}),
            following({[=](ft::Run& run) {
                meddle(run.avatar());
                return run.end();
            }}),
            following({act, {}, [=](ft::Run& run, AbilityEnding) { meddle(run.avatar()); }})};
}

/// On a listen server, where listeners run with authority too.
void in_every_callback(const Meddle& meddle, const std::function<void(Bout&)>& expect) {
    TestBedOptions options = over();
    options.server.host = true;
    bool armed = false;
    int number = 0;
    for (const auto& describe : callbacks([&](Actor actor) {
             if (actor.role() == Role::authority && std::exchange(armed, false)) meddle(actor);
         })) {
        SCOPED_TRACE(number++);
        Bout bout(play_rules(), describe, options);
        armed = true;
        bout.truth().apply("Burn");
        bout.truth().activate("Act");
        bout.settle();
        EXPECT_FALSE(armed);
        expect(bout);
    }
}

TEST(Callbacks, MayRemoveAndApplyEffects) {
    in_every_callback(
        [](Actor actor) {
            abilities(actor).remove(EffectQuery{});
            for (int i = 0; i < 12; ++i) abilities(actor).apply("Plate");
            abilities(actor).remove(abilities(actor).effects().at(0).handle);
            abilities(actor).cancel("Act");
        },
        [](Bout& bout) {
            EXPECT_EQ(bout.shown([](AbilitySystem it) {
                return words(values_of({"Health", "Armour"})(it), it.has_tag("Burning"),
                             it.has_cue("Cue"));
            }),
                      "99 11 false false");
        });
}

TEST(Callbacks, MayDestroyTheActor) {
    in_every_callback(
        [](Actor actor) { actor.destroy(); },
        [](Bout& bout) {
            EXPECT_FALSE(bout.hero);
            // Any news that was left over would come with the next change.
            abilities(bout.dummy).apply("Plate");
            bout.settle();
            const Lines& heard = bout.heard[&bout.bed.world()];
            const auto count = [&](const char* it) { return std::ranges::count(heard, it); };
            EXPECT_EQ(count("start Act"), count("ended Act") + count("cancelled Act"));
            EXPECT_EQ(count("on Cue"), count("off Cue"));
            EXPECT_TRUE(bout.bed.converged());
        });
}

TEST(Callbacks, ThatCalculateMayChangeNothing) {
    Rules rules = play_rules();
    rules.effects.push_back({.name = "Odd",
                             .modifiers = {{"Armour", Op::add, from_code("Odd")}},
                             .executions = {{"Odd"}}});
    AbilitySystem hero;
    int refused = 0;
    const auto meddle = [&] { return refused += hero.remove(EffectQuery{}) == 0 ? 1 : 0; };
    Bout bout(rules, [&](Game& game) {
        describe_abilities(game)
            .magnitude("Odd", [&](const Calculation&) { return meddle(); })
            .execution("Odd", [&](Execution&) { meddle(); })
            .before_change("Armour",
                           [&](const Calculation&, double base) { return base + meddle(); });
    });
    hero = bout.truth();
    hero.apply("Plate");
    hero.apply("Odd");
    EXPECT_EQ(words(refused, hero.attribute("Armour")), "3 4");
    EXPECT_EQ(bout.complaints(), "a calculation or a check may not change an ability system");
}

TEST(Runaways, AreStoppedAndReportedAndPlayGoesOn) {
    const auto hurt = [](const auto& it) {
        abilities(it.actor).apply("Cut", {.values = {{"Depth", -1}}});
    };
    const auto again = [](ft::Run& run) { return run.go(second); };
    const std::vector<Duel::Describe> loops{
        [&](Game& game) { describe_abilities(game).after_change("Health", hurt); },
        [&](Game& game) { describe_abilities(game).after_effect(hurt).after_effect(hurt); },
        following({again, again}), following({[](ft::Run& run) {
            run.self().activate("Act");
            return run.end();
        }}),
        following({[](ft::Run& run) { return run.end(); },
                   {},
                   [](ft::Run& run, AbilityEnding) { run.self().activate("Act"); }})};
    int number = 0;
    for (const Duel::Describe& loop : loops) {
        SCOPED_TRACE(number++);
        Bout bout(play_rules(), loop);
        const AbilitySystem dummy = abilities(bout.dummy);
        dummy.grant("Act");
        dummy.apply("Cut", {.values = {{"Depth", -1}}});
        dummy.activate("Act");
        EXPECT_EQ(bout.complaints(),
                  "class Dummy: effects, hooks or abilities keep causing each other, and were "
                  "stopped at a depth of 64 or after 50000 changes");
        EXPECT_FALSE(dummy.active("Act"));
        dummy.set_base("Armour", 5);
        EXPECT_EQ(bout.shown(values_of({"Armour"}), bout.dummy), "5");
    }
}

TEST(Runaways, AmongEffectsAndAttributesAreReportedToo) {
    const Magnitude armour = from_attribute("Armour", Party::target).live();
    Rules rules = play_rules();
    rules.add({.effects = {{.name = "Flicker",
                            .duration = forever,
                            .grants = {"Burning"},
                            .active_while = {.none = {"Burning"}}},
                           {"Feedback", forever, {}, true, {{"Armour", Op::add, armour + 1}}}}});
    for (const char* effect : {"Flicker", "Feedback"}) {
        Bout bout(rules);
        const Applied applied = abilities(bout.dummy).apply(effect);
        EXPECT_EQ(bout.complaints(),
                  "class Dummy: effects keep switching or changing each other in "
                  "a cycle, and were left as they are");
        abilities(bout.dummy).remove(applied.handle);
        EXPECT_EQ(words(abilities(bout.dummy).attribute("Armour"), tags_of(abilities(bout.dummy))),
                  "0 ");
    }
}

}  // namespace
}  // namespace ft::test
