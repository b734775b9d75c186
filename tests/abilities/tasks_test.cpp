// What a running ability waits for, and does.

#include "abilities/scripted.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

Rules task_rules(std::vector<StepRule> steps = {}) {
    return {.tags = {"State.Busy", "State.Wet", "Event.Hit.Head", "Cue.Glow"},
            .attributes = {{"Health", 100},
                           {"Count", 0},
                           {.name = "Pace", .base = 1, .drives = MoverSpeed::scale}},
            .effects = {{.name = "Count", .modifiers = {{"Count", Op::add, 1}}},
                        {.name = "Guard", .duration = forever, .grants = {"State.Wet"}},
                        {.name = "Other"}},
            .abilities =
                {{.name = "Act", .owns = {"State.Busy"}, .patience = 5, .steps = std::move(steps)}},
            .montages = {{"Swing", 0.4, {}, {{"Early", 0.1}, {"Hit", 0.2}}}}};
}

using Act = std::function<void(AbilitySystem)>;

/// One kind of wait, in C++ and as a rule's step, with what must not end it and what must.
struct Wait {
    std::function<Next(Run&)> code;
    StepRule step;
    Act miss;
    Act hit;
};

Act set_health(double value) {
    return [=](AbilitySystem it) { it.set_base("Health", value); };
}

std::vector<Wait> waits_for_the_player() {
    const Act press = [](AbilitySystem it) { it.press("Act"); };
    const Act release = [](AbilitySystem it) { it.release("Act"); };
    const Act confirm = [](AbilitySystem it) { it.confirm(); };
    const Act aim = [](AbilitySystem it) { it.send_target("Act", at(glm::dvec3(1))); };
    return {{[](ft::Run& run) { return run.wait_press(second); },
             {StepKind::wait_press},
             release,
             press},
            {[](ft::Run& run) { return run.wait_release(second); },
             {StepKind::wait_release},
             aim,
             release},
            {[](ft::Run& run) { return run.wait_confirm(second); },
             {StepKind::wait_confirm},
             aim,
             confirm},
            {[](ft::Run& run) { return run.wait_target(second); },
             {StepKind::wait_target},
             release,
             aim}};
}

std::vector<Wait> waits_for_the_world() {
    return {{[](ft::Run& run) { return run.wait_event("Event.Hit", second); },
             {StepKind::wait_event, "Event.Hit"},
             [](AbilitySystem it) { it.send_event("Event"); },
             [](AbilitySystem it) { it.send_event("Event.Hit.Head"); }},
            {[](ft::Run& run) { return run.wait_tag("Event.Hit", second); },
             {StepKind::wait_tag, "Event.Hit"},
             [](AbilitySystem it) { it.add_tag("Event"); },
             [](AbilitySystem it) { it.add_tag("Event.Hit.Head"); }},
            {[](ft::Run& run) { return run.wait_no_tag("State.Wet", second); },
             {StepKind::wait_no_tag, "State.Wet"},
             [](AbilitySystem it) { it.remove_tag("State.Wet"); },
             [](AbilitySystem it) { it.remove({.name = "Guard"}); }},
            {[](ft::Run& run) { return run.wait_above("Health", 120, second); },
             {StepKind::wait_above, "Health", 120},
             set_health(119.9),
             set_health(120)},
            {[](ft::Run& run) { return run.wait_below("Health", 30, second); },
             {StepKind::wait_below, "Health", 30},
             set_health(30.1),
             set_health(30)},
            {[](ft::Run& run) { return run.wait_effect("Guard", second); },
             {StepKind::wait_effect, "Guard"},
             [](AbilitySystem it) { it.apply("Other"); },
             [](AbilitySystem it) { it.apply("Guard"); }}};
}

/// Runs `test` on the wait in C++ and on the rule's. Both count once it is over.
void in_both_forms(const Wait& wait, const std::function<void(Bout&)>& test) {
    SCOPED_TRACE(static_cast<int>(wait.step.kind));
    Bout coded(task_rules(), following({wait.code, [](ft::Run& run) {
                                            run.apply("Count");
                                            return run.end();
                                        }}));
    test(coded);
    Bout written(task_rules({wait.step, {StepKind::apply, "Count"}}));
    test(written);
}

