// Faults in abilities that the fault simulator found, each brought about on purpose.

#include <map>
#include <utility>

#include "foretick/abilities/describe.hpp"
#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A hero with its owner, another client, and a spy that only the other may see.
struct Haunting {
    explicit Haunting(ft::Duration latency = 50ms)
        : bed(game(), {.link = {.latency = latency}}),
          owner(bed.join()),
          other(bed.join()),
          hero(bed.world().spawn("Hero", ft::Abilities{.mode = ft::ReplicationMode::full})),
          spy(bed.world().spawn("Spy")) {
        bed.player(owner).control(hero);
        spy.set_owner(bed.player(other));
        spy.set_switch("dark", true);
        for (const char* ability : {"Pay", "Rest", "Flinch"}) ft::abilities(hero).grant(ability);
        bed.run(1s + 4 * latency);
    }

    ft::Game game() {
        using Kind = ft::StepRule::Kind;
        ft::Game game({.name = "haunting", .tick_rate = 30});
        game.actor<ft::Abilities>("Hero");
        game.actor<ft::Abilities>("Spy",
                                  {.visible = !ft::when::switched("dark") || ft::when::owner});
        ft::describe_abilities(game)
            .rules({.tags = {"Curse", "Shove"},
                    .attributes = {{.name = "Coins", .base = 100}},
                    .effects = {{.name = "Curse", .duration = 5s, .period = 1s, .cues = {"Curse"}}},
                    .abilities = {{.name = "Pay", .cost = {{"Coins", 1}}},
                                  {.name = "Rest", .steps = {{.kind = Kind::wait, .amount = 2}}},
                                  {.name = "Flinch",
                                   .triggers = {{"Shove"}},
                                   .steps = {{.kind = Kind::wait, .amount = 1}}}}})
            .on_cue("",
                    [this](const ft::Cue& cue) {
                        named[&cue.actor.world()].push_back(cue.instigator == spy.id());
                    })
            .on_ability([this](const ft::AbilityChange& change) {
                const ft::World* world = &change.actor.world();
                running[world] += change.ending ? -1 : 1;
                if (!change.ending) named[world].push_back(change.payload.instigator == spy.id());
            });
        return game;
    }

    [[nodiscard]] ft::AbilitySystem at(const ft::Client& client) const {
        return ft::abilities(client.world().find(hero.id()));
    }

    std::map<const ft::World*, std::vector<bool>> named;  ///< Whether each thing named the spy.
    std::map<const ft::World*, int> running;
    ft::TestBed bed;
    ft::Client& owner;
    ft::Client& other;
    ft::Actor hero;
    ft::Actor spy;
};

TEST(ConcealedInstigator, IsNamedOnlyToThoseWhoMaySeeIt) {
    Haunting game;
    ft::abilities(game.hero).apply("Curse", {.instigator = game.spy, .cause = game.spy});
    ft::abilities(game.hero).send_event("Shove", {.instigator = game.spy.id()});
    game.bed.run(2500ms);
    // The cue began, came on and pulsed twice. Only the owner hears of the ability.
    EXPECT_THAT(game.named[&game.owner.world()], ElementsAre(false, false, false, false, false));
    EXPECT_THAT(game.named[&game.other.world()], ElementsAre(true, true, true, true));
    EXPECT_FALSE(game.at(game.owner).effects().at(0).context.instigator);
    EXPECT_FALSE(game.at(game.owner).effects().at(0).context.cause);
    EXPECT_EQ(game.at(game.other).effects().at(0).context.instigator, game.spy.id());
    EXPECT_EQ(game.at(game.other).effects().at(0).context.cause, game.spy.id());

    game.spy.set_switch("dark", false);
    game.bed.run(500ms);
    EXPECT_EQ(game.at(game.owner).effects().at(0).context.instigator, game.spy.id());
    EXPECT_THAT(game.bed.problems(), IsEmpty());
}

