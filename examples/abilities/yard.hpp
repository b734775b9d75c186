#pragma once

// A game with the five abilities, and a place to try them.

#include <functional>
#include <string>

#include "aura.hpp"
#include "beam.hpp"
#include "charged_shot.hpp"
#include "combo.hpp"
#include "meteor.hpp"

namespace spells {

struct Input {
    glm::vec2 move{0};
};

/// What a client has in place of a renderer: it is told in words.
using Screen = std::function<void(const std::string&)>;

inline void show(ft::Actor actor, const std::string& what) {
    if (const Screen* screen = actor.world().context<Screen>())
        (*screen)(std::string(actor.class_name()) + ": " + what);
}

inline void show_cue(const ft::Cue& cue) {
    const std::string tag(cue.tag);
    if (cue.kind == ft::Cue::Kind::burst) show(cue.actor, tag);
    if (cue.kind == ft::Cue::Kind::on) show(cue.actor, tag + " on");
    if (cue.kind == ft::Cue::Kind::off) show(cue.actor, tag + " off");
}

inline void show_montage(const ft::MontageChange& change) {
    const ft::Montage& montage = change.montage;
    if (change.kind == ft::MontageChange::Kind::stopped) return;
    show(change.actor,
         "plays " + std::string(montage.section.empty() ? montage.name : montage.section));
}

inline ft::Game game() {
    ft::Game game({.name = "spells", .tick_rate = 50});
    game.input<Input>().field("move", &Input::move, ft::unit_range);
    ft::describe_mover(game);
    const ft::HitShape body = ft::HitShape::capsule({0, 0, 0.4}, {0, 0, 1.4}, 0.4);
    game.actor<ft::Mover, ft::Abilities>("Dummy").hitbox("body", body);
    game.actor<ft::Mover, ft::Abilities>("Hero")
        .hitbox("body", body)
        .on_input([](ft::Actor hero, const Input& input, ft::Step& step) {
            ft::move(hero, {.move = {input.move, 0}}, step);
        });
    ft::describe_abilities(game).rules(rules()).on_cue("Cue", show_cue).on_montage(show_montage);
    describe_charged_shot(game);
    describe_combo(game);
    describe_beam(game);
    describe_aura(game);
    describe_meteor(game);
    return game;
}

/// A hero that faces a dummy, its owner and an observer, with a round trip of 200 ms.
struct Yard {
    explicit Yard(double distance, const ft::ClientOptions& options = {})
        : owner(bed.join(options)),
          dummy(bed.world().spawn("Dummy", ft::Mover{.position = {distance, 0, 0}})) {
        bed.player(owner).control(hero);
        for (const char* name : {"ChargedShot", "Combo", "Beam", "Aura", "Meteor"})
            ft::abilities(hero).grant(name);
        bed.run(2s);
    }

    /// The hero's abilities on its owner's machine, which is where the buttons are.
    [[nodiscard]] ft::AbilitySystem player() const { return ft::abilities(owner.pawn()); }

    /// Presses a button, and releases it after that long.
    void hold(std::string_view button, ft::Duration time) {
        player().press(button);
        bed.run(time);
        player().release(button);
    }

    ft::TestBed bed{game(), {.link = {.latency = 100ms}}};
    ft::Client& owner;
    ft::Client& observer = bed.join();
    ft::Actor hero = bed.world().spawn("Hero");
    ft::Actor dummy;
};

}  // namespace spells