std::string progress(AbilitySystem it) {
    return words(it.has_tag("State.Busy") ? "waiting" : "over", it.attribute("Count"));
}

TEST(Tasks, WaitForThePlayer) {
    for (const Wait& wait : waits_for_the_player()) {
        in_both_forms(wait, [&](Bout& bout) {
            bout.mine().press("Act");
            wait.miss(bout.mine());
            EXPECT_EQ(bout.shown(progress), "waiting 0");
            wait.hit(bout.mine());
            bout.predict();
            EXPECT_EQ(progress(bout.mine()), "over 1");
            EXPECT_EQ(bout.shown(progress), "over 1");
        });
    }
}

TEST(Tasks, WaitForTheWorld) {
    for (const Wait& wait : waits_for_the_world()) {
        in_both_forms(wait, [&](Bout& bout) {
            bout.truth().apply("Guard");
            bout.settle();
            bout.mine().activate("Act");
            bout.settle();
            wait.miss(bout.truth());
            EXPECT_EQ(bout.shown(progress), "waiting 0");
            wait.hit(bout.truth());
            EXPECT_EQ(progress(bout.truth()), "over 1");
            EXPECT_EQ(bout.shown(progress), "over 1");
            EXPECT_EQ(bout.heard_by(bout.owner), "start Act; ended Act");
        });
    }
}

/// The later steps on the server, and how it ended, when the owner starts it and does no more.
std::string steps_of(Plan plan) {
    Lines steps;
    plan.steps = &steps;
    Bout bout(task_rules(), following(plan));
    bout.mine().activate("Act");
    bout.bed.run(6s);
    steps.push_back(bout.heard[&bout.bed.world()].back());
    EXPECT_EQ(bout.heard[&bout.owner.world()].back(), steps.back());
    EXPECT_EQ(bout.corrections(), 0);
    return drain(steps);
}

TEST(Tasks, WaitForTimeToTheTickAndRepeat) {
    EXPECT_EQ(steps_of({[](ft::Run& run) { return run.wait(0s, second); }}), "second@1; ended Act");
    EXPECT_EQ(steps_of({[](ft::Run& run) { return run.go(second); }}), "second@0; ended Act");
    EXPECT_EQ(
        steps_of({[](ft::Run& run) { return run.wait(from_attribute("Health") * 0.01, second); },
                  [](ft::Run& run) { return run.wait(70ms, run.repeats() < 2 ? second : third); }}),
        "second@50; second@54; second@58; third@62; ended Act");

    Bout bout(
        task_rules({{StepKind::apply, "Count"}, {.amount = 60ms}, {StepKind::repeat, {}, 3}}));
    bout.truth().activate("Act");
    EXPECT_EQ(bout.trace(progress, 20), "0:waiting 1, 3:waiting 2, 6:waiting 3, 9:over 3");
}

TEST(Tasks, GoOnWithTheFirstOfSeveral) {
    EXPECT_EQ(steps_of({[](ft::Run& run) { return run.wait_release(second).or_after(1s, third); }}),
              "third@50; ended Act");
    EXPECT_EQ(steps_of({[](ft::Run& run) { return run.wait(2s, second) || run.wait(1s, third); }}),
              "third@50; ended Act");
    EXPECT_EQ(steps_of({[](ft::Run& run) {
                  return run.wait_press(second) || run.wait_tag("State.Busy", third) ||
                         run.wait_above("Health", 1, second);
              }}),
              "third@0; ended Act");
}

TEST(Tasks, WaitForAMontagesMarkerAndEnd) {
    EXPECT_EQ(steps_of({[](ft::Run& run) {
                            run.play_montage("Swing", {.rate = 2});
                            return run.wait_marker("Hit", second);
                        },
                        [](ft::Run& run) { return run.wait_montage(third); }}),
              "second@5; third@10; ended Act");
}

