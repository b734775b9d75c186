#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "abilities/duel.hpp"

// What the tests of predicted abilities share.

namespace ft::test::predicted {

using Lines = std::vector<std::string>;
using Kind = StepRule::Kind;

inline StepRule wait_for(Duration time) { return {.kind = Kind::wait, .amount = time}; }
inline StepRule on_target(const char* effect) {
    return {.kind = Kind::apply, .name = effect, .to_target = true};
}

/// The usual tags, attributes and effects, with a test's own.
inline Rules rules_with(Rules more) {
    Rules rules{
        .tags = {"State.Stunned", "State.Casting", "State.Warded", "Cue.Cast", "Cue.Hit",
                 "Cue.Ward", "Event.Hurt", "Spell"},
        .attributes = {{.name = "Mana", .base = 100, .min = 0},
                       {.name = "Health", .base = 100, .min = 0},
                       {.name = "Score"}},
        .effects =
            {{.name = "Stun", .duration = 1s, .grants = {"State.Stunned"}},
             {.name = "Cut", .modifiers = {{"Health", Op::add, -30}}, .cues = {"Cue.Hit"}},
             {.name = "Point", .modifiers = {{"Score", Op::add, 1}}},
             {.name = "Ward", .duration = 2s, .grants = {"State.Warded"}, .cues = {"Cue.Ward"}}},
        .montages = {{.name = "Wave", .length = 2}}};
    rules.add(std::move(more));
    return rules;
}

/// Those that contain `part`.
inline Lines only(Lines lines, std::string_view part) {
    std::erase_if(lines, [&](const std::string& it) { return it.find(part) == std::string::npos; });
    return lines;
}

inline Lines heard_by(Duel& duel, const Client& client) { return duel.heard[&client.world()]; }
inline Lines heard_by_server(Duel& duel) { return duel.heard[&duel.bed.world()]; }

/// From within a step: adds to what this side has heard, unless the tick is being run again.
inline void say(const Run& run, std::string line) {
    Lines* lines = run.step().world().context<Lines>();
    if (lines != nullptr && !run.step().resimulating()) lines->push_back(std::move(line));
}

inline void note_delegates(const Prediction& prediction, Lines& fired) {
    prediction.on_accepted([&] { fired.emplace_back("accepted"); })
        .on_rejected([&](Verdict why) { fired.push_back(to_string(why)); })
        .on_caught_up([&] { fired.emplace_back("caught up"); });
}

inline void listen_to_steps(Duel& duel) {
    for (World* world : {&duel.bed.world(), &duel.owner.world()})
        world->set_context(duel.heard[world]);
}

inline void expect_agreement(Duel& duel) {
    const Result<> converged = duel.bed.converged();
    EXPECT_TRUE(converged) << converged.error().message;
    EXPECT_EQ(duel.problems(), Lines{});
}

inline void expect_no_correction(Duel& duel) {
    EXPECT_EQ(duel.corrections(), 0);
    expect_agreement(duel);
}

/// Nothing that the owner sends for this long arrives.
inline void black_out(Duel& duel, Duration length) {
    const Faults usual = over().link;
    duel.bed.link(duel.owner).set_faults({.latency = usual.latency, .loss = 1}, usual);
    duel.bed.run(length);
    duel.bed.link(duel.owner).set_faults(usual, usual);
}

inline constexpr Faults stormy{
    .latency = 80ms, .jitter = 20ms, .loss = 0.2, .duplicates = 0.2, .reordering = 0.2};

struct Stick {
    glm::vec2 move{0};
};

/// The class "Walker" has a mover and a hitbox.
inline void describe_walker(Game& game) {
    game.input<Stick>().field("move", &Stick::move, unit_range);
    describe_mover(game);
    game.actor<Abilities, Mover>("Walker")
        .hitbox("body", HitShape::sphere({0, 0, 0}, 0.3))
        .on_input([](Actor walker, const Stick& stick, Step& step) {
            move(walker, {.move = {stick.move, 0}}, step);
        });
}

/// Makes the hero a walker, with the same abilities.
inline void embody(Duel& duel) {
    const Actor walker = duel.bed.world().spawn("Walker");
    for (const GrantedAbility& each : duel.truth().granted()) abilities(walker).grant(each.name);
    duel.hero.destroy();
    duel.bed.player(duel.owner).control(duel.hero = walker);
    duel.settle();
}

}  // namespace ft::test::predicted
