#include "abilities/duel.hpp"

namespace ft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using StepKind = StepRule::Kind;

Rules casting_rules() {
    return {
        .tags = {"State.Stunned", "State.Burning", "Cue.Fire", "Cue.Burn"},
        .attributes = {{.name = "Mana", .base = 100, .min = 0},
                       {.name = "Health", .base = 100, .min = 0}},
        .effects = {{.name = "Stun", .duration = 1s, .grants = {"State.Stunned"}},
                    {.name = "Cut", .modifiers = {{"Health", Op::add, -30}}, .cues = {"Cue.Fire"}},
                    {.name = "Burn",
                     .duration = 2s,
                     .period = 1s,
                     .modifiers = {{"Health", Op::add, -5}},
                     .grants = {"State.Burning"},
                     .cues = {"Cue.Burn"}}},
        .abilities = {{.name = "Ignite",
                       .cost = {{"Mana", 20}},
                       .cooldown = 5s,
                       .blocked_by = {"State.Stunned"},
                       .steps = {{StepKind::cue, "Cue.Fire"},
                                 {.kind = StepKind::wait, .amount = 500ms},
                                 {StepKind::apply, "Burn"}}},
                      {.name = "Strike",
                       .steps = {{.kind = StepKind::apply, .name = "Cut", .to_target = true}}}}};
}

TEST(Casting, ShowsAtOnceAndOnceWithNoCorrection) {
    Duel duel(casting_rules());
    const Prediction cast = duel.mine().activate("Ignite");
    duel.predict();
    EXPECT_EQ(duel.mine().attribute("Mana"), 80);
    EXPECT_EQ(duel.truth().attribute("Mana"), 100);
    EXPECT_EQ(cast.verdict(), std::nullopt);

    duel.bed.run(4s);
    EXPECT_EQ(cast.verdict(), Verdict::accepted);
    EXPECT_EQ(duel.truth().attribute("Health"), 85);
    EXPECT_EQ(duel.corrections(), 0);
    EXPECT_THAT(duel.heard[&duel.owner.world()],
                testing::UnorderedElementsAre("start Ignite", "burst Cue.Fire", "on Cue.Burn",
                                              "began Cue.Burn", "ended Ignite", "pulse Cue.Burn",
                                              "pulse Cue.Burn", "off Cue.Burn"));
    EXPECT_THAT(duel.heard[&duel.observer.world()],
                testing::UnorderedElementsAre("burst Cue.Fire", "on Cue.Burn", "began Cue.Burn",
                                              "pulse Cue.Burn", "pulse Cue.Burn", "off Cue.Burn"));
    EXPECT_THAT(duel.heard[&duel.bed.world()], ElementsAre("start Ignite", "ended Ignite"));
    EXPECT_THAT(duel.problems(), IsEmpty());
    EXPECT_TRUE(duel.bed.converged());
}

TEST(Casting, LeavesNoTraceWhenItIsRejected) {
    Duel duel(casting_rules());
    duel.truth().apply("Stun");
    const Prediction cast = duel.mine().activate("Ignite");
    duel.bed.run(3s);
    EXPECT_EQ(cast.verdict(), refusal::blocked);
    EXPECT_EQ(duel.mine().attribute("Mana"), 100);
    EXPECT_EQ(duel.mine().can_activate("Ignite"), Verdict::accepted);
    EXPECT_THAT(duel.heard[&duel.owner.world()],
                ElementsAre("start Ignite", "burst Cue.Fire", "rejected Ignite"));
    EXPECT_THAT(duel.heard[&duel.observer.world()], IsEmpty());
    EXPECT_THAT(duel.problems(), IsEmpty());
}

TEST(Casting, IsCancelledWhenTheMarkerThatItWaitsForCanNoLongerCome) {
    const StepRule swing{StepKind::montage, "Swing"};
    Duel duel({.abilities = {{.name = "Slash", .steps = {swing, {StepKind::wait_marker, "Hit"}}},
                             {.name = "Patient",
                              .steps = {swing, {StepKind::wait_marker, "Hit", {}, 2s}}},
                             {.name = "Feint", .steps = {swing}}},
               .montages = {{.name = "Swing", .length = 1, .markers = {{"Hit", 0.5}}}}});
    for (const char* name : {"Slash", "Patient", "Feint"}) duel.mine().activate(name);
    duel.bed.run(3s);
    EXPECT_THAT(duel.heard[&duel.bed.world()],
                ElementsAre("start Slash", "start Patient", "cancelled Slash", "start Feint",
                            "ended Feint", "ended Patient"));
    EXPECT_EQ(duel.corrections(), 0);
    EXPECT_THAT(duel.problems(), IsEmpty());
}

TEST(Casting, ShowsDamageOnAnotherActorOnceAndWithoutBlinking) {
    Duel duel(casting_rules());
    duel.mine().activate("Strike", at(duel.dummy));
    for (int tick = 0; tick < 100; ++tick) {
        duel.predict();
        ASSERT_EQ(Duel::seen(duel.owner, duel.dummy).attribute("Health"), 70) << tick;
    }
    EXPECT_EQ(abilities(duel.dummy).attribute("Health"), 70);
    EXPECT_THAT(duel.heard[&duel.owner.world()],
                ElementsAre("start Strike", "burst Cue.Fire", "ended Strike"));
    EXPECT_THAT(duel.problems(), IsEmpty());
}

struct Lunge {
    static Next start(ft::Run& run) {
        run.push(run.forward() * 10.0, 200ms);
        run.hold_cue("Cue.Fire");
        return run.wait(200ms, &Lunge::strike);
    }
    static Next strike(ft::Run& run) {
        if (const auto hit = run.seen().trace({.from = run.location(), .radius = 1}))
            run.apply("Cut", *hit);
        return run.end();
    }
};

struct Stand {
    bool crouch = false;
};

TEST(Casting, IsPredictedThroughASeparateAvatarWhichItsTracesPassThrough) {
    Duel duel(casting_rules(), [](Game& game) {
        game.input<Stand>().field("crouch", &Stand::crouch);
        describe_mover(game);
        game.actor<Avatar, Mover>("Body")
            .hitbox("body", HitShape::sphere({0, 0, 0}, 0.3))
            .on_input([](Actor body, const Stand& input, Step& step) {
                move(body, {.crouch = input.crouch}, step);
            });
        ability<Lunge>(game, "Lunge").step("start", &Lunge::start).step("strike", &Lunge::strike);
    });
    const Actor body =
        duel.bed.world().spawn("Body", Mover{.shape = {.space = MoveSpace::top_down}});
    duel.bed.player(duel.owner).control(body);
    duel.truth().set_avatar(body);
    duel.truth().grant("Lunge");
    duel.settle();

    const Actor mine = duel.owner.world().find(body.id());
    abilities(mine).activate("Lunge");
    duel.predict();
    EXPECT_GT(mine.get<Mover>().position.x, 0);
    EXPECT_EQ(body.get<Mover>().position.x, 0);
    duel.bed.run(1s);
    EXPECT_NEAR(body.get<Mover>().position.x, 2, 1e-9);
    EXPECT_EQ(duel.truth().attribute("Health"), 100);
    EXPECT_EQ(duel.corrections(), 0);
    EXPECT_THAT(duel.heard[&duel.observer.world()],
                testing::UnorderedElementsAre("on Cue.Fire", "began Cue.Fire", "off Cue.Fire"));
    EXPECT_THAT(duel.problems(), IsEmpty());
}

}  // namespace
}  // namespace ft::test
