#pragma once

#include "arena/window/frame.hpp"

namespace arena {

/// The player's bars, abilities and effects.
void draw_hud(const Frame& frame);

/// The time that is left, or the winner.
void draw_match_state(const Frame& frame);

/// Into the current ImGui window.
void draw_scoreboard(const Frame& frame);

/// Large words across the floor.
void draw_banner(std::string_view title, std::string_view detail);

/// From -1 to 1 around the pen's origin.
void draw_icon(const Pen& pen, std::string_view power, ImU32 ink);

/// As in 9:05.
std::string minutes_and_seconds(double seconds);

}  // namespace arena
