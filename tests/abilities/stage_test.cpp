// Cues, montages and avatars.

#include "abilities/scripted.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

Rules stage_rules() {
    return {
        .tags = {"Cue.Fire.Big", "Cue.Fire.Small", "Cue.Ice", "State.Busy"},
        .attributes = {{"Health", 100}, {.name = "Walk", .base = 4, .drives = MoverSpeed::walk}},
        .effects = {{.name = "Scorch", .modifiers = {{"Health", Op::add, -7}}, .cues = {"Cue.Ice"}},
                    {.name = "Chill", .duration = forever, .cues = {"Cue.Ice"}}},
        .abilities = {{.name = "Act"},
                      {.name = "Dance",
                       .steps = {{StepKind::montage, "Long"}, {.amount = forever}}}},
        .montages = {
            {"Long", 60},
            {"Combo",
             1,
             {{"Wind", 0}, {"Loop", 0.2, "Loop"}, {"Hit", 0.4, {}, true}, {"Rest", 0.8}}}}};
}

std::string playing(AbilitySystem it) {
    const Montage montage = it.montage().value_or(Montage{"none"});
    return montage.section.empty() ? words(montage.name) : words(montage.section);
}

/// Notes the changes of montages beside the cues.
Duel::Describe noting_montages(std::map<const World*, Lines>& told, const Plan& plan = {}) {
    return [&told, plan](Game& game) {
        script(game, plan);
        describe_abilities(game).on_montage([&](const MontageChange& it) {
            constexpr std::array kinds{"started", "changed", "stopped"};
            told[&it.actor.world()].push_back(words(kinds.at(static_cast<std::size_t>(it.kind)),
                                                    it.montage.name, it.montage.rate));
        });
    };
}

TEST(Cues, CarryTheirDataToEveryViewer) {
    std::map<const World*, std::vector<CueData>> got;
    Bout bout(stage_rules(), [&](Game& game) {
        describe_abilities(game).on_cue("Cue", [&](const Cue& cue) {
            if (cue.kind != Cue::Kind::began) got[&cue.actor.world()].push_back(cue);
        });
    });
    const CueData data{-7, glm::dvec3(1, 2, 3), glm::dvec3(0, 0, 1), bout.dummy.id(),
                       UserData::of(Zone{2})};
    bout.truth().cue("Cue.Fire", data);
    bout.truth().apply("Scorch", {.instigator = bout.dummy,
                                  .hit = Hit{bout.hero.id(), {1, 2, 3}, {0, 0, 1}},
                                  .data = data.data});
    bout.truth().add_cue("Cue.Ice", data);
    bout.settle();
    const Client& late = bout.join_late();
    EXPECT_TRUE(got[&bout.owner.world()] == std::vector(3, data));
    EXPECT_TRUE(got[&bout.observer.world()] == std::vector(3, data));
    EXPECT_TRUE(got[&late.world()] == std::vector(1, data));
}

TEST(Cues, GoToTheHandlerOfTheNearestTag) {
    Lines handled;
    Bout bout(stage_rules(), [&](Game& game) {
        for (const char* tag : {"Cue.Fire", "Cue.Fire.Big"}) {
            describe_abilities(game).on_cue(tag, [&handled, tag](const Cue& cue) {
                if (cue.actor.owned_here()) handled.push_back(words(tag, "has", cue.tag));
            });
        }
    });
    for (const char* tag : {"Cue.Fire.Big", "Cue.Fire.Small", "Cue.Ice"}) bout.truth().cue(tag);
    bout.settle();
    EXPECT_EQ(drain(handled), "Cue.Fire.Big has Cue.Fire.Big; Cue.Fire has Cue.Fire.Small");
    EXPECT_EQ(bout.heard_by(bout.owner), "burst Cue.Ice");
}

