#pragma once

#include "arena/window/frame.hpp"
#include "arena/window/sparks.hpp"

namespace arena {

/// The floor and all that is on it.
void draw_scene(const Frame& frame, Sparks& sparks);

/// Outlines where the server has heroes: all that are shown if `server` is in this process, and
/// otherwise the player's own, as last heard.
void draw_ghosts(const Frame& frame, const ft::World* server);

// The parts of the scene.

void draw_ground(const Frame& frame, const Pen& pen);
void draw_walls(const Frame& frame, const Pen& pen);

}  // namespace arena
