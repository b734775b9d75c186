#include <algorithm>
#include <array>
#include <map>

#include <glm/geometric.hpp>

#include "replication/stage.hpp"

namespace stage {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

ft::Game game_with(const ft::ClassOptions& thing) {
    ft::Game game = make_game();
    add_class(game, "Thing", thing);
    add_class(game, "Hero", {.relevant_within = 50});
    return game;
}

TEST(Relevancy, AnActorIsAlwaysRelevantByDefault) {
    ft::TestBed bed(game_with({}));
    const ft::Actor thing = bed.world().spawn("Thing", at(90'000));
    const ft::Actor hero = bed.world().spawn("Hero");
    const Guest guest(bed);
    EXPECT_TRUE(guest.has(thing));
    EXPECT_FALSE(guest.has(hero)) << "a player with no viewpoint is near nothing";
}

TEST(Relevancy, AnOwnerOnlyActorFollowsItsChainOfOwners) {
    ft::TestBed bed(game_with({.visible = ft::when::owner}));
    const Guest first(bed);
    const Guest second(bed);
    const ft::Actor hero = bed.world().spawn("Hero");
    const ft::Actor thing = bed.world().spawn("Thing");
    thing.set_owning_actor(hero);
    for (const Guest* owner : {&first, &second}) {
        hero.set_owner(owner->player);
        bed.run(moment);
        EXPECT_EQ(first.has(thing), owner == &first);
        EXPECT_EQ(second.has(thing), owner == &second);
    }
}

TEST(Relevancy, AFollowerComesAndGoesWithItsOwnerOrParent) {
    for (const bool attached : {false, true}) {
        ft::TestBed bed(game_with(
            {.relevant_within = 1, .relevant = ft::when::never, .relevant_with_owner = !attached}));
        const Guest guest(bed);
        const ft::Actor hero = bed.world().spawn("Hero", at(100));
        const std::vector<ft::Actor> things = spawn_many(bed, "Thing", 2, at(5000));
        attached ? things[0].attach_to(hero) : things[0].set_owning_actor(hero);
        attached ? things[1].attach_to(things[0]) : things[1].set_owning_actor(things[0]);
        for (const double x : {0, 100, 0, 100}) {
            guest.look_from(x);
            const auto apart = [&] {
                return guest.has(things[0]) != guest.has(hero) ||
                       guest.has(things[1]) != guest.has(hero);
            };
            EXPECT_FALSE(bed.run_until(apart, 1500ms));
            EXPECT_EQ(guest.has(hero), x == 100);
        }
        hero.destroy();
        bed.run(1500ms);
        EXPECT_EQ(guest.client.world().actors().count(), 0U) << "their own settings count again";
    }
}

TEST(Relevancy, AFollowerIsConcealedWithItsOwner) {
    ft::Game game = game_with({.relevant_with_owner = true});
    add_class(game, "Spy", {.visible = !ft::when::switched("cloak")});
    ft::TestBed bed(game);
    const Guest guest(bed);
    const ft::Actor spy = bed.world().spawn("Spy");
    const ft::Actor gun = bed.world().spawn("Thing");
    gun.set_owning_actor(spy);
    bed.run(moment);
    ASSERT_TRUE(guest.has(gun));
    spy.set_switch("cloak", true);
    ASSERT_TRUE(gun.call(Shout{1}));
    bed.run(moment);
    EXPECT_FALSE(guest.has(gun));
    EXPECT_THAT(guest.log.shouts, IsEmpty());
}

TEST(Relevancy, WhatIsAttachedToASendOnceActorIsJudgedByItself) {
    ft::TestBed bed(game_with({.send_once = true}));
    const Guest guest(bed);
    guest.look_from(0);
    const ft::Actor hero = bed.world().spawn("Hero");
    hero.attach_to(bed.world().spawn("Thing"));
    bed.run(moment);
    hero.flush_dormancy();
    bed.run(moment);
    EXPECT_TRUE(guest.has(hero));
    EXPECT_THAT(guest.log.ended, IsEmpty());
}

TEST(Relevancy, ALoopOfParentsAndOwnersDoesNoHarm) {
    ft::TestBed bed(game_with({.relevant_with_owner = true}));
    const Guest guest(bed);
    const std::vector<ft::Actor> things = spawn_many(bed, "Thing", 2);
    bed.run(moment);
    things[0].attach_to(things[1]);
    things[1].set_owning_actor(things[0]);
    bed.run(moment);
    EXPECT_TRUE(guest.has(things[0]) && guest.has(things[1]));
    EXPECT_TRUE(converged(bed));
}

TEST(Relevancy, AGroupFollowsBothThePlayerAndTheActor) {
    constexpr ft::Group red{1};
    constexpr ft::Group blue{2};
    ft::TestBed bed(game_with({.visible = ft::when::in_group}));
    const Guest guest(bed);
    const ft::Actor thing = bed.world().spawn("Thing");
    const auto shown = [&] {
        bed.run(moment);
        return guest.has(thing);
    };
    EXPECT_FALSE(shown());
    thing.set_group(red);
    guest.player.join(blue);
    EXPECT_FALSE(shown());
    guest.player.join(red);
    EXPECT_TRUE(shown());
    guest.player.leave(red);
    EXPECT_FALSE(shown());
    thing.set_group(blue);
    EXPECT_TRUE(shown());
}

TEST(Relevancy, AUsersTestRunsOnlyInRangeAndNeedsNoEdit) {
    bool in_sight = false;
    int tests = 0;
    const auto line_of_sight = ft::when::viewer([&](ft::Actor /*thing*/, ft::Player /*player*/) {
        ++tests;
        return in_sight;
    });
    ft::TestBed bed(game_with({.relevant_within = 50, .relevant = line_of_sight}));
    const Guest guest(bed);
    const ft::Actor thing = bed.world().spawn("Thing");
    guest.look_from(51);
    bed.run(moment);
    EXPECT_EQ(tests, 0);
    guest.look_from(50);
    bed.run(moment);
    EXPECT_FALSE(guest.has(thing));
    in_sight = true;
    bed.run(moment);
    EXPECT_TRUE(guest.has(thing));
    in_sight = false;
    bed.run(900ms);
    EXPECT_TRUE(guest.has(thing));
    bed.run(300ms);
    EXPECT_THAT(guest.log.ended, ElementsAre(ft::EndReason::out_of_relevancy));
}

// Each step adds an earlier rule, which overturns what the later ones said.
TEST(Relevancy, RulesApplyInTheDocumentedOrder) {
    ft::TestBed bed(
        game_with({.visible = !ft::when::switched("cloak"), .relevant_within = 50, .grace = 0s}));
    const Guest guest(bed);
    const ft::Actor thing = bed.world().spawn("Thing");
    const auto shown = [&] {
        bed.run(2 * moment);
        return guest.has(thing);
    };
    guest.look_from(0);
    EXPECT_TRUE(shown()) << "in range";
    thing.attach_to(bed.world().spawn("Hero", at(1000)));
    EXPECT_FALSE(shown()) << "its parent is not";
    guest.player.view_from(thing);
    EXPECT_TRUE(shown()) << "a viewpoint";
    guest.look_from(0);
    EXPECT_FALSE(shown());
    thing.set_owner(guest.player);
    EXPECT_TRUE(shown()) << "owned";
    thing.set_switch("cloak", true);
    EXPECT_FALSE(shown()) << "concealed";
    guest.player.control(thing);
    EXPECT_TRUE(shown()) << "predicted";
    thing.set_remote_role(ft::Role::none);
    EXPECT_FALSE(shown()) << "not replicated";
}

TEST(Relevancy, APlayerSeesFromItsActorsAndThenFromWhereTheyLastWere) {
    ft::TestBed bed(game_with({.relevant_within = 10, .grace = 0s}));
    const Guest guest(bed);
    const ft::Actor west = bed.world().spawn("Thing", at(-500));
    const ft::Actor middle = bed.world().spawn("Thing", at(0));
    const ft::Actor east = bed.world().spawn("Thing", at(500));
    for (const double x : {-505, 505}) guest.player.control(bed.world().spawn("Hero", at(x)));
    bed.run(moment);
    EXPECT_TRUE(guest.has(west) && !guest.has(middle) && guest.has(east));
    for (const ft::Actor hero : guest.player.controlled()) hero.destroy();
    bed.run(moment);
    EXPECT_TRUE(guest.has(west) && !guest.has(middle) && guest.has(east));
    guest.player.control(bed.world().spawn("Hero"));
    bed.run(moment);
    EXPECT_TRUE(!guest.has(west) && guest.has(middle) && !guest.has(east));
}

TEST(Relevancy, ViewpointsPastTheLimitAreIgnoredAndReported) {
    ft::TestBed bed(game_with({.relevant_within = 10}));
    const Guest guest(bed);
    std::vector<ft::Viewpoint> viewpoints;
    for (std::size_t i = 0; i <= ft::max_viewpoints; ++i) {
        viewpoints.push_back({.position = {100.0 * static_cast<double>(i), 0, 0}});
        bed.world().spawn("Thing", Body{viewpoints.back().position});
    }
    guest.player.view_from(viewpoints);
    bed.run(moment);
    EXPECT_EQ(guest.log.begun.size(), ft::max_viewpoints);
    ASSERT_EQ(bed.problems().size(), 1U);
    EXPECT_EQ(bed.problems()[0].code, ft::ErrorCode::over_limit);
}

TEST(Relevancy, PacingAcrossTheEdgeRespawnsNothingButADestructionArrives) {
    ft::TestBed bed(game_with({.relevant_within = 50}));
    const Guest guest(bed);
    const ft::Actor coin = bed.world().spawn("Thing");
    for (int lap = 0; lap < 10; ++lap) {
        guest.look_from(49);
        bed.run_ticks(1);
        guest.look_from(51);
        bed.run(lap < 9 ? 900ms : 300ms);
    }
    EXPECT_THAT(guest.log.begun, ElementsAre(coin.id()));
    EXPECT_THAT(guest.log.ended, IsEmpty());
    coin.destroy();
    bed.run(moment);
    EXPECT_THAT(guest.log.ended, ElementsAre(ft::EndReason::destroyed));
}

TEST(Relevancy, UpdatesGoOnToTheEndOfTheGraceAndTheActorReturnsCurrent) {
    ft::Game game = make_game();
    add_class(game, "Thing", {.relevant_within = 50, .grace = 500ms})
        .on_tick([](ft::Actor thing, ft::Step& /*step*/) { ++thing.edit<Body>().value; });
    ft::TestBed bed(game);
    const Guest guest(bed);
    const ft::Actor thing = bed.world().spawn("Thing");
    guest.look_from(0);
    bed.run(1s);
    const int value_in_range = thing.get<Body>().value;
    guest.look_from(100);
    bed.run(1s);
    EXPECT_THAT(guest.log.values_at_ends, ElementsAre(value_in_range + 30));

    thing.set_ticking(false);
    guest.look_from(0);
    bed.run(moment);
    EXPECT_EQ(guest.value(thing), thing.get<Body>().value);
}

/// Bodies and viewpoints that creep, run, jump and are replaced, beside a brute-force answer.
class Roaming {
public:
    Roaming(std::uint64_t seed, ft::Axis up, double metre)
        : random_(seed), up_(static_cast<int>(up)), metre_(metre), bed_(game(up), {.seed = seed}) {
        for (int i = 0; i < 120; ++i) bodies_.push_back(spawn());
    }

    void step() {
        for (ft::Actor& body : bodies_) {
            if (random_.chance(0.3)) move(body.edit<Body>().position);
            if (!random_.chance(0.002)) continue;
            body.destroy();
            body = spawn();
        }
        for (std::size_t i = 0; i < guests_.size(); ++i) {
            if (viewpoints_[i].empty() || random_.chance(0.02))
                viewpoints_[i].resize(1 + random_.below(4), {.position = anywhere()});
            for (ft::Viewpoint& viewpoint : viewpoints_[i]) move(viewpoint.position);
            guests_[i].player.view_from(viewpoints_[i]);
            for (const ft::Actor body : bodies_) {
                if (in_range(body, viewpoints_[i])) expected_[i][next_tick()].push_back(body.id());
            }
        }
        bed_.run_ticks(1);
    }

    /// Compares the tick that each client shows.
    void check() {
        for (std::size_t i = 0; i < guests_.size(); ++i) {
            std::vector<ft::ActorId> found;
            for (const ft::Actor actor : guests_[i].client.world().actors())
                found.push_back(actor.id());
            const auto shown = static_cast<std::int64_t>(guests_[i].client.view().tick());
            std::ranges::sort(found);
            std::ranges::sort(expected_[i][shown]);
            ASSERT_EQ(found, expected_[i][shown]) << "on tick " << shown;
            pairs_checked += found.size();
        }
    }

    std::size_t pairs_checked = 0;

private:
    static constexpr std::array radii{2, 10, 35, 80};

    [[nodiscard]] ft::Game game(ft::Axis up) const {
        ft::Game game = make_game({.name = "roaming", .up = up, .units_per_metre = metre_});
        for (const int radius : radii)
            add_class(game, std::to_string(radius),
                      {.relevant_within = radius * metre_, .grace = 0s});
        return game;
    }

    std::int64_t next_tick() { return bed_.world().tick().number + 1; }

    glm::dvec3 offset(double metres) {
        glm::dvec3 result{random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)};
        result[up_] /= 4;
        return result * metres * metre_;
    }

    glm::dvec3 anywhere() { return offset(100); }

    void move(glm::dvec3& position) {
        const double stride = random_.chance(0.1) ? 12 : 1.5;
        position = random_.chance(0.02) ? anywhere() : position + offset(stride);
    }

    ft::Actor spawn() {
        const int radius = radii[random_.below(radii.size())];
        return bed_.world().spawn(std::to_string(radius), Body{anywhere(), radius});
    }

    [[nodiscard]] bool in_range(ft::Actor actor, const std::vector<ft::Viewpoint>& from) const {
        const Body& body = actor.get<Body>();
        return std::ranges::any_of(from, [&](const ft::Viewpoint& viewpoint) {
            return glm::distance(viewpoint.position, body.position) <= body.value * metre_;
        });
    }

    ft::Random random_;
    int up_;
    double metre_;
    ft::TestBed bed_;
    std::array<Guest, 2> guests_{Guest(bed_), Guest(bed_)};
    std::array<std::vector<ft::Viewpoint>, 2> viewpoints_;
    std::array<std::map<std::int64_t, std::vector<ft::ActorId>>, 2> expected_;
    std::vector<ft::Actor> bodies_;
};

TEST(Relevancy, DistanceAgreesWithBruteForceOnEveryTick) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        SCOPED_TRACE(seed);
        Roaming roaming(seed, static_cast<ft::Axis>(seed % 3), seed % 2 == 0 ? 100 : 1);
        for (int tick = 0; tick < 300; ++tick) {
            roaming.step();
            ASSERT_NO_FATAL_FAILURE(roaming.check());
        }
        EXPECT_GT(roaming.pairs_checked, 5000U);
    }
}

}  // namespace
}  // namespace stage
