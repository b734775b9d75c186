#include "abilities/details.hpp"
#include "abilities/prediction.hpp"

// Clients that ask for what they may not, and commands that come late.

namespace ft::test::predicted {
namespace {

/// With an input delay, a client sends its requests without checking them.
ClientOptions unchecked() { return {.input_delay = 40ms}; }

Rules armoury() {
    return rules_with(
        {.abilities = {
             {.name = "Shoot",
              .cost = {{"Mana", 10}},
              .cooldown = 1s,
              .targeting = {.range = 10, .max_targets = 2, .needs = {.none = {"State.Warded"}}},
              .steps = {{Kind::cue, "Cue.Cast"}, on_target("Cut")}},
             {.name = "Smite",
              .security = AbilitySecurity::server_only,
              .steps = {wait_for(1s), on_target("Cut")}},
             {.name = "Duty",
              .security = AbilitySecurity::server_only,
              .steps = {{Kind::wait_target}, on_target("Cut")}}}});
}

class BadRequest : public testing::Test {
protected:
    BadRequest() {
        embody(duel);
        duel.dummy = duel.bed.world().spawn("Walker", Mover{.position = {5, 0, 0}});
        duel.settle();
    }

    std::string everything() {
        return fmt::format("mana {:g}, health {:g}, cooling until {}, heard {} and {}",
                           duel.truth().attribute("Mana"),
                           abilities(duel.dummy).attribute("Health"), cooling_until(),
                           heard_by_server(duel).size(), heard_by(duel, duel.observer).size());
    }

    /// The server itself must be the one to say no.
    void expect_refusal(const Prediction& request, Verdict reason) {
        const std::string before = everything();
        const std::uint64_t rejected = duel.owner.stats().commands_rejected;
        duel.bed.run(1s);
        EXPECT_EQ(to_string(request.verdict().value()), to_string(reason));
        EXPECT_EQ(duel.owner.stats().commands_rejected, rejected + 1);
        EXPECT_EQ(everything(), before);
        expect_agreement(duel);
    }

    Prediction forge(const detail::abilities::Request& request) {
        return duel.mine().actor().command(detail::abilities::Sealed{request});
    }

    Duel duel{armoury(), describe_walker, over(), unchecked()};

private:
    [[nodiscard]] std::int64_t cooling_until() const {
        const auto& cooldowns = duel.hero.get<Abilities>().cooldowns;
        return cooldowns.empty() ? 0 : cooldowns.begin()->second.full.number;
    }
};

TEST_F(BadRequest, ForAnAbilityThatItLacks) {
    for (const GrantedAbility& each : duel.truth().granted()) duel.truth().revoke(each.handle);
    duel.settle();
    expect_refusal(duel.mine().activate("Shoot", at(duel.dummy)), refusal::not_granted);
    expect_refusal(duel.mine().press("Shoot"), refusal::not_granted);
}

TEST_F(BadRequest, ForWhatNoRuleHas) {
    using detail::abilities::Request;
    for (const Request::Kind kind :
         {Request::Kind::activate, Request::Kind::activate_by_tag, Request::Kind::press,
          Request::Kind::target, Request::Kind::end}) {
        for (const std::uint32_t subject : {3U, 0xffffU, 0x10000U, 0xffffffffU})
            expect_refusal(forge({kind, subject}), refusal::not_granted);
    }
    expect_refusal(forge({Request::Kind{200}}), Verdict::not_allowed);
}

TEST_F(BadRequest, ThatIgnoresTheCost) {
    duel.truth().set_base("Mana", 9);
    duel.settle();
    expect_refusal(duel.mine().activate("Shoot", at(duel.dummy)), refusal::cost);
}

TEST_F(BadRequest, ThatIgnoresTheCooldown) {
    duel.mine().activate("Shoot", at(duel.dummy));
    duel.bed.run(500ms);
    expect_refusal(duel.mine().activate("Shoot", at(duel.dummy)), refusal::cooldown);
}

TEST_F(BadRequest, StampedInsideACooldownThoughItArrivesAfter) {
    duel.mine().activate("Shoot", at(duel.dummy));
    duel.predict(49);
    const Prediction early = duel.mine().activate("Shoot", at(duel.dummy));
    black_out(duel, 300ms);
    expect_refusal(early, refusal::cooldown);
}

TEST_F(BadRequest, StampedPastTheLatenessLimit) {
    const Prediction stale = duel.mine().activate("Shoot", at(duel.dummy));
    black_out(duel, 700ms);
    expect_refusal(stale, Verdict::too_late);
}

TEST_F(BadRequest, ThatSecurityForbids) {
    expect_refusal(duel.mine().activate("Smite", at(duel.dummy)), refusal::security);
    expect_refusal(duel.mine().press("Smite"), refusal::security);
    expect_refusal(duel.mine().cancel("Smite"), refusal::security);
}

TEST_F(BadRequest, WithAnImpossibleTarget) {
    const ActorId dummy = duel.dummy.id();
    const Actor far = duel.bed.world().spawn("Walker", Mover{.position = {11, 0, 0}});
    const Actor warded = duel.bed.world().spawn("Walker");
    abilities(warded).add_tag("State.Warded");
    duel.settle();
    for (const TargetData& target :
         {at(far), at(warded), at(glm::dvec3(0, 10.5, 0)), at(Hit{dummy, {5, 1, 0}}),
          TargetData{.actors = {dummy, dummy, dummy}}, TargetData{.actors = {{999, 7}}}}) {
        expect_refusal(duel.mine().activate("Shoot", target), refusal::bad_target);
        expect_refusal(duel.mine().send_target("Shoot", target), refusal::bad_target);
    }
    const glm::dvec3 nowhere(std::numeric_limits<double>::quiet_NaN());
    expect_refusal(forge({.target = at(nowhere)}), refusal::bad_target);

    duel.mine().activate("Shoot", at(Hit{dummy, {5, 0.3, 0}}));
    duel.bed.run(1s);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 70);
}

TEST_F(BadRequest, ThatTurnsTheServersAbilityOnAnotherTarget) {
    duel.truth().activate("Smite", at(duel.hero));
    const Prediction turn = duel.mine().send_target("Smite", at(duel.dummy));
    duel.bed.run(2s);
    EXPECT_EQ(turn.verdict(), refusal::security);
    EXPECT_EQ(duel.truth().attribute("Health"), 70);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 100);

