#pragma once

// The arena's rules: what exists, and what server and clients both do with it.

#include <cstdint>
#include <optional>

#include <foretick/foretick.hpp>
#include <glm/vec2.hpp>

namespace arena {

inline constexpr int max_heroes = 64;
inline constexpr float half_width = 20;  ///< The floor is a square around the origin, in metres.
inline constexpr ft::Fixed metres{.min = -half_width, .max = half_width, .step = 0.01};

inline constexpr double full_stamina = 100;

struct Input {
    glm::vec2 move{0};
};

struct Body {
    glm::vec2 position{0};
};

/// Its stamina, dash and stuns are in its `ft::Abilities`.
struct Hero {
    glm::vec2 dash_direction{0};
    std::uint32_t dashes = 0;
};

enum class Stage : std::uint8_t { waiting, playing, over };

/// Clients know the end in advance, so they predict it too.
struct Match {
    std::optional<ft::Tick> ends_at;  ///< Nothing before the start.
};

/// One description for the server and its clients.
ft::Game game();

/// A client that has not heard yet counts as waiting.
Stage stage_of(const ft::World& world);

// For the server.

void spawn_hero(ft::World& world, ft::Player player);

/// `seed` decides when the sentry is ready to fire.
void start_match(ft::World& world, ft::Duration length, std::uint64_t seed);

}  // namespace arena
