#pragma once

// The place: walls, a vault with two doors, pickups and a sentry. Lengths are in metres.

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include <foretick/foretick.hpp>

namespace arena {

inline constexpr glm::dvec2 half_floor{16, 10};  ///< The floor is centred on the origin.
inline constexpr ft::Fixed metres{.min = -20, .max = 20, .step = 0.01};

struct Box {
    glm::dvec2 from;
    glm::dvec2 to;

    [[nodiscard]] glm::dvec2 centre() const { return (from + to) / 2.0; }
};

/// It keeps ticks rather than a flag, so a client that is ahead of the server knows when it opens.
struct Door {
    static constexpr std::chrono::milliseconds slide{400};

    std::uint8_t number = 0;  ///< Of its doorway.
    ft::Tick opens_at{};
    ft::Tick shuts_at{};

    [[nodiscard]] bool open(ft::Tick tick) const { return opens_at <= tick && tick < shuts_at; }
};

struct Pickup {
    enum class Kind : std::uint8_t { health, mana, frenzy };

    Kind kind = Kind::health;
    glm::dvec2 position{0};
    ft::Tick ready_at{};
};

/// Stuns the next hero who dashes, and then reloads. No client predicts that.
struct Sentry {
    static constexpr glm::dvec2 position{0, 6.4};

    ft::Tick loaded_at{};
};

std::span<const Box> fixed_walls();
const Box& doorway_of(const Door& door);

/// Any number of these are spread around the floor, clear of the walls.
glm::dvec3 spawn_point(std::uint32_t number);

/// The walls and the doors that are shut on this tick. It also makes them what movers meet.
const ft::Collision& solids(ft::World& world);

/// The first of those that a sphere touches on its way.
std::optional<ft::TraceHit> first_wall(ft::World& world, glm::dvec3 from, glm::dvec3 to,
                                       double radius = 0);
/// The same, for a trace.
ft::Walls walls_of(ft::World& world);

/// An empty handle if the hero can reach none.
ft::Actor door_near(ft::Actor hero);

void describe_level(ft::Game& game);

}  // namespace arena
