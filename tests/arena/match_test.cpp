#include <gmock/gmock.h>

#include <set>

#include "arena/game/bot.hpp"
#include "arena/ring.hpp"

namespace arena {
namespace {

TEST(ArenaMatch, ListsPlayersByTheirNamesAsPlainTextUntilTheyLeave) {
    Ring ring;
    const Fighter nameless(ring.bed, "");
    const Fighter odd(ring.bed, "a\x1b[2Jb");
    EXPECT_EQ(nameless.score().name, "Player 3");
    EXPECT_EQ(odd.score().name, "a?[2Jb");
    const ft::Actor row = contender_of(ring.red.hero);
    ring.red.client.disconnect();
    ring.bed.run(1s);
    EXPECT_FALSE(row);
    EXPECT_EQ(Fighter(ring.bed, "Late").score().seat, 0U);
}

TEST(ArenaMatch, BenchesEverybodyAtItsEndWithoutACorrection) {
    Ring ring;
    start_match(ring.bed.world(), 1s);
    const std::uint64_t corrections = ring.red.client.stats().corrections;
    ring.red.input.move = {1, 0};
    ring.bed.run(2s);
    EXPECT_EQ(ring.red.buttons().can_activate("Shot"), ft::refusal::blocked);
    EXPECT_EQ(ring.red.hero.get<ft::Mover>().velocity, glm::dvec3(0));
    EXPECT_EQ(ring.red.client.stats().corrections, corrections);
}

TEST(ArenaRules, ReachClientsFromTheServersFile) {
    std::string text(built_in_rules());
    const std::string cooldown = R"(cooldown = "350ms")";
    text.replace(text.find(cooldown), cooldown.size(), R"(cooldown = "2s")");
    Ring ring(ft::load_rules_from_text(text, "edited.toml").rules);
    ring.use(ring.red, "Shot");
    EXPECT_EQ(ring.red.buttons().cooldown("Shot").length, 2s);
}

TEST(ArenaBots, OnTheServerUseEveryPowerAndScore) {
    std::set<std::string> used;
    ft::Game noted = game(shipped_rules());
    ft::describe_abilities(noted).on_ability(
        [&](const ft::AbilityChange& change) { used.emplace(change.ability); });
    ft::TestBed bed(noted);
    ASSERT_TRUE(open_arena(bed.world()));
    for (std::uint32_t number = 0; number < 8; ++number) add_server_bot(bed.world(), number, 1);
    start_match(bed.world(), 1min);
    bed.run(1min);
    EXPECT_THAT(used, testing::UnorderedElementsAreArray(powers));
    std::uint32_t kills = 0;
    for (const ft::Actor row : bed.world().actors<Contender>()) kills += row.get<Contender>().kills;
    EXPECT_GT(kills, 5U);
    for (const ft::Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
}

TEST(ArenaBots, LeaveAPersonAloneUntilTheFirstAttack) {
    Ring ring;
    ring.blue.client.disconnect();
    ring.red.truth().apply("Truce");
    const ft::Actor bot = add_server_bot(ring.bed.world(), 0, 1);
    const auto hurt_from_nearby = [&] {
        ft::teleport(bot, {-9, -8.5, 0});
        return ring.bed.run_until([&] { return ring.red.health() < 100; }, 30s);
    };
    EXPECT_FALSE(hurt_from_nearby());
    ring.use(ring.red, "Shot");
    EXPECT_TRUE(hurt_from_nearby());
}

TEST(ArenaBots, OnBadLinksHaveRejectionsAndConverge) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        SCOPED_TRACE(seed);
        ft::TestBed bed(
            game(shipped_rules()),
            {.seed = seed, .link = {.latency = 75ms, .loss = 0.05}, .encrypted = false});
        ASSERT_TRUE(open_arena(bed.world()));
        bed.server().on_join([&](ft::Player player) { player.control(enter(bed.world(), {})); });
        std::vector<ft::Client*> clients;
        while (clients.size() < 4) {
            clients.push_back(&bed.join());
            clients.back()->sample<Input>(Bot(seed * 10 + clients.size()));
        }
        start_match(bed.world(), 15s);
        bed.run(1500ms);
        std::uint64_t rejections = 0;
        for (const ft::Client* client : clients) rejections += client->stats().commands_rejected;
        EXPECT_GT(rejections, 0U);
        bed.run(14s);
        EXPECT_TRUE(bed.run_until([&] { return bed.converged().has_value(); }))
            << bed.converged().error().message;
        for (const ft::Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
    }
}

}  // namespace
}  // namespace arena
