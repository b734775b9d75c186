#pragma once

// The player aims at the ground, and then confirms or backs out. Nothing is paid until the place
// has passed the checks, on the client and again on the server.

#include <cmath>

#include "rules.hpp"

namespace spells {

struct Meteor {
    glm::dvec3 place{0};  ///< Kept here, since the player could send another during the fall.

    static ft::Next aim(ft::Run& run) {
        run.hold_cue("Cue.Reticle");
        return run.wait_confirm(&Meteor::confirmed);
    }

    static ft::Next confirmed(ft::Run& run) { return run.wait_target(&Meteor::call); }

    ft::Next call(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        place = run.target().places.front();
        run.drop_cue("Cue.Reticle");
        run.hold_cue("Cue.Meteor.Shadow", {.place = place});
        return run.wait(1s, &Meteor::strike);
    }

    ft::Next strike(ft::Run& run) {
        run.cue("Cue.Meteor.Impact", {.place = place});
        for (const ft::TraceHit& hit : run.seen().trace_all({.from = place, .radius = 3}))
            run.apply("Crush", hit);
        return run.end();
    }
};

inline bool is_on_the_ground(ft::AbilitySystem /*caster*/, const ft::TargetData& target) {
    return target.places.size() == 1 && std::abs(target.places.front().z) < 0.1;
}

inline void describe_meteor(ft::Game& game) {
    ft::ability<Meteor>(game, "Meteor",
                        {.cost = {{"Mana", 40}},
                         .cooldown = 8s,
                         .blocked_by = {"State.Stunned"},
                         .targeting = {.range = 25}})
        .check_target(is_on_the_ground)
        .field("place", &Meteor::place)
        .step("aim", &Meteor::aim)
        .step("confirmed", &Meteor::confirmed)
        .step("call", &Meteor::call)
        .step("strike", &Meteor::strike);
}

}  // namespace spells
