#pragma once

// One press switches it on, and the next one off. It keeps renewing a short slow on all who are
// near, so that wears off by itself for those who leave.

#include "rules.hpp"

namespace spells {

struct Aura {
    static ft::Next raise(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        run.hold_cue("Cue.Frost");
        return run.go(&Aura::spread);
    }

    static ft::Next spread(ft::Run& run) {
        for (const ft::TraceHit& hit : run.seen().trace_all({.from = run.location(), .radius = 5}))
            run.apply("Chill", hit);
        return run.wait(500ms, &Aura::spread) || run.wait_press();
    }
};

inline void describe_aura(ft::Game& game) {
    ft::ability<Aura>(game, "Aura", {.cost = {{"Mana", 10}}})
        .step("raise", &Aura::raise)
        .step("spread", &Aura::spread);
}

}  // namespace spells
