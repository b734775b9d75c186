#pragma once

#include <functional>
#include <string_view>

#include "arena/window/frame.hpp"

// The parts of the panels. Each takes the width of the current ImGui window.

namespace arena {

/// A window without a frame, which the player cannot move.
void fixed_window(const char* name, Point from, Point size, const std::function<void()>& contents);

/// The panel on the right: a title, the contents, the scoreboard and a line about keys.
void side_panel(const Frame& frame, std::string_view keys, const std::function<void()>& contents);

void heading(std::string_view text, std::string_view on_the_right = {});
void figure(std::string_view label, std::string_view value);

// These return whether the value was changed.

/// For a share from 0 to 1.
bool track(const char* id, double& share);
/// In whole steps from zero.
bool slider(const char* label, double& value, double most, std::string_view unit);
bool toggle(const char* label, std::string_view key, std::string_view meaning, bool& on);

}  // namespace arena
