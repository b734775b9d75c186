#pragma once

// What a player steers. Its body is an `ft::Mover`, and its health, mana, cooldowns and effects are
// in its `ft::Abilities`.

#include <cstdint>
#include <string_view>

#include <foretick/foretick.hpp>

namespace arena {

inline constexpr double hero_radius = 0.55;

struct Input {
    glm::vec2 move{0};
    float aim = 0;  ///< In radians from the x axis.
    /// Asks the server to judge shots by where the others are, and not by where they were drawn.
    bool uncompensated = false;
};

struct Hero {
    ft::ActorId contender{};
    std::uint32_t spawn = 0;      ///< The number of its last spawn point.
    glm::dvec2 confirmed{0};      ///< Where the server last had it, for its owner to draw a ghost.
    ft::ActorId last_attacker{};  ///< No field, so it is never sent.
};

/// The direction that the hero aims in, on this tick or with this command.
glm::dvec3 aim_of(ft::Actor hero);

/// One of the hero's attributes that is a time, from nothing to a day.
std::int64_t ticks_of(ft::Actor hero, std::string_view attribute);

/// Dead, or outside the match's time.
bool is_out(ft::Actor hero);

/// On the server: a hero with all of its abilities, which nobody controls yet.
ft::Actor spawn_hero(ft::World& world, ft::Actor contender);

void describe_heroes(ft::Game& game);

}  // namespace arena
