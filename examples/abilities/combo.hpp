#pragma once

// Three blows, each a section of one montage. A blow lands on its Hit marker, and a press between
// that and its Link marker chains the next.

#include <array>

#include "rules.hpp"

namespace spells {

struct Combo {
    static constexpr std::array sections{"Jab", "Cross", "Uppercut"};

    unsigned landed = 0;

    ft::Next swing(ft::Run& run) const {
        run.play_montage("Combo", {.section = sections.at(landed)});
        return run.wait_marker("Hit", &Combo::land);
    }

    ft::Next land(ft::Run& run) {
        ++landed;
        const glm::dvec3 fist = run.location() + chest + run.forward();
        for (const ft::TraceHit& hit : run.seen().trace_all({.from = fist, .radius = 1}))
            run.apply("Blow", hit, {.level = static_cast<double>(landed)});
        if (landed == sections.size()) return run.wait_montage();
        return run.wait_press(&Combo::chain) || run.wait_marker("Link");
    }

    static ft::Next chain(ft::Run& run) { return run.wait_marker("Link", &Combo::swing); }
};

inline void describe_combo(ft::Game& game) {
    ft::ability<Combo>(game, "Combo", attack({}))
        .field("landed", &Combo::landed)
        .step("swing", &Combo::swing)
        .step("land", &Combo::land)
        .step("chain", &Combo::chain);
}

}  // namespace spells
