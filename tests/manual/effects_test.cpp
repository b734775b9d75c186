// The samples of the pages on effects and cues.

#include "manual/stage.hpp"

namespace manual {
namespace {

ft::Game game_of_the_page() {
    ft::Game game = new_game();
    game.actor<ft::Abilities>("Hero");
#include "effects/2.inc"
#include "effects/3.inc"
#include "effects/5.inc"
#include "effects/6.inc"
    return game;
}

TEST(Manual, AWetHeroIsPoisonedByASlash) {
    Stage stage(game_of_the_page());
    const ft::Actor hero = stage.world.spawn("Hero");
#include "effects/1.inc"
    EXPECT_TRUE(any_state && conducts);
    system.apply("Slash", {.instigator = hero});
    EXPECT_EQ(system.attribute("Health"), 88);  // 10 of the blow, and the poison's first 2.
    system.apply("Slash", {.instigator = hero, .values = {{"sharpness", 9}}});
    EXPECT_FALSE(hero);
}

TEST(Manual, PoisonIsMadeToLast) {
    Stage stage(game_of_the_page());
    const ft::Actor hero = stage.world.spawn("Hero");
    const ft::Actor enemy = stage.world.spawn("Hero");
#include "effects/4.inc"
    stage.bed.run(9s);
    EXPECT_TRUE(ft::abilities(enemy).has_tag("State.Poisoned"));
}

void start_flames(ft::Actor /*actor*/, std::uint32_t /*id*/) { note("start"); }
void stop_flames(ft::Actor /*actor*/, std::uint32_t /*id*/) { note("stop"); }
void set_health_bar(ft::Actor /*actor*/, double health) { note(health == 40 ? "40" : "other"); }

TEST(Manual, CuesAndAttributesAreShown) {
    ft::Game game = game_of_the_page();
    ft::describe_abilities(game).rules({.tags = {"Cue.Fire"}});
#include "cues/1.inc"
#include "cues/3.inc"
    Stage stage(game);
    const ft::AbilitySystem hero = ft::abilities(stage.world.spawn("Hero"));
    stage.settle();
    calls().clear();
    hero.add_cue("Cue.Fire");
    stage.settle();
    hero.remove_cue("Cue.Fire");
    stage.settle();
    hero.cue("Cue.Fire");
    stage.settle();
    hero.set_base("Health", 40);
    stage.settle();
    EXPECT_THAT(calls(), ElementsAre("start", "stop", "play", "40"));
}

void stop_animation(ft::Actor /*actor*/) { note("stop"); }
void animate(ft::Actor /*actor*/, std::string_view name, double /*position*/, double /*rate*/) {
    note(std::string(name));
}

TEST(Manual, AMontageLoopsUntilItIsCancelled) {
    using Kind = ft::StepRule::Kind;
    ft::Game game = game_of_the_page();
#include "cues/2.inc"
    ft::describe_abilities(game).rules(
        {.abilities = {{.name = "Pray",
                        .steps = {{.kind = Kind::montage, .name = "Channel"},
                                  {.kind = Kind::wait_montage}}}}});
    Stage stage(game);
    const ft::Actor hero = stage.world.spawn("Hero");
    ft::abilities(hero).grant("Pray");
    ft::abilities(hero).activate("Pray");
    stage.bed.run(5s);
    EXPECT_EQ(ft::abilities(stage.copy(hero)).montage().value_or(ft::Montage{}).section, "Loop");
    ft::abilities(hero).cancel("Pray");
    stage.settle();
    // It starts, enters the loop at 0.5 s, and goes round again each second.
    const char* const name = "Channel";
    EXPECT_THAT(calls(), ElementsAre(name, name, name, name, name, name, "stop"));
}

TEST(Manual, SecretsHoldInFullMode) {
    ft::Game game = game_of_the_page();
#include "cues/5.inc"
    Stage stage(game);
    ft::World& world = stage.world;
#include "cues/4.inc"
    const ft::Actor hero = *world.actors<ft::Abilities>().begin();
    ft::abilities(hero).set_base("Gold", 7);
    for (const char* effect : {"Mark", "Poison"})
        ft::abilities(hero).apply(effect, {.instigator = hero});
    stage.settle();
    const ft::AbilitySystem seen = ft::abilities(stage.copy(hero));
    EXPECT_EQ(seen.attribute("Gold"), 0);
    EXPECT_THAT(seen.effects(), ElementsAre(testing::Field(&ft::ActiveEffect::name, "Poison")));
}

}  // namespace
}  // namespace manual
