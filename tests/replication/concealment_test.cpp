#include <functional>

#include <glm/ext/vector_double2.hpp>

#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Secret {
    glm::dvec2 aim{0};
    std::string plan;
};

ft::Game spy_game(double update_rate = 0) {
    ft::Game game = make_game();
    game.component<Secret>("Secret")
        .field("aim", &Secret::aim, ft::Fixed{-1000, 1000, 0.01}, ft::when::owner)
        .field("plan", &Secret::plan, ft::MaxBytes{40}, ft::when::owner);
    add_class(game, "Spy",
              {.visible = !ft::when::switched("cloak"), .relevant_within = 40, .priority = 0.01F});
    add_class(game, "Hat");
    add_class(game, "Walker", {.relevant_within = 40, .grace = 0s});
    add_class<Secret>(game, "General", {.update_rate = update_rate});
    churn(add_class(game, "Noise"));
    return game;
}

TEST(Concealment, NothingOfThatTickOrLaterArrives) {
    ft::TestBed bed(spy_game());
    const Guest enemy(bed);
    enemy.look_from(0);
    const ft::Actor spy = bed.world().spawn("Spy");
    const ft::Actor hat = bed.world().spawn("Hat");
    const ft::Actor feather = bed.world().spawn("Hat");
    hat.attach_to(spy);
    feather.attach_to(hat);
    bed.run(moment);
    for (int tick = 1; tick <= 20; ++tick) {
        spy.set_switch("cloak", tick >= 3);
        for (const ft::Actor actor : {spy, hat, feather}) {
            actor.edit<Body>().value = tick;
            ASSERT_TRUE(actor.call(Shout{tick}));
        }
        bed.run_ticks(1);
    }
    EXPECT_THAT(enemy.log.shouts, ElementsAre(1, 1, 1, 2, 2, 2));
    EXPECT_THAT(enemy.log.values_at_ends, ElementsAre(2, 2, 2));
    EXPECT_EQ(enemy.client.world().actors().count(), 0U);

    spy.set_switch("cloak", false);
    bed.run(moment);
    EXPECT_EQ(enemy.value(feather), 20);
    EXPECT_EQ(enemy.log.shouts.size(), 6U);
}

TEST(Concealment, SkipsTheInterpolationDelay) {
    ft::TestBed bed(spy_game());
    const ft::Actor spy = bed.world().spawn("Spy");
    bed.server().on_join([](ft::Player player) { player.view_from({ft::Viewpoint{}}); });
    const ft::Client& enemy = bed.join({.interpolation_delay = 500ms});
    ASSERT_TRUE(enemy.world().find(spy.id()));
    spy.set_switch("cloak", true);
    bed.run_ticks(1);
    EXPECT_FALSE(enemy.world().find(spy.id()));
}

TEST(Concealment, GoesFirstOnAFullLink) {
    ft::TestBed bed(spy_game(), {.link = narrow_link});
    const Guest enemy(bed);
    enemy.look_from(0);
    const std::vector<ft::Actor> spies = spawn_many(bed, "Spy", 50);
    for (const ft::Actor spy : spies) bed.world().spawn("Hat").attach_to(spy);
    bed.run(1s);
    spawn_many(bed, "Noise", 300);
    for (const ft::Actor own : spawn_many(bed, "Noise", 300)) own.set_owner(enemy.player);
    bed.run(4s);
    for (const ft::Actor spy : spies) {
        spy.set_switch("cloak", true);
        ASSERT_TRUE(spy.call(Shout{1}));
    }
    bed.run(narrow_link.latency + narrow_link.queue);
    EXPECT_EQ(enemy.log.ended.size(), 100U);
    bed.run(2s);
    EXPECT_THAT(enemy.log.shouts, IsEmpty());
}

TEST(Concealment, BlinkingUnderLossEndsRight) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        SCOPED_TRACE(seed);
        const ft::Faults link{.latency = 40ms, .jitter = 15ms, .loss = 0.2, .reordering = 0.1};
        ft::TestBed bed(spy_game(), {.seed = seed, .link = link});
        const Guest enemy(bed);
        enemy.look_from(0);
        const std::vector<ft::Actor> spies = spawn_many(bed, "Spy", 6);
        for (const ft::Actor spy : spies) bed.world().spawn("Hat").attach_to(spy);
        ft::Random random(seed);
        for (int tick = 0; tick < 200; ++tick) {
            const ft::Actor spy = spies[random.below(6)];
            const bool cloaked = random.chance(0.5);
            spy.set_switch("cloak", cloaked);
            spy.edit<Body>().value = cloaked ? -1 : tick;
            bed.run_ticks(1);
            for (const ft::Actor copy : enemy.client.world().actors())
                ASSERT_NE(copy.get<Body>().value, -1);
        }
        bed.run(2s);
        EXPECT_TRUE(converged(bed));
        for (const ft::Actor spy : spies) EXPECT_EQ(enemy.has(spy), spy.get<Body>().value != -1);
    }
}

