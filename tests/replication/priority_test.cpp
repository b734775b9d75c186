#include <algorithm>
#include <limits>
#include <optional>

#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::IsEmpty;

struct Cargo {
    std::string bytes;
};

/// The mean number of updates that each of the actors has had in the log.
double updates(const Guest& guest, const std::vector<ft::Actor>& actors) {
    std::ptrdiff_t count = 0;
    for (const ft::Actor actor : actors) count += std::ranges::count(guest.log.changed, actor.id());
    return static_cast<double>(count) / static_cast<double>(actors.size());
}

/// Lets congestion control settle, and then logs this many ticks.
void observe(ft::TestBed& bed, Guest& guest, int ticks = 300) {
    bed.run(3s);
    guest.log = {};
    bed.run_ticks(ticks);
}

ft::Game noisy_game(const ft::ClassOptions& special = {}, double units_per_metre = 1) {
    ft::Game game = make_game({.name = "noisy", .units_per_metre = units_per_metre});
    game.component<Cargo>("Cargo").field("bytes", &Cargo::bytes, ft::MaxBytes{600});
    churn(add_class(game, "Noise"));
    churn(add_class(game, "Special", special));
    add_class<Cargo>(game, "Bullet", {.priority = 8});
    add_class<Cargo>(game, "Splash");
    add_class<Cargo>(game, "Spark", {.optional = true});
    return game;
}

TEST(Priority, TheBudgetFollowsTheLinkDownAndUp) {
    ft::TestBed bed(noisy_game(), {.link = {.latency = 25ms}});
    Guest guest(bed);
    const std::vector<ft::Actor> noise = spawn_many(bed, "Noise", 300);
    observe(bed, guest, 60);
    EXPECT_EQ(updates(guest, noise), 60);

    ft::FaultyLink& link = bed.link(guest.client);
    link.set_faults(narrow_link, narrow_link);
    bed.run(3s);
    const ft::FaultStats before = link.incoming_stats();
    bed.run(5s);
    const auto bytes = link.incoming_stats().bytes_delivered - before.bytes_delivered;
    EXPECT_GT(8 * static_cast<double>(bytes), 0.8 * 5 * narrow_link.bits_per_second);
    EXPECT_EQ(link.incoming_stats().overflowed, before.overflowed);

    link.set_faults({.latency = 25ms}, {.latency = 25ms});
    bed.run(10s);
    observe(bed, guest, 60);
    EXPECT_EQ(updates(guest, noise), 60);
}

TEST(Priority, ABulletGoesBeforeABloodSplash) {
    ft::TestBed bed(noisy_game(), {.link = narrow_link});
    Guest guest(bed);
    spawn_many(bed, "Noise", 300);
    observe(bed, guest, 0);
    for (int shot = 0; shot < 20; ++shot) {
        const ft::Actor splash = bed.world().spawn("Splash");
        const ft::Actor bullet = bed.world().spawn("Bullet");
        ASSERT_TRUE(bed.run_until([&] { return guest.has(bullet); }));
        EXPECT_FALSE(guest.has(splash));
        EXPECT_TRUE(bed.run_until([&] { return guest.has(splash); }, 500ms));
    }
}

TEST(Priority, ACallOnAFarActorDoesNotHoldBackLaterCallsOnAFullLink) {
    ft::TestBed bed(noisy_game({.priority = 0.1F}), {.link = narrow_link});
    Guest guest(bed);
    guest.look_from(0);
    const ft::Actor distant = bed.world().spawn("Special", at(600));
    const ft::Actor own = bed.world().spawn("Noise");
    own.set_owner(guest.player);
    bed.run(1s);
    spawn_many(bed, "Noise", 300);
    observe(bed, guest, 0);

    ASSERT_TRUE(distant.call(Shout{1}));
    ASSERT_TRUE(own.call(Shout{2}));
    const ft::Time start = bed.now();
    ASSERT_TRUE(bed.run_until([&] { return guest.log.shouts.size() == 2; }, 60s));
    EXPECT_LT(ft::to_seconds(bed.now() - start), 0.4);
    EXPECT_EQ(guest.log.shouts, (std::vector{1, 2}));
}

