#include "abilities/prediction.hpp"

// What Unreal cannot predict. The owner's first simulation of each tick must equal the server's.

namespace ft::test::predicted {
namespace {

class ExactPrediction : public testing::Test {
protected:
    /// What to watch, at the end of each tick.
    using Probe = std::function<std::string(AbilitySystem)>;

    static Probe value_of(const char* attribute) {
        return [=](AbilitySystem hero) { return fmt::format("{:g}", hero.attribute(attribute)); };
    }

    Duel& play(Rules rules, const Duel::Describe& more = {}) {
        return duel_.emplace(rules_with(std::move(rules)), [&](Game& game) {
            game.system(Phase::movement, [this](Step& step) { look(step); });
            if (more) more(game);
        });
    }

    void watch(Probe probe) {
        probe_ = std::move(probe);
        duel_->bed.run(1s);
    }

    /// Each change as "ticks since the first: value", on the same ticks on both sides.
    void expect_changes(const Lines& expected) {
        duel_->bed.run(6s);
        const Changes& truth = changes_[&duel_->bed.world()];
        EXPECT_EQ(changes_[&duel_->owner.world()].list, truth.list);
        Lines lines;
        for (const auto& [tick, value] : truth.list)
            lines.push_back(fmt::format("{}: {}", tick - truth.list.front().first, value));
        EXPECT_EQ(lines, expected);
        expect_no_correction(*duel_);
    }

private:
    struct Changes {
        std::string last;
        std::vector<std::pair<std::int64_t, std::string>> list;
    };

    void look(const Step& step) {
        if (!probe_ || step.resimulating()) return;
        const std::string value = probe_(abilities(step.world().find(duel_->hero.id())));
        Changes& changes = changes_[&step.world()];
        if (!changes.last.empty() && value != changes.last)
            changes.list.emplace_back(step.tick().number, value);
        changes.last = value;
    }