/// A scene, and all the plaintext that one client gets of it. Walkers cross the client's range.
class Wiretap {
public:
    explicit Wiretap(const ft::Faults& link, double update_rate = 0)
        : bed(spy_game(update_rate), {.link = link, .encrypted = false}), enemy(bed) {
        enemy.look_from(0);
        bed.tap(enemy.client,
                [this](ft::Bytes bytes) { plaintext.append(bytes.begin(), bytes.end()); });
        if (link.bits_per_second > 0) spawn_many(bed, "Noise", 300);
    }

    void run(int ticks, const std::function<void()>& before_each = [] {}) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (const ft::Actor walker : walkers_)
                walker.edit<Body>().position.x = 40 + random.between(-8, 8);
            before_each();
            bed.run_ticks(1);
        }
    }

    ft::TestBed bed;
    Guest enemy;
    ft::Random random;
    std::string plaintext;

private:
    std::vector<ft::Actor> walkers_ = spawn_many(bed, "Walker", 30);
};

const std::vector<ft::Faults> links{{}, {.latency = 40ms, .loss = 0.1}, narrow_link};

std::string plaintext_with_path(const ft::Faults& link, std::uint64_t path, bool cloaked) {
    Wiretap scene(link);
    const ft::Actor spy = scene.bed.world().spawn("Spy");
    const ft::Actor hat = scene.bed.world().spawn("Hat");
    hat.attach_to(spy);
    scene.run(60, [&] { spy.edit<Body>().position.x += 0.1; });
    spy.set_switch("cloak", cloaked);
    ft::Random secret(path);
    scene.run(240, [&] {
        for (const ft::Actor actor : {spy, hat}) {
            if (secret.chance(0.7)) actor.edit<Body>().position.x = secret.between(25, 55);
            if (secret.chance(0.1)) (void)actor.call(Shout{static_cast<int>(secret.below(9))});
        }
    });
    return scene.plaintext;
}

TEST(Concealment, AnEnemysBytesDoNotDependOnAConcealedPath) {
    for (const ft::Faults& link : links) {
        EXPECT_TRUE(plaintext_with_path(link, 1, true) == plaintext_with_path(link, 2, true));
        EXPECT_FALSE(plaintext_with_path(link, 1, false) == plaintext_with_path(link, 2, false));
    }
}

std::string plaintext_with_secrets(const ft::Faults& link, double update_rate, double busyness,
                                   bool owned) {
    Wiretap scene(link, update_rate);
    const ft::Actor general = scene.bed.world().spawn("General");
    if (owned) general.set_owner(scene.enemy.player);
    ft::Random secret(7);
    scene.run(400, [&] {
        const bool marching = scene.bed.world().tick().number % 200 < 50;
        if (marching || scene.random.chance(0.05)) general.edit<Body>().position.x += 0.1;
        if (scene.random.chance(0.05)) ++general.edit<Body>().value;
        if (secret.chance(busyness)) general.edit<Secret>().aim.x = secret.between(-100, 100);
        if (secret.chance(busyness / 4)) general.edit<Secret>().plan.assign(secret.below(40), 'x');
    });
    return scene.plaintext;
}

TEST(Concealment, AnEnemysBytesDoNotDependOnHiddenFields) {
    for (const ft::Faults& link : links) {
        for (const double rate : {0, 10}) {
            SCOPED_TRACE(rate);
            const std::string quiet = plaintext_with_secrets(link, rate, 0, false);
            EXPECT_TRUE(quiet == plaintext_with_secrets(link, rate, 0.1, false));
            EXPECT_TRUE(quiet == plaintext_with_secrets(link, rate, 1, false));
            EXPECT_FALSE(plaintext_with_secrets(link, rate, 0, true) ==
                         plaintext_with_secrets(link, rate, 1, true));
        }
    }
}

std::string plaintext_with_victim(double x, bool cloaked, bool destroyed) {
    Wiretap scene({});
    const ft::Actor victim = scene.bed.world().spawn("Spy", at(x));
    victim.set_switch("cloak", cloaked);
    scene.run(30);
    if (destroyed) {
        (void)victim.call(Shout{1});
        victim.destroy();
    }
    scene.run(30);
    return scene.plaintext;
}

TEST(Concealment, AClientHearsNothingOfTheEndOfAnActorThatItNeverSaw) {
    EXPECT_TRUE(plaintext_with_victim(41, false, true) == plaintext_with_victim(41, false, false));
    EXPECT_TRUE(plaintext_with_victim(0, true, true) == plaintext_with_victim(0, true, false));
    EXPECT_FALSE(plaintext_with_victim(0, false, true) == plaintext_with_victim(0, false, false));
}

}  // namespace
}  // namespace stage
