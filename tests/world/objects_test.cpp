#include "foretick/core/random.hpp"
#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Pack {
    int ammo = 0;
};
struct Shield {
    int strength = 1;
};
struct Quest {
    std::string goal;
};

Game described() {
    Game game({.name = "objects", .tick_rate = 20});
    game.component<Pack>("Pack").field("ammo", &Pack::ammo, Range{0, 99}, when::owner);
    game.component<Shield>("Shield").field("strength", &Shield::strength, Range{0, 99});
    game.component<Quest>("Quest").field("goal", &Quest::goal, MaxBytes{32});
    game.actor<Pack>("Thing")
        .optional<Shield>(when::always,
                          [](Actor thing) {
                              note(thing.world(), thing.has<Shield>() ? "shield on" : "shield off");
                          })
        .optional<Quest>(when::owner);
    noted(game.actor<Pack>("Rune", {.sub_object = true}));
    noted(game.actor<Pack>("Diary", {.visible = when::owner, .sub_object = true}));
    return game;
}

class Objects : public testing::Test {
protected:
    Actor spawn(std::string_view class_name = "Thing") {
        return bed.world().spawn(class_name, Pack{30});
    }

    TestBed bed{described(), {.link = {.latency = 30ms}}};
    Client& ann = bed.join();
    Client& bob = bed.join();
    Journal journal{bob.world()};
};

TEST_F(Objects, AnOptionalComponentComesAndGoesOnEveryCopy) {
    const Actor thing = spawn();
    bed.player(ann).control(thing);
    bed.run(1s);
    EXPECT_EQ(bob.world().actors<Shield>().count(), 0U);
    thing.add(Shield{40});
    bed.run(1s);
    for (const Client* client : {&ann, &bob, &bed.join()})
        EXPECT_EQ(copy_of(thing, *client).get<Shield>().strength, 40);

    thing.remove<Shield>();
    bed.run(1s);
    for (const Client* client : {&ann, &bob}) EXPECT_FALSE(copy_of(thing, *client).has<Shield>());
    thing.add(Shield{});
    bed.run(1s);
    EXPECT_EQ(copy_of(thing, bob).get<Shield>().strength, 1);
    EXPECT_EQ(journal.take(), (Lines{"shield on", "shield off", "shield on"}));
}

TEST_F(Objects, AComponentThatIsNotOptionalCannotBeRemoved) {
    const Actor thing = spawn();
    thing.remove<Pack>();
    thing.remove<Shield>();
    EXPECT_EQ(thing.get<Pack>().ammo, 30);
    EXPECT_EQ(problems(bed), Lines{"class Thing: Pack is not optional, and cannot be removed"});
}

TEST_F(Objects, HandingOverMovesAllThatOnlyTheOwnerSeesDownTheChain) {
    const Actor hero = bed.world().spawn("Thing", Quest{"find the ring"});
    const Actor gun = spawn();
    const Actor diary = spawn("Diary");
    gun.set_owning_actor(hero);
    diary.set_owning_actor(gun);
    diary.attach_to(gun);
    const auto give = [&](const Client& to, const Client& from) {
        bed.player(to).control(hero);
        bed.run(1s);
        EXPECT_EQ(diary.owner(), bed.player(to).id());
        EXPECT_EQ(to.pawn(), copy_of(hero, to));
        EXPECT_EQ(copy_of(hero, to).get<Quest>().goal, "find the ring");
        EXPECT_EQ(copy_of(gun, to).get<Pack>().ammo, 30);
        EXPECT_TRUE(copy_of(diary, to).owned_here());
        EXPECT_EQ(copy_of(diary, to).owning_actor(), copy_of(gun, to));

        EXPECT_FALSE(from.pawn() || copy_of(diary, from) || copy_of(hero, from).has<Quest>());
        EXPECT_EQ(copy_of(hero, from).role(), Role::simulated_proxy);
        EXPECT_EQ(copy_of(gun, from).get<Pack>().ammo, 0);
    };
    give(ann, bob);
    give(bob, ann);
    give(ann, bob);
    EXPECT_EQ(journal.take(), (Lines{"Diary begins", "Diary ends: out of relevancy"}));
}

TEST_F(Objects, ReleasingEndsControlButNotOwnership) {
    const Actor thing = spawn();
    bed.player(ann).control(thing);
    bed.run(1s);
    bed.player(bob).release(thing);
    EXPECT_EQ(bed.player(ann).controlled(), std::vector{thing});
    bed.player(ann).release(thing);
    bed.run(1s);
    EXPECT_FALSE(ann.pawn());
    EXPECT_TRUE(copy_of(thing, ann).owned_here());
    EXPECT_EQ(copy_of(thing, ann).role(), Role::simulated_proxy);
    EXPECT_EQ(copy_of(thing, ann).get<Pack>().ammo, 30);
}

