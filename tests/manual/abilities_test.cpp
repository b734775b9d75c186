// The samples of the pages on abilities and their prediction.

#include "manual/stage.hpp"

namespace manual {
namespace {

ft::Game game_of_the_page() {
    ft::Game game = new_game();
#include "abilities/1.inc"
#include "abilities/2.inc"
    return game;
}

TEST(Manual, AFireballBurnsItsTarget) {
    Stage stage(game_of_the_page());
    const ft::Client& client = stage.client;
    const ft::Actor enemy = stage.world.spawn("Hero");
    const ft::Actor hero = stage.control("Hero");
#include "abilities/4.1.inc"
    stage.settle();
    const auto cast = [&] {
#include "abilities/4.2.inc"
        stage.settle();
    };
    EXPECT_EQ(printed_by(cast), "");
    EXPECT_EQ(printed_by(cast), "on cooldown\n");
    EXPECT_EQ(ft::abilities(hero).attribute("Mana"), 30);
    EXPECT_EQ(ft::abilities(enemy).attribute("Health"), 90);
}

TEST(Manual, MeditationLastsWhileItIsHeld) {
    ft::Game game = game_of_the_page();
#include "abilities/3.inc"
    Stage stage(game);
    const ft::Client& client = stage.client;
    const ft::Actor hero = stage.control("Hero");
    ft::abilities(hero).grant("Meditate");
    stage.settle();
#include "abilities/5.1.inc"
    stage.bed.run(2500ms);
#include "abilities/5.2.inc"
    stage.bed.run(2s);
    EXPECT_EQ(ft::abilities(hero).attribute("Health"), 150);
}

#include "abilities/6.1.inc"

TEST(Manual, UserDataComesBack) {
#include "abilities/6.2.inc"
    EXPECT_EQ(crit.value_or(Crit{}).zone, 2);
}

TEST(Manual, ASoulTakesABody) {
    ft::Game game = game_of_the_page();
#include "abilities/7.inc"
    Stage stage(game);
    ft::World& world = stage.world;
    const ft::Player player = stage.player;
#include "abilities/8.inc"
    stage.settle();
    EXPECT_EQ(ft::abilities(stage.client.pawn()).actor(), stage.copy(soul));
}

ft::Game game_with_wards() {
    ft::Game game = new_game();
    game.actor<ft::Abilities>("Hero");
    ft::describe_abilities(game).rules({
        .tags = {"State.Warded", "State.Stunned", "Cue.Ward", "Cue.Cast"},
        .attributes = {{.name = "Mana", .base = 50},
                       {.name = "Health", .base = 100},
                       {.name = "Score"}},
        .effects =
            {
                {.name = "Point", .modifiers = {{"Score", ft::Op::add, 1}}},
#include "predicted-abilities/3.1.inc"
            },
    });
    return game;
}

#include "predicted-abilities/1.inc"

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): as the page declares it.
void Plunder::shake(ft::Actor /*avatar*/) const { note("shake"); }
void show(const std::string& text) { note(text); }
void show(double number) { note(std::to_string(static_cast<int>(number))); }

TEST(Manual, ARejectedPlunderFadesOut) {
    ft::Game game = game_with_wards();
    ft::ability<Plunder>(game, "Plunder", {.blocked_by = {"State.Stunned"}})
        .step("open", &Plunder::open);
#include "predicted-abilities/2.1.inc"
    Stage stage(game);
    const ft::AbilitySystem on_server = ft::abilities(stage.control("Hero"));
    on_server.grant("Plunder");
    stage.settle();
    on_server.add_tag("State.Stunned");
    const ft::Actor hero = stage.client.pawn();
#include "predicted-abilities/2.2.inc"
    stage.settle();
    EXPECT_THAT(calls(), testing::UnorderedElementsAre("play", "shake", "fade out",
                                                       ft::to_string(ft::refusal::blocked)));
    EXPECT_EQ(on_server.attribute("Score"), 0);
}

TEST(Manual, ABashFallsWithItsShield) {
    ft::AbilityRule shield =
#include "predicted-abilities/3.2.inc"
        ;
    const ft::AbilityRule bash =
#include "predicted-abilities/5.1.inc"
        ;
    shield.blocked_by = {"State.Stunned"};
    ft::Game game = game_with_wards();
    ft::describe_abilities(game).rules({.abilities = {shield, bash}});
    Stage stage(game);
    const ft::AbilitySystem on_server = ft::abilities(stage.control("Hero"));
    on_server.grant("Shield");
    on_server.grant("Bash");
    stage.settle();
    on_server.add_tag("State.Stunned");
    const ft::Actor hero = stage.client.pawn();
#include "predicted-abilities/5.2.inc"
    stage.bed.run(50ms);
    EXPECT_EQ(ft::abilities(hero).attribute("Mana"), 40);
    stage.settle();
    EXPECT_EQ(ft::abilities(hero).attribute("Mana"), 50);
}

#include "predicted-abilities/4.inc"

TEST(Manual, AOneSidedEffectIsReported) {
    struct Lopsided {};
    ft::Game game = game_with_wards();
    ft::ability<Lopsided>(game, "Cast").step("cast", &cast);
    ft::TestBed bed(game);
    const ft::Client& client = bed.join({.check_prediction = true});
    const ft::Actor hero = bed.world().spawn("Hero");
    bed.player(client).control(hero);
    ft::abilities(hero).grant("Cast");
    bed.run(1s);
    ft::abilities(client.pawn()).activate("Cast");
    bed.run(1s);
    EXPECT_THAT(bed.problems(),
                testing::Contains(testing::Field(
                    &ft::Error::message,
                    HasSubstr(R"(only the server had the side effect "effect" "Ward")"))));
}

TEST(Manual, DamageToAnotherShowsAtOnce) {
    ft::Game game = game_with_wards();
    ft::describe_abilities(game).rules({
        .effects = {{.name = "Cut", .modifiers = {{"Health", ft::Op::add, -30}}}},
        .abilities =
            {{.name = "Strike",
              .steps = {{.kind = ft::StepRule::Kind::apply, .name = "Cut", .to_target = true}}}},
    });
    Stage stage(game);
    const ft::Client& client = stage.client;
    const ft::Actor dummy = stage.world.spawn("Hero");
    ft::abilities(stage.control("Hero")).grant("Strike");
    stage.settle();
    ft::abilities(dummy).set_base("Health", 90);
    const ft::Actor hero = client.pawn();
#include "predicted-abilities/6.1.inc"
    for (const ft::Duration wait : {50ms, 1000ms}) {
        stage.bed.run(wait);
#include "predicted-abilities/6.2.inc"
    }
    EXPECT_THAT(calls(), ElementsAre("70", "60"));
}

}  // namespace
}  // namespace manual
