#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "../../examples/abilities/yard.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;
using Sights = std::vector<std::string>;

/// The example's yard, with every prediction checked. Each test ends with everybody in agreement.
class Examples : public testing::Test, public spells::Yard {
protected:
    Examples() : Yard(15, {.check_prediction = true}) {
        owner.world().set_context(owners_screen_);
        observer.world().set_context(observers_screen_);
    }

    void TearDown() override {
        bed.run(3s);
        EXPECT_EQ(owner.stats().corrections - corrections_before_, expected_corrections);
        for (const Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
        EXPECT_TRUE(bed.converged());
    }

    void put_dummy(double ahead, double aside = 0) {
        dummy.edit<Mover>().position = {ahead, aside, 0};
        dummy.teleport();
    }

    void bring_dummy(double ahead) {
        put_dummy(ahead);
        bed.run(1s);
    }

    [[nodiscard]] double damage() const { return 200 - abilities(dummy).attribute("Health"); }
    [[nodiscard]] double spent() const { return 100 - abilities(hero).attribute("Mana"); }

    [[nodiscard]] double damage_shown() const {
        return 200 - abilities(owner.view().find(dummy.id())).attribute("Health");
    }

    static std::vector<double> arrows_in(World& world) {
        std::vector<double> powers;
        for (const Actor arrow : world.actors<spells::Arrow>())
            powers.push_back(arrow.get<spells::Arrow>().power);
        return powers;
    }

    Sights owner_saw;
    Sights observer_saw;
    std::uint64_t expected_corrections = 0;

private:
    spells::Screen owners_screen_ = [this](const auto& what) { owner_saw.push_back(what); };
    spells::Screen observers_screen_ = [this](const auto& what) { observer_saw.push_back(what); };
    std::uint64_t corrections_before_ = owner.stats().corrections;
};

TEST_F(Examples, AnArrowFliesAtOnceAndHurtsOnTheServerByItsPower) {
    hold("ChargedShot", 1s);
    bed.run(40ms);
    EXPECT_EQ(arrows_in(owner.world()), std::vector{0.5});
    EXPECT_TRUE(arrows_in(bed.world()).empty());

    ASSERT_TRUE(bed.run_until([&] { return arrows_in(owner.world()).empty(); }));
    EXPECT_EQ(arrows_in(bed.world()), std::vector{0.5});
    EXPECT_EQ(damage_shown(), 0);

    bed.run(1s);
    EXPECT_EQ(damage(), 30);
    EXPECT_EQ(spent(), 20);
    EXPECT_EQ(owner_saw, (Sights{"Hero: plays Draw", "Dummy: Cue.Hit"}));
    EXPECT_EQ(observer_saw, owner_saw);
}

TEST_F(Examples, AFullDrawLoosesByItself) {
    player().press("ChargedShot");
    bed.run(4s);
    EXPECT_EQ(damage(), 50);
}

TEST_F(Examples, AStunSpoilsADrawAtNoCost) {
    player().press("ChargedShot");
    bed.run(500ms);
    abilities(hero).apply("Stun");
    expected_corrections = 1;
    bed.run(3s);
    EXPECT_EQ(damage(), 0);
    EXPECT_EQ(spent(), 0);
}

TEST_F(Examples, ThreePressesInTimeLandThreeBlows) {
    bring_dummy(1.5);
    for (int blow = 0; blow < 3; ++blow) hold("Combo", 500ms);
    EXPECT_EQ(player().can_activate("Beam"), refusal::blocked);
    bed.run(2s);
    EXPECT_EQ(damage(), 5 + 10 + 25);
    EXPECT_EQ(owner_saw, (Sights{"Hero: plays Jab", "Dummy: Cue.Hit", "Hero: plays Cross",
                                 "Dummy: Cue.Hit", "Hero: plays Uppercut", "Dummy: Cue.Hit"}));
    EXPECT_EQ(observer_saw, owner_saw);
}

TEST_F(Examples, APressAfterTheLinkStartsTheComboOver) {
    bring_dummy(1.5);
    for (int blow = 0; blow < 2; ++blow) hold("Combo", 700ms);
    bed.run(2s);
    EXPECT_EQ(damage(), 5 + 5);
}

TEST_F(Examples, ABeamPaysForEachPulseAndCoolsFromItsEnd) {
    hold("Beam", 900ms);
    EXPECT_EQ(damage_shown(), 5 * 4);
    bed.run(1900ms);
    EXPECT_EQ(player().can_activate("Beam"), refusal::cooldown);
    bed.run(200ms);
    EXPECT_EQ(player().can_activate("Beam"), Verdict::accepted);
    EXPECT_EQ(damage(), 5 * 4);
    EXPECT_EQ(spent(), 5 * 5);
    EXPECT_EQ(owner_saw, (Sights{"Hero: Cue.Beam on", "Hero: Cue.Beam off"}));
    EXPECT_EQ(observer_saw, owner_saw);
}

TEST_F(Examples, ABeamEndsWithTheMana) {
    player().press("Beam");
    bed.run(6s);
    EXPECT_EQ(damage(), 20 * 4);
    EXPECT_FALSE(abilities(hero).active("Beam"));
}

TEST_F(Examples, ABeamHitsWhereItsPlayerStillSawTheTarget) {
    put_dummy(15, 10);
    hold("Beam", 900ms);
    bed.run(1s);
    EXPECT_EQ(damage(), 4);
    EXPECT_EQ(damage_shown(), 4);
}

TEST_F(Examples, AnAuraSlowsThoseWhoAreNearWhileItIsOn) {
    const auto speed = [&] { return dummy.get<Mover>().speeds.scale; };
    hold("Aura", 1s);
    EXPECT_EQ(speed(), 1);
    bring_dummy(3);
    for (int tick = 0; tick < 150; ++tick, bed.run_ticks(1)) ASSERT_EQ(speed(), 0.5) << tick;
    EXPECT_EQ(abilities(hero).attribute("Speed"), 1);

    player().press("Aura");
    bed.run(1500ms);
    EXPECT_EQ(speed(), 1);
    EXPECT_EQ(spent(), 10);
    EXPECT_EQ(owner_saw, (Sights{"Hero: Cue.Frost on", "Hero: Cue.Frost off"}));
    EXPECT_EQ(observer_saw, owner_saw);
}

TEST_F(Examples, AMeteorFallsWhereItWasConfirmed) {
    hold("Meteor", 500ms);
    player().send_target("Meteor", at(glm::dvec3{14, 1, 0}));
    player().confirm();
    bed.run(500ms);
    player().send_target("Meteor", at(glm::dvec3{-10, 0, 0}));
    EXPECT_EQ(damage(), 0);
    bed.run(1s);
    EXPECT_EQ(damage(), 60);
    EXPECT_EQ(spent(), 40);
    EXPECT_TRUE(abilities(dummy).has_tag("State.Stunned"));

    Sights sights{"Hero: Cue.Meteor.Shadow on", "Hero: Cue.Meteor.Shadow off",
                  "Hero: Cue.Meteor.Impact"};
    EXPECT_EQ(observer_saw, sights);
    sights.insert(sights.begin(), {"Hero: Cue.Reticle on", "Hero: Cue.Reticle off"});
    EXPECT_EQ(owner_saw, sights);
}

TEST_F(Examples, AMeteorRefusesAPlaceThatIsFarOrInTheAirOrMissing) {
    hold("Meteor", 500ms);
    player().confirm();
    for (const TargetData& target :
         {at(glm::dvec3{26, 0, 0}), at(glm::dvec3{15, 0, 2}), at(dummy), TargetData{}}) {
        const Prediction sent = player().send_target("Meteor", target);
        bed.run(500ms);
        EXPECT_EQ(sent.verdict(), refusal::bad_target);
        EXPECT_EQ(abilities(hero).send_target("Meteor", target).verdict(), refusal::bad_target);
    }
    bed.run(10s);
    EXPECT_FALSE(abilities(hero).active("Meteor"));
    EXPECT_EQ(spent(), 0);
}

TEST_F(Examples, BackingOutOfAMeteorCostsNothing) {
    hold("Meteor", 500ms);
    player().decline();
    bed.run(1s);
    EXPECT_EQ(abilities(hero).can_activate("Meteor"), Verdict::accepted);
    EXPECT_EQ(spent(), 0);
    EXPECT_EQ(owner_saw, (Sights{"Hero: Cue.Reticle on", "Hero: Cue.Reticle off"}));
    EXPECT_EQ(observer_saw, Sights{});
}

TEST(ExamplesOnABadLink, AllFiveDoWhatTheyDoOnAGoodOne) {
    spells::Yard yard(1.5, {.check_prediction = true});
    const Faults bad{.latency = 100ms, .jitter = 20ms, .loss = 0.1};
    yard.bed.link(yard.owner).set_faults(bad, bad);
    yard.bed.run(5s);

    yard.hold("Aura", 100ms);
    yard.hold("ChargedShot", 2500ms);
    for (int blow = 0; blow < 3; ++blow) yard.hold("Combo", 500ms);
    yard.hold("Meteor", 1s);
    yard.player().send_target("Meteor", at(glm::dvec3{2, 0, 0}));
    yard.player().confirm();
    yard.hold("Beam", 900ms);
    yard.player().press("Aura");
    yard.bed.run(10s);

    EXPECT_EQ(abilities(yard.dummy).attribute("Health"), 200 - 50 - 40 - 60 - 20);
    EXPECT_EQ(yard.player().attribute("Mana"), 100 - 10 - 20 - 40 - 25);
    for (const Error& problem : yard.bed.problems()) ADD_FAILURE() << problem.message;
    EXPECT_TRUE(yard.bed.converged());
}

}  // namespace
}  // namespace ft::test