struct Puff {};

/// Spawns, calls and destroys 200 actors on each tick, for five seconds or until the guest is gone.
void puff_at(ft::TestBed& bed, const Guest& guest) {
    for (int tick = 0; tick < 300 && guest.player; ++tick) {
        for (const ft::Actor actor : spawn_many(bed, "Splash", 200)) {
            ASSERT_TRUE(actor.call(Puff{}));
            actor.destroy();
        }
        bed.run_ticks(1);
    }
}

TEST(Priority, AClientWhoseRemovalsPileUpIsDisconnected) {
    ft::Game game = noisy_game();
    game.rpc<Puff>("Puff", {.to = ft::To::all, .reliable = false});
    ft::TestBed bed(game, {.link = narrow_link});
    std::optional<ft::DisconnectReason> reason;
    bed.server().on_leave([&](ft::Player, const ft::Disconnect& why) { reason = why.reason; });
    const Guest guest(bed);
    puff_at(bed, guest);
    EXPECT_EQ(reason, ft::DisconnectReason::too_slow)
        << bed.server().stats(guest.player).memory << " bytes are held for it";
}

TEST(Priority, AWholeLargeWorldMayEndAtOnce) {
    ft::TestBed bed(noisy_game());
    const Guest guest(bed);
    const std::vector<ft::Actor> actors = spawn_many(bed, "Splash", 17'000);
    ASSERT_TRUE(bed.run_until([&] { return guest.log.begun.size() == actors.size(); }));
    for (const ft::Actor actor : actors) actor.destroy();
    EXPECT_TRUE(bed.run_until([&] { return guest.log.ended.size() == actors.size(); }));
    EXPECT_TRUE(guest.client.playing());
}

TEST(Priority, OrdersASuddenBurstOfLargeActorsOnAnIdleLink) {
    ft::TestBed bed(noisy_game());
    const Guest guest(bed);
    bed.run(1s);
    const Cargo cargo{std::string(600, 'x')};
    for (int i = 0; i < 40; ++i) bed.world().spawn("Splash", cargo);
    const ft::Actor bullet = bed.world().spawn("Bullet", cargo);
    ASSERT_TRUE(bed.run_until([&] { return !guest.log.begun.empty(); }));
    EXPECT_TRUE(guest.has(bullet));
    EXPECT_LT(guest.log.begun.size(), 20U);
}

/// The update rate on a full link of actors at `body`, against plain ones at the viewpoint.
double relative_rate(const ft::Game& game, const Body& body,
                     const std::vector<ft::Viewpoint>& viewpoints = {{}}) {
    ft::TestBed bed(game, {.link = narrow_link});
    Guest guest(bed);
    guest.player.view_from(viewpoints);
    const std::vector<ft::Actor> plain = spawn_many(bed, "Noise", 500);
    const std::vector<ft::Actor> special = spawn_many(bed, "Special", 40, body);
    observe(bed, guest);
    return updates(guest, special) / updates(guest, {plain.begin(), plain.begin() + 40});
}

TEST(Priority, RatesFollowTheClassesPriorities) {
    EXPECT_NEAR(relative_rate(noisy_game({.priority = 2}), {}), 2, 0.2);
    EXPECT_NEAR(relative_rate(noisy_game({.priority = 0.25F}), {}), 0.25, 0.03);
}

TEST(Priority, HalvesAtThirtyMetresFromTheNearestViewpoint) {
    EXPECT_NEAR(relative_rate(noisy_game(), at(30)), 0.5, 0.05);
    EXPECT_NEAR(relative_rate(noisy_game({}, 100), at(3000)), 0.5, 0.05);
    EXPECT_NEAR(relative_rate(noisy_game(), at(90), {{}, {.position = {90, 0, 0}}}), 1, 0.05);
}

TEST(Priority, HalvesBehindTheViewer) {
    const ft::Viewpoint facing_east{.direction = {1, 0, 0}};
    EXPECT_NEAR(relative_rate(noisy_game(), at(0.1), {facing_east}), 1, 0.1);
    EXPECT_NEAR(relative_rate(noisy_game(), at(-0.1), {facing_east}), 0.5, 0.05);
}

TEST(Priority, AUsersFunctionReplacesDistance) {
    const auto twice = [](ft::Actor actor, ft::Player player) {
        return actor.class_name() == "Special" && player ? 2.0F : 0.0F;
    };
    EXPECT_NEAR(relative_rate(noisy_game({.priority_scale = twice}), at(5000)), 2, 0.2);
}

TEST(Priority, NothingStarvesWhateverItsScale) {
    for (const float scale : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()}) {
        const auto fixed = [scale](ft::Actor /*actor*/, ft::Player /*player*/) { return scale; };
        ft::TestBed bed(noisy_game({.priority = 20, .priority_scale = fixed}),
                        {.link = narrow_link});
        Guest guest(bed);
        spawn_many(bed, "Noise", 300);
        const ft::Actor special = bed.world().spawn("Special");
        observe(bed, guest, 900);
        EXPECT_GE(updates(guest, {special}), 2);
        EXPECT_LE(updates(guest, {special}), 10);
    }
}