    Probe probe_;
    std::map<const World*, Changes> changes_;
    std::optional<Duel> duel_;
};

AbilityRule applying(const char* name, const char* effect) {
    return {.name = name, .steps = {{Kind::apply, effect}}};
}

TEST_F(ExactPrediction, TheEndOfACooldown) {
    Duel& duel = play({.abilities = {{.name = "Shoot", .cost = {{"Mana", 1}}, .cooldown = 500ms}}});
    watch(value_of("Mana"));
    for (int tick = 0; tick <= 100; ++tick) {
        duel.mine().activate("Shoot");
        duel.predict();
    }
    expect_changes({"0: 99", "25: 98", "50: 97", "75: 96", "100: 95"});
    EXPECT_EQ(duel.owner.stats().commands_sent, 5);
}

TEST(PredictedCooldown, GivesTheSameFireRateAtEveryPing) {
    for (const Duration latency : {0ms, 25ms, 100ms, 200ms}) {
        Duel duel(rules_with({.abilities = {{.name = "Shoot",
                                             .cooldown = 500ms,
                                             .steps = {{Kind::apply, "Point"}}}}}),
                  {}, over({.latency = latency}));
        for (const Tick end = duel.owner.world().tick() + 500; duel.owner.world().tick() < end;) {
            if (duel.mine().can_activate("Shoot") == Verdict::accepted)
                duel.mine().activate("Shoot");
            duel.predict();
        }
        duel.bed.run(1s);
        EXPECT_EQ(duel.truth().attribute("Score"), 20) << to_seconds(latency);
        expect_no_correction(duel);
    }
}

TEST_F(ExactPrediction, RemovingAnEffectThatTheServerApplied) {
    Duel& duel = play({.effects = {{.name = "Curse",
                                    .duration = forever,
                                    .modifiers = {{"Health", Op::add, -40}},
                                    .cues = {"Cue.Ward"}}},
                       .abilities = {{.name = "Cleanse",
                                      .steps = {{Kind::remove, "Curse"},
                                                {Kind::apply, "Ward"},
                                                wait_for(200ms),
                                                {Kind::remove, "Ward"}}}}});
    duel.truth().apply("Curse");
    duel.settle();
    watch([](AbilitySystem hero) {
        return fmt::format("{:g} {}", hero.attribute("Health"), hero.has_tag("State.Warded"));
    });
    duel.mine().activate("Cleanse");
    expect_changes({"0: 100 true", "10: 100 false"});
    EXPECT_EQ(only(heard_by(duel, duel.owner), "off").size(), 2);
}

TEST_F(ExactPrediction, PeriodicEffects) {
    Duel& duel = play({.effects = {{.name = "Burn",
                                    .duration = 1s,
                                    .period = 300ms,
                                    .modifiers = {{"Health", Op::add, -5}},
                                    .cues = {"Cue.Hit"}}},
                       .abilities = {applying("Ignite", "Burn")}});
    watch(value_of("Health"));
    duel.mine().activate("Ignite");
    expect_changes({"0: 95", "15: 90", "30: 85", "45: 80"});
    EXPECT_EQ(only(heard_by(duel, duel.owner), "pulse").size(), 3);
}

TEST_F(ExactPrediction, StacksWithTheirLimitAndExpiry) {
    Duel& duel =
        play({.effects = {{.name = "Rage",
                           .duration = 1s,
                           .modifiers = {{"Score", Op::add, 10}},
                           .stacking = Stacking{.limit = 3, .expiry = Stacking::Expiry::drop_one}}},
              .abilities = {applying("Roar", "Rage")}});
    watch(value_of("Score"));
    for (int roar = 0; roar < 4; ++roar) {
        duel.mine().activate("Roar");
        duel.predict(2);
    }
    expect_changes({"0: 10", "2: 20", "4: 30", "56: 20", "106: 10", "156: 0"});
}

TEST_F(ExactPrediction, ExecutionsAndMetaAttributes) {
    Duel& duel =
        play({.attributes = {{.name = "Shield", .base = 30, .min = 0},
                             {.name = "Damage", .meta = true, .drains = {"Shield", "Health"}}},
              .effects = {{.name = "Backlash", .executions = {{"FifthOfMana"}}}},
              .abilities = {applying("Overload", "Backlash")}},
             [](Game& game) {
                 describe_abilities(game).execution("FifthOfMana", [](Execution& it) {
                     it.modify("Damage", Op::add, it.instigator("Mana") / 5);
                 });
             });
    watch([](AbilitySystem hero) {
        return fmt::format("{:g} {:g}", hero.attribute("Shield"), hero.attribute("Health"));
    });
    for (int blow = 0; blow < 2; ++blow) {
        duel.mine().activate("Overload");
        duel.predict(3);
    }
    expect_changes({"0: 10 100", "3: 0 90"});
}

TEST_F(ExactPrediction, PercentagesOfTheTrueBase) {
    Duel& duel = play({.attributes = {{.name = "Speed", .base = 500}},
                       .effects = {{.name = "Haste",
                                    .duration = 3s,
                                    .modifiers = {{"Speed", Op::multiply, 1.1}}}},
                       .abilities = {applying("Hurry", "Haste")}});
    duel.truth().apply("Haste");
    duel.settle();
    watch(value_of("Speed"));
    duel.mine().activate("Hurry");
    duel.predict();
    EXPECT_DOUBLE_EQ(duel.mine().attribute("Speed"), 600);  // Not 550 × 1.1.
    const std::int64_t left = duel.bed.world().ticks(*duel.mine().effects().front().time_left);
    expect_changes({"0: 600", fmt::format("{}: 550", left), "150: 500"});
}

Rules chain() {
    return {.abilities = {{.name = "Open",
                           .blocked_by = {"State.Stunned"},
                           .steps = {{Kind::apply, "Point"}, {Kind::activate, "Follow"}}},
                          {.name = "Follow",
                           .cost = {{"Mana", 10}},
                           .steps = {wait_for(40ms), {Kind::event, "Event.Hurt"}, wait_for(1s)}},
                          {.name = "Finish",
                           .cost = {{"Mana", 30}},
                           .triggers = {{"Event.Hurt"}},
                           .steps = {{Kind::apply, "Ward"}, wait_for(1s)}}}};
}

TEST_F(ExactPrediction, ChainsOfAbilitiesFromOneCommand) {
    Duel& duel = play(chain());
    watch(value_of("Mana"));
    duel.mine().activate("Open");
    expect_changes({"0: 90", "2: 60"});
    EXPECT_EQ(duel.owner.stats().commands_sent, 1);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Finish"), (Lines{"start Finish", "ended Finish"}));
}

TEST(PredictedChain, FallsWithARejectedParent) {
    Duel duel(rules_with(chain()));
    duel.truth().apply("Stun");
    duel.mine().activate("Open");
    duel.predict(3);
    EXPECT_EQ(duel.mine().attribute("Mana"), 60);
    duel.bed.run(500ms);
    EXPECT_EQ(duel.mine().attribute("Mana"), 100);
    EXPECT_FALSE(duel.mine().has_tag("State.Warded"));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "rejected"),
              (Lines{"rejected Finish", "rejected Follow"}));
    EXPECT_EQ(heard_by_server(duel), Lines{});
    expect_agreement(duel);
}