    duel.truth().activate("Duty");
    duel.mine().send_target("Duty", at(duel.dummy));
    duel.bed.run(1s);
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 70);
}

TEST(TamperedClient, IsPutRight) {
    Duel duel(armoury(), {}, over(), {});
    duel.truth().set_base("Mana", 0);
    duel.settle();
    duel.mine().actor().edit<Abilities>().attributes.clear();
    const Prediction shot = duel.mine().activate("Shoot", at(duel.dummy));
    duel.predict();
    EXPECT_EQ(Duel::seen(duel.owner, duel.dummy).attribute("Health"), 70);
    duel.bed.run(1s);
    EXPECT_EQ(shot.verdict(), refusal::cost);
    EXPECT_EQ(duel.mine().attribute("Mana"), 0);
    EXPECT_EQ(Duel::seen(duel.owner, duel.dummy).attribute("Health"), 100);
    expect_agreement(duel);
}

TEST(PredictedTargets, AreJudgedInTheWorldThatTheClientSaw) {
    Duel duel(armoury(), describe_walker, over({.latency = 60ms}), {});
    embody(duel);
    const Actor runner = duel.bed.world().spawn("Walker", Mover{.position = {4, -9, 0}});
    for (int tick = 0; tick < 60; ++tick) {
        runner.drive(Stick{{0, 1}});
        duel.bed.run_ticks(1);
    }
    const glm::dvec3 drawn = *duel.owner.view().find(runner.id()).location();
    const Prediction shot = duel.mine().activate("Shoot", at(Hit{runner.id(), drawn}));
    while (heard_by_server(duel).empty() && !shot.verdict()) {
        runner.drive(Stick{{0, 1}});
        duel.bed.run_ticks(1);
    }
    EXPECT_GT(runner.location()->y - drawn.y, 1);
    EXPECT_EQ(abilities(runner).attribute("Health"), 70);
}

/// Scores the ticks for which it was held.
struct Charge {
    Next draw(Run& run) { return run.commit() ? run.wait_release(&Charge::loose) : run.cancel(); }
    Next loose(Run& run) {
        run.self().set_base("Score", std::round(to_seconds(run.elapsed()) * 50));
        return run.end();
    }
};