TEST(Cues, ThatLastAreOnForALateJoinerAndGoOffOnce) {
    Bout bout(stage_rules());
    const Applied chill = bout.truth().apply("Chill");
    bout.settle();
    const Client& late = bout.join_late();
    bout.truth().add_cue("Cue.Fire.Big");
    bout.truth().remove_cue("Cue.Ice");
    EXPECT_EQ(bout.shown([](AbilitySystem it) {
        return words(it.has_cue("Cue.Ice"), it.has_cue("Cue.Fire"), it.has_cue("Cue.Fire.Small"));
    }),
              "true true false");
    bout.truth().remove(chill.handle);
    bout.settle();
    bout.truth().remove_cue("Cue.Fire.Big");
    bout.settle();
    const std::string rest = "on Cue.Fire.Big; began Cue.Fire.Big; off Cue.Ice; off Cue.Fire.Big";
    EXPECT_EQ(bout.heard_by(bout.owner), "on Cue.Ice; began Cue.Ice; " + rest);
    EXPECT_EQ(bout.heard_by(bout.observer), "on Cue.Ice; began Cue.Ice; " + rest);
    EXPECT_EQ(bout.heard_by(late), "on Cue.Ice; " + rest);
}

TEST(Cues, AndMontagesAreRightOnRegainedRelevancy) {
    bool near = true;
    std::map<const World*, Lines> told;
    Bout bout(stage_rules(), [&](Game& game) {
        noting_montages(told)(game);
        game.actor<Abilities>(
            "Scout", {.relevant = when::viewer([&](Actor, Player) { return near; }), .grace = 0s});
    });
    const Actor actor = bout.bed.world().spawn("Scout");
    const AbilitySystem scout = abilities(actor);
    scout.grant("Dance");
    scout.activate("Dance");
    scout.apply("Chill");
    bout.settle();
    bout.heard_by(bout.observer);

    near = false;
    bout.settle();
    EXPECT_EQ(bout.heard_by(bout.observer), "off Cue.Ice");
    scout.apply("Scorch");
    scout.remove({.name = "Chill"});
    scout.add_cue("Cue.Fire");
    bout.settle();
    near = true;
    EXPECT_EQ(bout.shown(values_of({"Health"}), actor), "93");
    EXPECT_EQ(bout.heard_by(bout.observer), "on Cue.Fire");

    actor.destroy();
    bout.settle();
    EXPECT_EQ(bout.heard_by(bout.observer), "off Cue.Fire");
    EXPECT_EQ(drain(told[&bout.observer.world()]),
              "started Long 1; stopped Long 1; started Long 1; stopped Long 1");
}

TEST(Montages, LoopJumpAndEndBySection) {
    Bout bout(stage_rules(), following({[](ft::Run& run) {
                                            run.play_montage("Combo");
                                            return run.wait(900ms, second);
                                        },
                                        [](ft::Run& run) {
                                            run.jump_to_section("Hit");
                                            run.set_montage_rate(2);
                                            return run.end();
                                        }}));
    bout.truth().activate("Act");
    EXPECT_EQ(bout.trace(playing, 33), "0:Wind, 10:Loop");
    EXPECT_DOUBLE_EQ(bout.truth().montage().value_or(Montage{}).position, 0.26);
    EXPECT_EQ(bout.trace(playing, 50), "0:Loop, 12:Hit, 22:none");
}

TEST(Montages, HaveTheRightPositionForEveryViewer) {
    std::map<const World*, Lines> told;
    Bout bout(stage_rules(), noting_montages(told, {[](ft::Run& run) {
                                                        run.play_montage("Long", {.rate = 0.5});
                                                        return run.wait(4s, second);
                                                    },
                                                    [](ft::Run& run) {
                                                        run.set_montage_rate(3);
                                                        return run.end();
                                                    }}));
    const Tick began = bout.hero.tick();
    bout.truth().activate("Act");
    const Client& late = bout.join_late();
    bout.bed.run(4s);
    EXPECT_EQ(bout.shown([&](AbilitySystem it) {
        const double fast = static_cast<double>(it.actor().tick() - began - 200) / 50 * 3;
        return fmt::format("{:.6f}", it.montage().value_or(Montage{}).position - fast);
    }),
              "2.000000");
    bout.bed.run(20s);
    for (const Client* client : {&std::as_const(bout.owner), &std::as_const(bout.observer), &late})
        EXPECT_EQ(drain(told[&client->world()]),
                  "started Long 0.5; changed Long 3; stopped Long 3");
}