TEST(Races, ARoundTripOfTwoSecondsNeedsNoCorrection) {
    Haunting game(1s);
    const std::uint64_t before = game.owner.stats().corrections;
    game.at(game.owner).activate("Pay");
    game.bed.run(4s);
    EXPECT_EQ(ft::abilities(game.hero).attribute("Coins"), 99);
    EXPECT_EQ(game.owner.stats().corrections, before);
}

/// After a stall of the server, the owner's clock goes back to before this request.
ft::Prediction pay_and_turn_back(Haunting& game) {
    game.bed.pause(game.bed.server());
    game.bed.run(800ms);
    const ft::Prediction payment = game.at(game.owner).activate("Pay");
    game.bed.run(200ms);
    game.bed.pause(game.bed.server(), false);
    EXPECT_TRUE(run_until_turned_back(game.bed, game.owner));
    EXPECT_EQ(game.at(game.owner).attribute("Coins"), 100);
    return payment;
}

TEST(Races, AClockThatGoesBackPaysNothingTwice) {
    Haunting game;
    pay_and_turn_back(game);
    game.bed.link(game.owner).set_faults({}, {.loss = 1});
    game.bed.run(1500ms);
    EXPECT_EQ(game.at(game.owner).attribute("Coins"), 99);
}

TEST(Races, AVerdictOnATickThatIsYetToRunAgainComesWithItsState) {
    Haunting game;
    std::optional<double> coins;
    pay_and_turn_back(game).on_accepted([&] { coins = game.at(game.owner).attribute("Coins"); });
    game.bed.pause(game.owner);
    ASSERT_TRUE(
        game.bed.run_until([&] { return ft::abilities(game.hero).attribute("Coins") < 100; }));
    game.bed.run(80ms);
    game.bed.pause(game.owner, false);
    game.bed.run(1s);
    EXPECT_EQ(coins, 99);
}

TEST(Races, AnOwnerThatLosesTheActorHearsTheEndOfItsAbilities) {
    Haunting game;
    game.at(game.owner).activate("Rest");
    game.bed.run(500ms);
    ASSERT_EQ(game.running[&game.owner.world()], 1);
    game.bed.player(game.other).control(game.hero);
    game.bed.run(1s);
    EXPECT_EQ(game.running[&game.owner.world()], 0);
}

TEST(Races, LoopsThatAreOverAMinuteOverdueAreNotCaughtUpOn) {
    using Kind = ft::StepRule::Kind;
    ft::Game game({.name = "overdue"});
    game.actor<ft::Abilities>("Hero");
    ft::Rules rules;
    rules.montages = {{.name = "Spin", .length = 1, .sections = {{.name = "All", .next = "All"}}}};
    rules.abilities = {
        {.name = "Spin",
         .steps = {{.kind = Kind::montage, .name = "Spin"}, {.kind = Kind::wait_montage}}},
        {.name = "Hum",
         .steps = {{.kind = Kind::wait, .amount = 1},
                   {.kind = Kind::repeat, .amount = ft::forever}}}};
    ft::describe_abilities(game).rules(rules);
    ft::TestBed early(game);
    const ft::Actor hero = early.world().spawn("Hero");
    for (const char* name : {"Spin", "Hum"}) {
        ft::abilities(hero).grant(name);
        ft::abilities(hero).activate(name);
    }
    early.run(100ms);
    ASSERT_TRUE(ft::abilities(hero).montage());

    // The montage was due to loop in its first second.
    constexpr std::int64_t second = 60;
    for (const std::int64_t tick : {60 * second, 62 * second, std::int64_t{1} << 40}) {
        ft::TestBed late(game, {.server = {.first_tick = {tick}}});
        const ft::Actor copy = late.world().spawn("Hero", hero.get<ft::Abilities>());
        ft::abilities(copy).activate("Hum");
        late.run(100ms);
        EXPECT_EQ(ft::abilities(copy).montage().has_value(), tick == 60 * second) << tick;
        EXPECT_THAT(late.problems(), IsEmpty());
    }
}

}  // namespace
}  // namespace stage
