#pragma once

#include <string>

#include "arena/game/game.hpp"
#include "arena/window/pen.hpp"

namespace arena {

/// The window's parts, in pixels: the floor, a bar below it, and a panel to the right of both.
struct Layout {
    static constexpr double panel_width = 290;
    static constexpr double bar_height = 92;

    /// Of the part for the floor.
    static Point field();
    /// In metres. The floor's y axis points down the screen.
    static Pen floor_pen();
};

/// What one frame shows, of a live match or of a replay.
struct Frame {
    const ft::World& world;
    ft::View view;
    ft::ActorId me{};
    /// If not, other actors are drawn as they were last sent.
    bool interpolated = true;

    /// Seconds that stand still with a paused replay, for animation.
    [[nodiscard]] double clock() const { return view.tick() / world.options().tick_rate; }
    [[nodiscard]] double seconds_until(ft::Tick tick) const;

    /// These take an actor of the view.
    [[nodiscard]] Point place_of(ft::Actor actor) const;
    [[nodiscard]] double facing_of(ft::Actor hero) const;
    [[nodiscard]] ImU32 colour_of(ft::Actor hero) const;
};

/// "Somebody" for a hero that is hidden or has left.
std::string name_of(ft::Actor hero);

}  // namespace arena
