#pragma once

#include <foretick/data/replay.hpp>

#include "arena/window/display.hpp"
#include "arena/window/sparks.hpp"

namespace arena {

/// Shows a replay, whose game must have been given to `Sparks::listen_to`, over a playback bar.
class ReplayWindow {
public:
    ReplayWindow(std::unique_ptr<Display> display, ft::Replay& replay);
    ReplayWindow(const ReplayWindow&) = delete;
    ReplayWindow& operator=(const ReplayWindow&) = delete;

    /// False once it has been closed.
    bool update(ft::Time now);

private:
    void hear(const SDL_Event& event);
    void play_or_pause();
    void draw();
    void draw_bar();

    std::unique_ptr<Display> display_;
    ft::Replay& replay_;
    Sparks sparks_;
    bool inspecting_ = false;
};

}  // namespace arena