TEST(Priority, OwnActorsAreUpdatedOnEveryTickOfAFullLink) {
    ft::TestBed bed(noisy_game({.priority = 0.01F}), {.link = narrow_link});
    Guest guest(bed);
    const std::vector<ft::Actor> noise = spawn_many(bed, "Noise", 300);
    const std::vector<ft::Actor> own = spawn_many(bed, "Special", 10);
    for (const ft::Actor actor : own) actor.set_owner(guest.player);
    observe(bed, guest);
    EXPECT_NEAR(updates(guest, own), 300, 2) << "give or take the drift of the client's clock";
    EXPECT_LT(updates(guest, noise), 100);
}

TEST(Priority, OwnActorsThatOverfillTheLinkStarveNeitherEachOtherNorTheRest) {
    ft::TestBed bed(noisy_game(), {.link = narrow_link});
    Guest guest(bed);
    std::vector<ft::Actor> actors = spawn_many(bed, "Noise", 600);
    for (const ft::Actor actor : actors) actor.set_owner(guest.player);
    actors.push_back(bed.world().spawn("Special"));
    bed.run(3s);
    const std::uint64_t overflowed = bed.link(guest.client).incoming_stats().overflowed;
    observe(bed, guest, 120);
    for (const ft::Actor actor : actors) ASSERT_GE(updates(guest, {actor}), 3);
    EXPECT_EQ(bed.link(guest.client).incoming_stats().overflowed, overflowed);
}

TEST(Priority, EverythingConvergesOnceCongestionEnds) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        ft::Faults link = narrow_link;
        link.loss = 0.1;
        link.jitter = 10ms;
        ft::TestBed bed(noisy_game({.priority = 0.1F}), {.seed = seed, .link = link});
        const Guest guest(bed);
        std::vector<ft::Actor> actors = spawn_many(bed, "Noise", 400);
        ft::Random random(seed);
        for (int tick = 0; tick < 300; ++tick) {
            ft::Actor& actor = actors[random.below(400)];
            actor.destroy();
            actor = bed.world().spawn(random.chance(0.5) ? "Noise" : "Special", at(tick));
            bed.run_ticks(1);
        }
        ASSERT_FALSE(converged(bed));
        for (const ft::Actor actor : actors) actor.set_ticking(false);
        bed.run(4s);
        EXPECT_TRUE(converged(bed));
        EXPECT_EQ(guest.client.world().actors().count(), actors.size());
    }
}