TEST(LateRequest, CountsItsCooldownAndItsChargeFromItsStamp) {
    for (const bool press_is_late : {true, false}) {
        Duel duel(rules_with({.abilities = {{.name = "Charge", .cooldown = 1s}}}), [](Game& game) {
            ability<Charge>(game, "Charge")
                .step("draw", &Charge::draw)
                .step("loose", &Charge::loose);
        });
        const Tick pressed = duel.owner.world().tick() + 1;
        const auto before = [&](std::int64_t ticks) {
            duel.predict(pressed + ticks - 1 - duel.owner.world().tick());
        };
        duel.mine().press("Charge");
        if (press_is_late) black_out(duel, 300ms);
        before(30);
        duel.mine().release("Charge");
        if (!press_is_late) black_out(duel, 300ms);
        before(50);
        const Prediction next = duel.mine().press("Charge");
        duel.bed.run(2s);
        EXPECT_EQ(duel.truth().attribute("Score"), 30);
        EXPECT_EQ(next.verdict(), Verdict::accepted);
        EXPECT_EQ(heard_by(duel, duel.owner), heard_by_server(duel));
        expect_agreement(duel);
    }
}

TEST(LateRequest, NeverRaisesOrLowersTheFireRate) {
    Duel duel(rules_with(
        {.abilities = {
             {.name = "Shoot",
              .cooldown = 100ms,
              .steps = {{Kind::cue, "Cue.Cast"}, wait_for(60ms), {Kind::apply, "Point"}}}}}));
    duel.bed.link(duel.owner)
        .set_faults({.latency = 100ms, .blackout = 200ms, .blackout_every = 2s}, over().link);
    for (const Tick end = duel.owner.world().tick() + 500; duel.owner.world().tick() < end;) {
        duel.mine().activate("Shoot");
        duel.predict();
    }
    duel.bed.run(1s);
    EXPECT_GT(duel.corrections(), 0);
    EXPECT_EQ(duel.owner.stats().commands_rejected, 0);
    EXPECT_EQ(duel.truth().attribute("Score"), 100);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue").size(), 100);
    expect_agreement(duel);
}

TEST(LateRequest, ThatIsRejectedKeepsWhatAnEarlierOneDid) {
    Duel duel(rules_with(
        {.abilities = {{.name = "Quick",
                        .cooldown = 5s,
                        .steps = {wait_for(40ms), {Kind::apply, "Point"}, {Kind::cue, "Cue.Cast"}}},
                       {.name = "Next", .blocked_by = {"State.Stunned"}}}}));
    duel.bed.link(duel.owner).set_faults({.loss = 1}, over().link);
    duel.mine().activate("Quick");
    duel.predict(5);
    duel.truth().apply("Stun");
    const Prediction next = duel.mine().activate("Next");
    black_out(duel, 200ms);
    duel.bed.run(2s);
    EXPECT_EQ(next.verdict(), refusal::blocked);
    EXPECT_EQ(duel.truth().attribute("Score"), 1);
    EXPECT_EQ(heard_by(duel, duel.observer), Lines{"burst Cue.Cast"});
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Cast"});
    expect_agreement(duel);
}

TEST(PredictedVerdict, AppearsInTheSameFrameAsItsState) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Duel duel(rules_with({.effects = {{.name = "Loot",
                                           .modifiers = {{"Score", Op::add, 1}},
                                           .predicted = false}},
                              .abilities = {{.name = "Open",
                                             .cost = {{"Mana", 20}},
                                             .blocked_by = {"State.Stunned"},
                                             .steps = {{Kind::apply, "Loot"}}}}}),
                  {}, over(stormy, seed));
        const Prediction open = duel.mine().activate("Open");
        ASSERT_TRUE(duel.bed.run_until([&] {
            EXPECT_EQ(duel.mine().attribute("Score"), open.verdict() ? 1 : 0) << seed;
            return open.verdict().has_value();
        }));

        // The stun lands on the very tick of the command, so the client cannot have known.
        const Prediction refused = duel.mine().activate("Open");
        duel.predict();
        const Tick stamp = duel.owner.world().tick();
        duel.bed.run_ticks(stamp - 1 - duel.bed.world().tick());
        duel.truth().apply("Stun");
        ASSERT_TRUE(duel.bed.run_until([&] { return refused.verdict().has_value(); }));
        EXPECT_EQ(refused.verdict(), refusal::blocked);
        EXPECT_EQ(duel.mine().attribute("Mana"), 80) << seed;
        EXPECT_TRUE(duel.mine().has_tag("State.Stunned")) << seed;
    }
}

}  // namespace
}  // namespace ft::test::predicted
