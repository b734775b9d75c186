#pragma once

#include <SDL.h>

#include "arena/hosting/guests.hpp"

namespace arena {

/// The sliders and switches with which a player changes their own link and client, in mid-match.
class Lab {
public:
    Lab(Guest& guest, const ft::Faults& faults);

    void hear(const SDL_Event& event);
    /// Into the current ImGui window.
    void draw();

    bool prediction = true;
    bool interpolation = true;
    bool lag_compensation = true;
    bool ghosts = true;

private:
    void draw_link();
    void draw_switches();
    void draw_figures() const;

    Guest& guest_;
    double round_trip_;  // In milliseconds, like the next.
    double jitter_;
    double loss_;  // In percent.
};

}  // namespace arena
