#include "world/journal.hpp"
#include "world/state.hpp"

// No test could wait for these counters to grow, so they are set through the world's private state.

namespace ft::journal {
namespace {

struct Count {
    int value = 0;
};
struct Input {
    int push = 0;
};

constexpr std::uint32_t last_life = (1U << 30) - 1;

Game described() {
    Game game({.name = "long run"});
    game.input<Input>().field("push", &Input::push, Range{0, 9});
    game.component<Count>("Count").field("value", &Count::value);
    game.actor<Count>("Rock");
    game.actor<Count>("Hero").on_input(
        [](Actor hero, const Input& input, Step&) { hero.edit<Count>().value += input.push; });
    game.level("Cave").place("boulder", "Rock", Placement::no_delete);
    return game;
}

void age_first_slot(TestBed& bed, World& world, std::uint32_t life) {
    world.spawn("Rock").destroy();
    bed.run_ticks(1);
    detail::Access::state(world).actors.at(0)->life = life;
}

TEST(LongRun, AnActorThatWasIdleFor70000TicksStillChanges) {
    for (const std::int64_t limit : {std::int64_t{1} << 32, std::int64_t{1} << 47}) {
        TestBed bed(described(), {.link = {.latency = 20ms},
                                  .server = {.first_tick = {limit - 300}},
                                  .encrypted = false,
                                  .updates_per_tick = 1});
        detail::Access::state(bed.world()).players_so_far = UINT32_MAX - 1;
        detail::Access::state(bed.world()).level.serial = (1U << 30) - 2;
        ASSERT_TRUE(bed.world().change_level("Cave"));
        const Actor boulder = bed.world().placed("boulder");
        const Actor rock = bed.world().spawn("Rock", Count{1});

        // The hero keeps packets flowing both ways, so that their numbers pass 16 bits.
        Client& client = bed.join();
        client.sample<Input>([] { return Input{1}; });
        bed.player(client).control(bed.world().spawn("Hero"));
        bed.run_ticks(120);
        const std::uint64_t corrections = client.stats().corrections;
        bed.run_ticks(70'000);
        rock.edit<Count>().value = 2;
        boulder.edit<Count>().value = 3;
        bed.run(500ms);

        ASSERT_EQ(fate(client), "playing");
        EXPECT_EQ(copy_of(rock, client).get<Count>().value, 2);
        EXPECT_EQ(copy_of(boulder, client).get<Count>().value, 3);
        EXPECT_GT(client.stats().connection.packets_received, 70'000U);
        EXPECT_EQ(client.stats().corrections, corrections);
    }
}

TEST(LongRun, ASlotThatHasUsedUpItsGenerationsIsNotUsedAgain) {
    TestBed bed(described());
    Client& client = bed.join();
    for (World* world : {&client.world(), &bed.world()}) {
        age_first_slot(bed, *world, last_life - 1);
        std::vector<std::uint32_t> slots;
        for (int i = 0; i < 4; ++i) {
            const Actor rock = world->spawn("Rock");
            EXPECT_EQ(world->find(rock.id()), rock);
            slots.push_back(rock.id().index);
            bed.run(300ms);
            EXPECT_EQ(complaint(bed.converged()), "");
            rock.destroy();
            bed.run(300ms);
        }
        EXPECT_EQ(slots, (std::vector<std::uint32_t>{0, 0, 1, 1}));
    }
}

}  // namespace
}  // namespace ft::journal