TEST(Tasks, DoNotWaitForEverForAMarkerThatCannotCome) {
    EXPECT_EQ(steps_of({[](ft::Run& run) {
                            run.play_montage("Swing");
                            return run.wait_marker("Hit", second);
                        },
                        [](ft::Run& run) { return run.wait_marker("Early", third); }}),
              "second@10; cancelled Act");

    Rules rules = task_rules({{StepKind::montage, "Swing"}, {StepKind::wait_marker, "Hit"}});
    rules.abilities.push_back({.name = "Flinch", .steps = {{StepKind::montage, "Swing"}}});
    Bout bout(rules);
    bout.truth().activate("Act");
    bout.truth().activate("Flinch");
    EXPECT_EQ(bout.shown(progress), "over 0");
}

TEST(Tasks, TimeOutWhenNoTargetComes) {
    Bout bout(task_rules({{StepKind::wait_target}}));
    bout.truth().activate("Act");
    EXPECT_EQ(bout.trace(progress, 260), "0:waiting 0, 250:over 0");
    EXPECT_EQ(bout.heard_by_server(), "start Act; timed out Act");
}

TEST(Tasks, AreCancelledByDecliningUnlessAStepIsForThat) {
    for (const bool handled : {false, true}) {
        Lines steps;
        const auto ask = [=](ft::Run& run) {
            return run.wait_confirm(second, handled ? third : StepName{});
        };
        Bout bout(task_rules(), following({.first = ask, .steps = &steps}));
        bout.mine().activate("Act");
        bout.predict(7);
        bout.mine().decline();
        bout.settle();
        EXPECT_EQ(drain(steps), handled ? "third@7" : "");
        EXPECT_EQ(bout.heard_by_server(),
                  handled ? "start Act; ended Act" : "start Act; cancelled Act");
    }
}

TEST(Tasks, WaitForAnEffectToGoAndForTheOtherSide) {
    EXPECT_EQ(steps_of({[](ft::Run& run) {
                  const EffectHandle guard = run.apply("Guard").handle;
                  run.self().set_time_left(guard, 160ms);
                  return run.wait_removal(guard, second);
              }}),
              "second@8; ended Act");

    Lines steps;
    Bout bout(task_rules(), following({[](ft::Run& run) { return run.wait_server(second); },
                                       [](ft::Run& run) { return run.wait_client(third); },
                                       {},
                                       &steps}));
    bout.mine().activate("Act");
    ASSERT_TRUE(bout.bed.run_until([&] { return !steps.empty(); }));
    EXPECT_EQ(drain(steps), "second@0");
    bout.bed.pause(bout.owner);
    bout.bed.run(1s);
    bout.bed.pause(bout.owner, false);
    EXPECT_EQ(progress(bout.truth()), "waiting 0");
    bout.settle();
    EXPECT_EQ(bout.shown(progress), "over 0");
    EXPECT_EQ(steps.size(), 1);
}

TEST(Tasks, HoldEffectsAndCuesUntilTheEnd) {
    Bout bout(task_rules(), following({[](ft::Run& run) {
                  run.hold("Guard");
                  run.hold_cue("Cue.Glow");
                  return run.wait(forever);
              }}));
    const Reading held = [](AbilitySystem it) { return words(it.has_cue("Cue"), tags_of(it)); };
    bout.mine().activate("Act");
    EXPECT_EQ(bout.shown(held), "true State.Busy State.Wet");
    bout.mine().end("Act");
    EXPECT_EQ(bout.shown(held), "false ");
}

TEST(Tasks, GetActorsHitsPlacesAndAStructAsTargetData) {
    std::vector<TargetData> got;
    Lines facts;
    Bout bout(task_rules(), following({[](ft::Run& run) { return run.wait_target(second); },
                                       [&](ft::Run& run) {
                                           for (const Actor& it : run.targets())
                                               run.apply("Guard", it, {.level = 2});
                                           run.on_server([&] {
                                               got.push_back(run.target());
                                               facts.push_back(words(
                                                   run.level(), run.source() == Source{9},
                                                   run.held(), run.value(from_caller("Edge") * 2)));
                                           });
                                           return run.end();
                                       }}));
    bout.truth().grant("Act", {.level = 3, .source = Source{9}, .values = {{"Edge", 4}}});
    bout.settle();
    const Hit hit{bout.dummy.id(), {1, 2, 3.125}, {0, 1, 0}};
    const TargetData target{{bout.dummy.id()}, {hit, {}}, {{0.1, 0.2, 0.3}}, UserData::of(Zone{5})};
    bout.mine().press("Act");
    bout.mine().release("Act");
    bout.mine().send_target("Act", target);
    EXPECT_EQ(
        bout.shown([](AbilitySystem it) { return words(it.tag_count("State.Wet")); }, bout.dummy),
        "1");
    EXPECT_TRUE(got == std::vector{target});
    EXPECT_EQ(drain(facts), "3 true false 8");
    const ActiveEffect guard = abilities(bout.dummy).effects().at(0);
    EXPECT_EQ(words(guard.level, guard.context.hit == hit, guard.context.source == Source{9},
                    guard.context.instigator == bout.hero.id()),
              "6 true true true");
}

