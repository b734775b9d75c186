#pragma once

// A hero's abilities. Their costs, cooldowns and effects are in ../rules.toml, and so is all of
// Cleanse and Stealth.

#include <array>

#include <foretick/foretick.hpp>

namespace arena {

inline constexpr std::array powers{"Shot",      "Fireball", "Dash",    "Sprint",
                                   "Shockwave", "Cleanse",  "Stealth", "Open"};

struct Fireball {
    static constexpr double radius = 0.25;

    glm::dvec3 position{0};
    glm::dvec3 velocity{0};
    ft::ActorId caster{};
};

void describe_powers(ft::Game& game);
void describe_fireball(ft::Game& game);

}  // namespace arena