TEST(Montages, OutliveAnAbilityThatEndsButNotOneThatIsCancelled) {
    Bout bout(stage_rules(), following({[](ft::Run& run) {
                                            run.stop_montage();
                                            return run.wait_press(second);
                                        },
                                        [](ft::Run& run) {
                                            run.play_montage("Combo", {.section = "Loop"});
                                            EXPECT_EQ(playing(run.self()), "Loop");
                                            run.stop_montage();
                                            return run.end();
                                        }}));
    bout.mine().activate("Dance");
    bout.mine().cancel("Dance");
    EXPECT_EQ(bout.shown(playing), "none");
    bout.mine().activate("Dance");
    bout.mine().end("Dance");
    bout.mine().press("Act");
    EXPECT_EQ(bout.shown(playing), "Long");
    bout.mine().press("Act");
    EXPECT_EQ(bout.shown(playing), "none");
}

void describe_bodies(Game& game) {
    describe_mover(game);
    game.actor<Avatar, Mover>("Body");
}

Actor embody(Bout& bout) {
    const Actor body = bout.bed.world().spawn("Body");
    bout.bed.player(bout.owner).control(body);
    bout.truth().set_avatar(body);
    return body;
}

TEST(Avatars, LetASystemOutliveARespawn) {
    Lines shown_on;
    Bout bout(stage_rules(), [&](Game& game) {
        describe_bodies(game);
        describe_abilities(game).on_cue(
            "Cue.Fire", [&](const Cue& cue) { shown_on.emplace_back(cue.actor.class_name()); });
    });
    const Actor first = embody(bout);
    abilities(first).apply("Chill");
    abilities(first).set_base("Walk", 2);
    abilities(first).activate("Dance");
    bout.settle();
    abilities(first).cue("Cue.Fire");
    bout.settle();
    EXPECT_EQ(drain(shown_on), "Body; Body");
    EXPECT_EQ(bout.shown(playing, first), "Long");
    EXPECT_EQ(bout.heard_by(bout.observer), "on Cue.Ice; began Cue.Ice");

    first.destroy();
    bout.settle();
    const Actor next = embody(bout);
    EXPECT_EQ(bout.shown(
                  [&](AbilitySystem it) {
                      return words(it.actor().id() == bout.hero.id(), it.avatar().id() == next.id(),
                                   it.attribute("Walk"), it.has_cue("Cue.Ice"), playing(it));
                  },
                  next),
              "true true 2 true none");
    EXPECT_EQ(next.get<Mover>().speeds.walk, 2);
    EXPECT_EQ(bout.heard_by(bout.observer), "off Cue.Ice; on Cue.Ice");
    EXPECT_EQ(bout.heard_by_server(), "start Dance; cancelled Dance");
}

TEST(Avatars, CanBeGivenUpEvenWhenTheyHaveEnded) {
    Bout bout(stage_rules(), describe_bodies);
    bout.truth().activate("Dance");
    bout.truth().set_avatar({});
    EXPECT_TRUE(bout.truth().active("Dance"));

    embody(bout).destroy();
    EXPECT_FALSE(bout.truth().avatar());
    bout.truth().set_avatar({});
    EXPECT_EQ(bout.shown([](AbilitySystem it) { return words(it.avatar().class_name()); }), "Hero");

    bout.truth().set_avatar(bout.dummy);
    EXPECT_EQ(bout.complaints(), "class Hero: its avatar needs the component Avatar");
}

}  // namespace
}  // namespace ft::test