TEST_F(ExactPrediction, WhatTheEndOfAWaitSetsOff) {
    const auto score = [](const TagChange& it) {
        if (it.after == 0) abilities(it.actor).apply("Point");
    };
    const StepRule hold{.kind = Kind::apply, .name = "Focus", .lasting = true};
    Duel& duel = play(
        {.effects = {{.name = "Focus", .duration = forever, .on_remove = {"Ward"}}},
         .abilities = {{.name = "Timed", .owns = {"State.Casting"}, .steps = {hold, wait_for(1s)}},
                       {.name = "Waved",
                        .owns = {"State.Casting"},
                        .steps = {{Kind::montage, "Wave"}, {Kind::wait_montage}}}}},
        [&](Game& game) { describe_abilities(game).after_tag("State.Casting", score); });
    watch(value_of("Score"));
    duel.mine().activate("Timed");
    duel.predict(60);
    duel.mine().activate("Waved");
    expect_changes({"0: 1", "110: 2"});
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue.Ward").size(), 3);
}

/// Gathers a point every 100 ms, and scores them on release.
struct Gather {
    int points = 0;

    Next gather(Run& run) {
        ++points;
        return run.wait_release(&Gather::score).or_after(100ms, &Gather::gather);
    }
    Next score(Run& run) const {
        run.self().set_base("Score", points);
        return run.wait(1s, &Gather::twice);
    }
    Next twice(Run& run) const {
        run.self().set_base("Score", 2 * points);
        return run.end();
    }
};

void describe_gather(Game& game) {
    ability<Gather>(game, "Gather")
        .field("points", &Gather::points)
        .step("gather", &Gather::gather)
        .step("score", &Gather::score)
        .step("twice", &Gather::twice);
}

TEST_F(ExactPrediction, WhatFollowsAWait) {
    Duel& duel = play({.abilities = {{.name = "Gather"}}}, describe_gather);
    watch(value_of("Score"));
    duel.mine().press("Gather");
    duel.predict(33);
    duel.mine().release("Gather");
    expect_changes({"0: 7", "50: 14"});
}

TEST(PredictedMembers, AreRolledBackByACorrection) {
    Duel duel(rules_with({.abilities = {{.name = "Gather"}}}), describe_gather, over(), {});
    duel.mine().press("Gather");
    for (int tick = 0; tick < 33; ++tick) {
        duel.truth().set_base("Health", tick);
        duel.predict();
    }
    duel.mine().release("Gather");
    duel.predict();
    EXPECT_GT(duel.corrections(), 20);
    EXPECT_EQ(duel.mine().attribute("Score"), 7);
}

/// The hero walks along x.
class ExactMovement : public ExactPrediction {
protected:
    Duel& walk(Rules rules) {
        Duel& duel = play(std::move(rules), describe_walker);
        embody(duel);
        duel.owner.sample<Stick>([this] { return Stick{{push_, 0}}; });
        duel.settle();
        return duel;
    }

    /// What the owner predicts, once there has been time to reach it.
    static double steady_speed(Duel& duel) {
        duel.predict(12);
        const double from = duel.mine().actor().get<Mover>().position.x;
        duel.predict();
        return (duel.mine().actor().get<Mover>().position.x - from) * 50;
    }

    void stop(Duel& duel) {
        push_ = 0;
        duel.bed.run(2s);
        EXPECT_EQ(duel.mine().actor().get<Mover>().position, duel.hero.get<Mover>().position);
        expect_no_correction(duel);
    }

private:
    float push_ = 1;
};

Rules legs() {
    return {
        .attributes = {{.name = "Pace", .base = 1, .drives = MoverSpeed::scale},
                       {.name = "Stamina", .base = 100, .min = 0}},
        .effects = {{.name = "Fast", .duration = 1s, .modifiers = {{"Pace", Op::multiply, 1.5}}},
                    {.name = "Slow", .duration = 2s, .modifiers = {{"Pace", Op::multiply, 0.5}}},
                    {.name = "Tiring",
                     .duration = 6s,
                     .period = 20ms,
                     .modifiers = {{"Stamina", Op::add, -0.25}}},
                    {.name = "Tired",
                     .duration = forever,
                     .modifiers = {{"Pace", Op::compound,
                                    (from_attribute("Stamina") * 0.01).live()}}}},
        .abilities = {
            applying("Sprint", "Fast"),
            {.name = "Dash", .steps = {{.kind = Kind::dash, .amount = 20, .length = 1s}}},
            {.name = "Root", .steps = {{.kind = Kind::dash, .amount = 0, .length = 1s}}}}};
}

TEST_F(ExactMovement, SpeedChangesDashesAndRoots) {
    Duel& duel = walk(legs());
    for (const auto& [name, speed] : {std::pair("Sprint", 9), {"Dash", 20}, {"Root", 0}}) {
        duel.mine().activate(name);
        EXPECT_NEAR(steady_speed(duel), speed, 1e-4) << name;
        duel.predict(40);
        EXPECT_NEAR(steady_speed(duel), 6, 1e-4) << name;
    }
    stop(duel);
}