struct Gamble {
    Next draw(Run& run) {
        drawn = run.roll();
        began = run.tick();
        return run.wait(100ms, &Gamble::show);
    }

    Next show(Run& run) const {
        run.self().set_base("Count", drawn);
        run.self().set_base("Health", to_seconds(run.since(began)));
        run.spawn("Die", Zone{6});
        run.locally(&Gamble::shake);
        return run.end();
    }

    void shake(Actor avatar) const {
        avatar.world().context<std::vector<double>>()->push_back(drawn);
    }

    double drawn = 0;
    Tick began;
};

TEST(Tasks, KeepMembersRollSpawnAndRunALocalPartOnce) {
    std::vector<double> shaken;
    Bout bout(task_rules(), [](Game& game) {
        game.component<Zone>("Zone").field("number", &Zone::number);
        game.actor<Zone>("Die");
        ability<Gamble>(game, "Act")
            .field("drawn", &Gamble::drawn)
            .field("began", &Gamble::began)
            .step("draw", &Gamble::draw)
            .step("show", &Gamble::show);
    });
    bout.owner.world().set_context(shaken);
    std::vector<double> drawn;
    for (int i = 0; i < 2; ++i) {
        bout.mine().activate("Act");
        bout.bed.run(1s);
        drawn.push_back(bout.truth().attribute("Count"));
    }
    EXPECT_EQ(bout.corrections(), 0);
    EXPECT_EQ(shaken, drawn);
    EXPECT_NE(drawn[0], drawn[1]);
    EXPECT_EQ(bout.shown([](AbilitySystem it) {
        int pips = 0;
        for (const Actor die : it.actor().world().actors<Zone>()) pips += die.get<Zone>().number;
        return words(pips, it.attribute("Health"));
    }),
              "12 0.1");
}

struct Stick {
    bool forward = false;
};

TEST(Tasks, MoveThroughTheMoverUntilTheyAreCancelled) {
    Bout bout(task_rules(), [](Game& game) {
        game.input<Stick>().field("forward", &Stick::forward);
        describe_mover(game);
        game.actor<Abilities, Mover>("Runner").on_input(
            [](Actor runner, const Stick& /*stick*/, Step& step) { move(runner, {}, step); });
        script(game, {[](ft::Run& run) {
                   run.push(run.forward() * 10.0, 200ms);
                   return run.wait(200ms);
               }});
    });
    const Actor runner = bout.bed.world().spawn("Runner");
    bout.bed.player(bout.owner).control(runner);
    abilities(runner).grant("Act");
    abilities(runner).set_base("Pace", 0.5);
    bout.settle();
    const AbilitySystem mine = abilities(bout.owner.world().find(runner.id()));
    const Reading place = [](AbilitySystem it) {
        return fmt::format("{:.2f}", it.avatar().get<Mover>().position.x);
    };
    EXPECT_EQ(mine.avatar().get<Mover>().speeds.scale, 0.5);
    mine.activate("Act");
    EXPECT_EQ(bout.shown(place, runner), "2.00");
    mine.activate("Act");
    bout.predict(3);
    const std::array forces = mine.avatar().get<Mover>().forces;
    EXPECT_GE(std::ranges::max(forces, {}, &Force::tag).tag, 1U << 31) << "the game's are below";
    mine.cancel("Act");
    EXPECT_EQ(bout.shown(place, runner), "2.60");
}

}  // namespace
}  // namespace ft::test