TEST(Priority, AJoinerGetsTheNearestFirstWithRisingProgress) {
    ft::TestBed bed(noisy_game(), {.link = {.latency = 25ms}});
    std::vector<ft::Actor> nearest_last;
    for (int x = 600; x > 0; --x)
        nearest_last.push_back(bed.world().spawn("Splash", at(x), Cargo{std::string(100, 'x')}));
    bed.server().on_join([](ft::Player player) { player.view_from({ft::Viewpoint{}}); });
    const ft::Client& client = bed.add_client();
    const auto missing = [&](ft::Actor actor) { return !client.world().find(actor.id()); };
    std::vector<double> progress{0};
    ASSERT_TRUE(bed.run_until([&] {
        EXPECT_TRUE(std::ranges::is_partitioned(nearest_last, missing));
        if (client.progress() != progress.back()) progress.push_back(client.progress());
        return client.progress() == 1;
    }));
    EXPECT_TRUE(std::ranges::none_of(nearest_last, missing));
    EXPECT_TRUE(std::ranges::is_sorted(progress));
    EXPECT_GT(progress.size(), 10U);
}

TEST(Priority, AnUpdateRateLimitsAClassAndItsLastChangeArrives) {
    for (const auto& [rate, interval] : {std::pair{0.0, 1}, {10, 6}, {25, 3}, {1000, 1}}) {
        ft::Game game = make_game();
        add_class(game, "Slow", {.update_rate = rate});
        ft::TestBed bed(game);
        const Guest guest(bed);
        const std::vector<ft::Actor> actors = spawn_many(bed, "Slow", 6);
        bed.run(moment);
        for (int tick = 0; tick < 120; ++tick) {
            for (const ft::Actor actor : actors) ++actor.edit<Body>().value;
            bed.run_ticks(1);
        }
        bed.run(2 * moment);
        // Of every `interval` actors, one has its turn on the tick of the last change.
        const double trailing = (interval - 1.0) / interval;
        EXPECT_DOUBLE_EQ(updates(guest, actors), 120.0 / interval + trailing) << rate;
        EXPECT_TRUE(converged(bed));
    }
}

TEST(Priority, AFlushOrACallDoesNotWaitForTheUpdateRate) {
    ft::Game game = make_game();
    add_class(game, "Slow", {.update_rate = 0.01});
    ft::TestBed bed(game);
    const ft::Actor slow = bed.world().spawn("Slow");
    const Guest guest(bed);
    slow.edit<Body>().value = 1;
    bed.run(moment);
    EXPECT_EQ(guest.value(slow), 0);
    slow.flush_dormancy();
    bed.run(moment);
    EXPECT_EQ(guest.value(slow), 1);
    slow.edit<Body>().value = 2;
    ASSERT_TRUE(slow.call(Shout{}));
    bed.run(moment);
    EXPECT_THAT(guest.log.values_at_shouts, testing::ElementsAre(2));
}

TEST(Priority, AnOptionalActorIsDroppedForGoodOnlyWhereTheLinkIsFull) {
    ft::TestBed bed(noisy_game());
    Guest squeezed(bed);
    const Guest roomy(bed);
    bed.link(squeezed.client).set_faults(narrow_link, narrow_link);
    const std::vector<ft::Actor> noise = spawn_many(bed, "Noise", 300);
    observe(bed, squeezed, 0);
    const ft::Actor spark = bed.world().spawn("Spark");
    bed.world().spawn("Splash").attach_to(spark);
    bed.run(1s);
    for (const ft::Actor actor : noise) actor.destroy();
    spark.edit<Body>().value = 1;
    bed.run(3s);
    EXPECT_THAT(squeezed.log.begun, IsEmpty());
    EXPECT_EQ(roomy.value(spark), 1);

    const ft::Actor later = bed.world().spawn("Spark");
    bed.run(2 * moment);
    EXPECT_TRUE(squeezed.has(later));
    EXPECT_TRUE(converged(bed));
}

}  // namespace
}  // namespace stage