TEST_F(ExactMovement, ASlowEndsWhileStaminaKeepsLoweringTheTopSpeed) {
    Duel& duel = walk(legs());
    for (const char* effect : {"Slow", "Tiring", "Tired"}) duel.truth().apply(effect);
    duel.settle();
    const double slowed = steady_speed(duel);
    EXPECT_NEAR(slowed, 3 * duel.mine().attribute("Stamina") / 100, 0.02);
    duel.predict(50);
    const double freed = steady_speed(duel);
    EXPECT_NEAR(freed, 6 * duel.mine().attribute("Stamina") / 100, 0.02);
    EXPECT_LT(steady_speed(duel), freed);
    duel.bed.run(5s);
    stop(duel);
}

struct Flight {
    int ticks = 0;
};

void describe_arrow(Game& game) {
    game.component<Flight>("Flight").field("ticks", &Flight::ticks);
    game.actor<Flight>("Arrow", {.remote_role = Role::autonomous_proxy})
        .on_tick([](Actor arrow, Step& /*step*/) {
            if (arrow.get<Flight>().ticks < 4) ++arrow.edit<Flight>().ticks;
        });
}

Lines arrows_in(World& world) {
    Lines arrows;
    for (const Actor& arrow : world.actors<Flight>())
        arrows.push_back(std::to_string(arrow.get<Flight>().ticks));
    std::ranges::sort(arrows);
    return arrows;
}

TEST_F(ExactPrediction, SpawnedActorsAlsoAfterAWait) {
    const StepRule loose{Kind::spawn, "Arrow"};
    Duel& duel = play({.abilities = {{.name = "Volley", .steps = {loose, wait_for(1s), loose}}}},
                      describe_arrow);
    watch([](AbilitySystem hero) {
        std::string all = "arrows";
        for (const std::string& arrow : arrows_in(hero.actor().world())) all += " " + arrow;
        return all;
    });
    duel.mine().activate("Volley");
    expect_changes({"0: arrows 0", "1: arrows 1", "2: arrows 2", "3: arrows 3", "4: arrows 4",
                    "50: arrows 0 4", "51: arrows 1 4", "52: arrows 2 4", "53: arrows 3 4",
                    "54: arrows 4 4"});
}

TEST(PredictedSpawn, OfARejectedAbilityGoesAndOfAnAcceptedOneStays) {
    const std::vector<StepRule> steps{{Kind::spawn, "Arrow"}};
    const std::vector<StepRule> slow{wait_for(60ms), steps.front()};
    Duel duel(rules_with(
                  {.abilities = {{.name = "Aimed", .blocked_by = {"State.Stunned"}, .steps = steps},
                                 {.name = "Drawn", .blocked_by = {"State.Stunned"}, .steps = slow},
                                 {.name = "Wild", .steps = steps}}}),
              describe_arrow);
    duel.truth().apply("Stun");
    duel.mine().activate("Wild");
    duel.predict();
    const Actor kept = *duel.owner.world().actors<Flight>().begin();
    duel.mine().activate("Aimed");
    duel.mine().activate("Drawn");
    duel.predict(4);
    EXPECT_EQ(arrows_in(duel.owner.world()).size(), 3);
    duel.bed.run(2s);
    EXPECT_TRUE(kept);
    for (World* world : {&duel.bed.world(), &duel.owner.world(), &duel.observer.world()})
        EXPECT_EQ(arrows_in(*world), Lines{"4"});
    expect_agreement(duel);
}

TEST(PredictedSpawn, WithAbilitiesOfItsOwnCostsOneCorrectionForItsSeed) {
    Duel duel(
        rules_with({.abilities = {{.name = "Summon", .steps = {{Kind::spawn, "Pet"}}}}}),
        [](Game& game) { game.actor<Abilities>("Pet", {.remote_role = Role::autonomous_proxy}); });
    Lines reasons;
    duel.owner.on_correction([&](const Correction& why) { reasons.push_back(why.message()); });
    duel.mine().activate("Summon");
    duel.bed.run(2s);
    EXPECT_EQ(reasons.size(), 1);
    EXPECT_EQ(only(reasons, "Abilities.seed"), reasons);
    expect_agreement(duel);
}

struct Sacrifice {
    Next bleed(Run& run) {
        run.apply("Cut");
        run.self().set_base("Score", run.self().attribute("Health"));
        return run.end();
    }
};

TEST_F(ExactPrediction, AStepReadsWhatItHasJustDoneToItsCaster) {
    Duel& duel = play({.abilities = {{.name = "Sacrifice"}}}, [](Game& game) {
        ability<Sacrifice>(game, "Sacrifice").step("bleed", &Sacrifice::bleed);
    });
    watch(value_of("Score"));
    duel.mine().activate("Sacrifice");
    expect_changes({"0: 70"});
}

}  // namespace
}  // namespace ft::test::predicted
