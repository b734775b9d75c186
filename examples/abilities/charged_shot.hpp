#pragma once

// Hold to draw, and release to shoot. The archer sees the arrow at once, and the server decides
// whom it hurts.

#include "rules.hpp"

namespace spells {

struct Arrow {
    glm::dvec3 position{0};
    glm::dvec3 velocity{0};
    double power = 0;  ///< From 0 to 1.
};

struct ChargedShot {
    static constexpr ft::Duration full_draw = 2s;

    static ft::Next draw(ft::Run& run) {
        run.play_montage("Draw");
        return run.wait_release(&ChargedShot::loose).or_after(full_draw, &ChargedShot::loose);
    }

    static ft::Next loose(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        run.stop_montage();
        run.spawn("Arrow",
                  Arrow{.position = run.location() + chest,
                        .velocity = run.forward() * 30.0,
                        .power = ft::to_seconds(run.elapsed()) / ft::to_seconds(full_draw)});
        return run.end();
    }
};

inline void fly(ft::Actor actor, ft::Step& step) {
    const ft::Actor archer = actor.owning_actor();
    Arrow& arrow = actor.edit<Arrow>();
    const glm::dvec3 from = arrow.position;
    arrow.position += arrow.velocity * double{step.seconds()};
    const auto hit = ft::Rewind(step, archer).trace({.from = from, .to = arrow.position});
    if (!hit) return;
    ft::abilities(hit->actor)
        .apply(
            "Pierce",
            {.level = arrow.power, .instigator = archer, .cause = actor, .hit = ft::hit_of(*hit)});
    actor.destroy();
}

inline void describe_charged_shot(ft::Game& game) {
    const ft::Fixed metres{.min = -512, .max = 512, .step = 0.01};
    game.component<Arrow>("Arrow")
        .location("position", &Arrow::position, metres)
        .field("velocity", &Arrow::velocity, metres)
        .field("power", &Arrow::power, ft::Fixed{.min = 0, .max = 1, .step = 0.01});
    game.actor<Arrow>("Arrow", {.remote_role = ft::Role::autonomous_proxy, .lifespan = 2s})
        .on_tick(fly);
    ft::ability<ChargedShot>(game, "ChargedShot", attack({.cost = {{"Mana", 20}}, .cooldown = 1s}))
        .step("draw", &ChargedShot::draw)
        .step("loose", &ChargedShot::loose);
}

}  // namespace spells
