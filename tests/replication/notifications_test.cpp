#include <fmt/format.h>

#include "field_rig.hpp"

namespace ft {
namespace {

using namespace field_rig;

struct Vitals {
    std::string title;
    int health = 100;
    float armour = 0;
    int secret = 0;
    ActorId pet;
};

struct Stride {
    int steps = 0;
};

struct Walk {
    bool on = false;
};

template <class Component, class Member>
auto writes(const char* name, Member Component::* member) {
    return [=](Actor actor, const Member& old) {
        Journal::write(actor,
                       fmt::format("{} {} to {}", name, old, actor.get<Component>().*member));
    };
}

void write_pet(Actor hero, ActorId old) {
    const Actor pet = hero.world().find(hero.get<Vitals>().pet);
    Journal::write(hero, fmt::format("pet {} to {}", old ? "some" : "none", pet ? "some" : "none"));
}

// The fields are declared in another order than that of the members, or of the notifications.
Game heroes() {
    Game game({.name = "heroes"});
    game.input<Walk>().field("on", &Walk::on);
    game.component<Vitals>("Vitals")
        .field("health", &Vitals::health)
        .field("title", &Vitals::title, MaxBytes{16})
        .field("armour", &Vitals::armour, Fixed{0, 10, 0.5})
        .field("secret", &Vitals::secret, when::owner)
        .field("pet", &Vitals::pet)
        .on_change(&Vitals::pet, write_pet)
        .on_change(&Vitals::secret, writes("secret", &Vitals::secret))
        .on_change(&Vitals::armour, writes("armour", &Vitals::armour))
        .on_change(&Vitals::title, writes("title", &Vitals::title))
        .on_change(&Vitals::health, writes("health", &Vitals::health));
    game.component<Stride>("Stride")
        .field("steps", &Stride::steps)
        .on_change(&Stride::steps, writes("steps", &Stride::steps));
    game.actor<Vitals, Stride>("Hero")
        .on_begin([](Actor hero) { Journal::write(hero, "begin"); })
        .on_input([](Actor hero, const Walk& walk, Step& /*step*/) {
            if (walk.on) ++hero.edit<Stride>().steps;
        });
    game.actor<>("Pet", {.visible = !when::switched("hidden")});
    return game;
}

class Notifications : public testing::Test {
protected:
    Notifications() {
        bed.run(1s);
        EXPECT_EQ(journal.take(), Lines{"begin"});
    }

    Lines after_a_second() {
        bed.run(1s);
        return journal.take();
    }

    Journal journal;
    TestBed bed{heroes(), {.link = slow_link}};
    Actor hero = bed.world().spawn("Hero");
    Client& client = join(bed, journal);
};

TEST_F(Notifications, GiveTheOldValueInDeclarationOrder) {
    hero.edit<Stride>().steps = 3;
    hero.edit<Vitals>() = {.title = "Sir", .health = 70, .armour = 2};
    EXPECT_EQ(after_a_second(),
              (Lines{"health 100 to 70", "title  to Sir", "armour 0 to 2", "steps 0 to 3"}));
    hero.edit<Vitals>().title = "Lord";
    EXPECT_EQ(after_a_second(), Lines{"title Sir to Lord"});
}

TEST_F(Notifications, FollowTheBeginningForValuesThatAreNotTheDefault) {
    bed.world().spawn("Hero", Vitals{.health = 5});
    EXPECT_EQ(after_a_second(), (Lines{"begin", "health 100 to 5"}));
}

TEST_F(Notifications, FireOnceHoweverLateTheAcksAre) {
    bed.link(client).set_faults({.latency = 900ms}, {.latency = 50ms, .duplicates = 0.5});
    hero.edit<Vitals>().health = 1;
    for (int steps = 1; steps <= 30; ++steps) {
        hero.edit<Stride>().steps = steps;  // Each of these packets repeats the health.
        bed.run_ticks(3);
    }
    bed.run(2s);
    EXPECT_EQ(std::ranges::count(journal.lines, "health 100 to 1"), 1);
    EXPECT_EQ(journal.lines.size(), 31U);
}

TEST_F(Notifications, StaySilentWhenNothingShownChanges) {
    hero.edit<Vitals>().armour = 0.1F;
    hero.edit<Vitals>().secret = 7;
    hero.edit<Vitals>().health = 100;
    EXPECT_EQ(after_a_second(), Lines{});
}

TEST_F(Notifications, TellOfAFieldThatIsShownOrReset) {
    hero.edit<Vitals>().secret = 7;
    hero.set_owner(bed.player(client));
    EXPECT_EQ(after_a_second(), Lines{"secret 0 to 7"});
    hero.set_owner(Player{});
    EXPECT_EQ(after_a_second(), Lines{"secret 7 to 0"});
}

TEST_F(Notifications, FireOnceWhenAReferenceResolvesWithoutAnotherWrite) {
    const Actor pet = bed.world().spawn("Pet");
    pet.set_switch("hidden", true);
    hero.edit<Vitals>().pet = pet.id();
    bed.run_ticks(20);
    EXPECT_EQ(seen<Vitals>(client, hero).pet, pet.id());
    EXPECT_FALSE(client.world().find(pet.id()));
    EXPECT_EQ(journal.take(), Lines{});

    pet.set_switch("hidden", false);
    EXPECT_EQ(after_a_second(), Lines{"pet none to some"});
    pet.destroy();
    EXPECT_EQ(after_a_second(), Lines{"pet some to none"});
}

TEST_F(Notifications, TellOfACorrectionOnceAndNotOfTheTicksResimulated) {
    int steps_left = 0;
    client.sample<Walk>([&] { return Walk{steps_left-- > 0}; });
    bed.player(client).control(hero);
    bed.run(2s);
    steps_left = 3;
    hero.edit<Stride>().steps = 10;
    EXPECT_EQ(after_a_second(),
              (Lines{"steps 0 to 1", "steps 1 to 2", "steps 2 to 3", "steps 3 to 13"}));
    EXPECT_EQ(client.stats().corrections, 1U);
}

TEST_F(Notifications, FormAnUnbrokenChainUnderLoss) {
    bed.link(client).set_faults(lossy(1).link, lossy(1).link);
    for (int steps = 1; steps <= 200; ++steps) {
        hero.edit<Stride>().steps = steps;
        bed.run_ticks(1);
    }
    int shown = 0;
    for (const std::string& line : after_a_second()) {
        const int next = std::stoi(line.substr(line.rfind(' ')));
        EXPECT_EQ(line, fmt::format("steps {} to {}", shown, next));
        EXPECT_GT(next, std::exchange(shown, next));
    }
    EXPECT_EQ(shown, 200);
}

TEST(NotificationsOnAServer, FireForAHostButNotOnADedicatedOne) {
    for (const bool host : {true, false}) {
        Journal journal;
        TestBed bed(heroes(), {.server = {.host = host}});
        bed.world().set_context(journal);
        const Actor hero = bed.world().spawn("Hero");
        hero.edit<Vitals>().health = 90;
        hero.edit<Vitals>().health = 80;
        bed.run_ticks(2);
        EXPECT_EQ(journal.lines, (host ? Lines{"begin", "health 100 to 80"} : Lines{"begin"}));
    }
}

}  // namespace
}  // namespace ft