TEST_F(Objects, AnEndTakesSubObjectsWithItAndFreesTheRest) {
    const Actor hero = spawn();
    const Actor hat = spawn();
    const Actor rune = spawn("Rune");
    const Actor moved = spawn("Rune");
    hero.set_owner(bed.player(ann));
    hat.set_owning_actor(hero);
    for (const Actor actor : {hat, rune, moved}) actor.attach_to(hero);
    spawn("Rune").attach_to(rune);
    bed.run(1s);
    EXPECT_EQ(copy_of(hat, bob).parent(), copy_of(hero, bob));
    journal.take();

    moved.attach_to(hat);
    hero.destroy();
    EXPECT_EQ(bed.world().actors<Pack>().count(), 2U);
    EXPECT_FALSE(hat.parent() || hat.owning_actor());
    EXPECT_EQ(hat.owner(), PlayerId::none);
    bed.run(1s);
    EXPECT_EQ(journal.take(), Lines(2, "Rune ends: destroyed"));
    EXPECT_EQ(copy_of(moved, bob).parent(), copy_of(hat, bob));
    EXPECT_EQ(complaint(bed.converged()), "");
}

TEST_F(Objects, AChainHoldsSixteenActorsAndNoLoop) {
    std::vector<Actor> chain{spawn()};
    while (chain.size() < max_chain_length) {
        const Actor next = spawn();
        next.attach_to(chain.back());
        next.set_owning_actor(chain.back());
        chain.push_back(next);
    }
    chain.front().set_owner(bed.player(ann));
    EXPECT_EQ(problems(bed), Lines{});
    const Actor extra = spawn();
    for (const auto& [below, above] :
         {std::pair{extra, chain.back()}, std::pair{chain.front(), extra},
          std::pair{chain.front(), chain[3]}, std::pair{extra, extra}}) {
        below.attach_to(above);
        below.set_owning_actor(above);
        EXPECT_FALSE(below.parent() || below.owning_actor());
    }
    EXPECT_EQ(problems(bed), (Lines{"a chain of parents through Thing would be longer than 16",
                                    "a chain of owners through Thing would be longer than 16",
                                    "a chain of parents through Thing would be a loop",
                                    "a chain of owners through Thing would be a loop"}));
    bed.run(1s);
    EXPECT_EQ(copy_of(chain.back(), ann).get<Pack>().ammo, 30);
}

// Two proxies may be from different ticks, so a client can see a loop that the server never had.
TEST_F(Objects, AttachingToProxiesThatFormALoopIsRefused) {
    const Actor first = spawn();
    const Actor second = spawn();
    bed.player(bob).control(second);
    first.attach_to(second);
    bed.run(1s);
    first.attach_to({});
    second.attach_to(first);
    ASSERT_TRUE(bed.run_until([&] { return static_cast<bool>(bob.pawn().parent()); }));
    ASSERT_EQ(copy_of(first, bob).parent(), bob.pawn());
    const Actor effect = bob.world().spawn("Rune");
    effect.attach_to(bob.pawn());
    EXPECT_FALSE(effect.parent());
}

void meddle(TestBed& bed, std::vector<Actor>& actors, Random& random) {
    const auto any = [&](const auto& among) { return among[random.next() % among.size()]; };
    const Actor actor = any(actors);
    const Player player = any(bed.world().players());
    const int number = static_cast<int>(random.next() % 100);
    if (!actor) {
        *std::ranges::find(actors, actor) =
            bed.world().spawn(any(std::array{"Thing", "Thing", "Rune", "Diary"}), Pack{number});
        return;
    }
    const bool has_options = actor.class_name() == "Thing";
    switch (random.next() % 12) {
        case 0: return actor.destroy();
        case 1: return actor.attach_to(any(actors));
        case 2: return actor.attach_to({});
        case 3: return actor.set_owning_actor(any(actors));
        case 4: return actor.set_owner(player);
        case 5: return player.control(actor);
        case 6: return actor.set_remote_role(static_cast<Role>(number % 4));
        case 7: return has_options ? void(actor.add(Shield{number})) : void();
        case 8: return has_options ? void(actor.add(Quest{std::to_string(number)})) : void();
        case 9: return actor.remove<Shield>();
        case 10: return actor.remove<Quest>();
        default: actor.edit<Pack>().ammo = number;
    }
}

void expect_no_secrets(const Client& client) {
    for (const Actor copy : client.world().actors<Pack>()) {
        if (copy.owned_here()) continue;
        EXPECT_EQ(copy.get<Pack>().ammo, 0);
        EXPECT_FALSE(copy.has<Quest>());
        EXPECT_NE(copy.class_name(), "Diary");
    }
}

TEST(ObjectsUnderLoss, AnyChangesOfComponentsLinksAndRolesConverge) {
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
        SCOPED_TRACE(seed);
        TestBed bed(described(), {.seed = seed, .link = rough_link, .encrypted = false});
        const std::array clients{&bed.join(), &bed.join()};
        Random random(seed);
        std::vector<Actor> actors(6);
        for (int i = 0; i < 200; ++i) {
            meddle(bed, actors, random);
            bed.run_ticks(static_cast<std::int64_t>(random.next() % 2));
        }
        bed.run(5s);
        EXPECT_EQ(complaint(bed.converged()), "");
        for (const Client* client : clients) {
            EXPECT_EQ(fate(*client), "playing");
            expect_no_secrets(*client);
        }
    }
}

}  // namespace
}  // namespace ft::journal
