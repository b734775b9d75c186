#pragma once

// Pulses while the button is held and the mana lasts. Each pulse hits what its player saw.

#include "rules.hpp"

namespace spells {

struct Beam {
    static ft::Next ignite(ft::Run& run) {
        run.hold_cue("Cue.Beam");
        return run.go(&Beam::pulse);
    }

    static ft::Next pulse(ft::Run& run) {
        if (!run.commit_cost()) return run.end();
        const glm::dvec3 from = run.location() + chest;
        if (const auto hit = run.seen().trace({.from = from, .to = from + run.forward() * 20.0}))
            run.apply("Scorch", *hit);
        return run.wait(200ms, &Beam::pulse) || run.wait_release();
    }

    /// The cooldown counts from the end, however that came.
    static void cool(ft::Run& run, ft::AbilityEnding /*how*/) { run.commit_cooldown(); }
};

inline void describe_beam(ft::Game& game) {
    ft::ability<Beam>(game, "Beam", attack({.cost = {{"Mana", 5}}, .cooldown = 2s}))
        .step("ignite", &Beam::ignite)
        .step("pulse", &Beam::pulse)
        .on_end(&Beam::cool);
}

}  // namespace spells
