#include "arena/window/hud.hpp"

namespace arena {

void draw_icon(const Pen& pen, std::string_view power, ImU32 ink) {
    const auto chevron = [&](double x, ImU32 tint) {
        pen.lines({{x - 0.3, -0.7}, {x + 0.3, 0}, {x - 0.3, 0.7}}, tint, 3);
    };
    if (power == "Shot") {
        pen.ring({0, 0}, 0.7, ink, 2);
        for (int arm = 0; arm < 4; ++arm)
            pen.line(towards(arm * full_turn / 4) * 0.35, towards(arm * full_turn / 4), ink, 2);
    } else if (power == "Fireball") {
        pen.polygon({{0.95, -0.95}, {0.2, 0.68}, {-0.68, -0.2}}, fade(ink, 0.6));
        pen.disc({-0.25, 0.25}, 0.62, ink);
    } else if (power == "Dash") {
        chevron(-0.35, fade(ink, 0.55));
        chevron(0.4, ink);
    } else if (power == "Sprint") {
        for (const double y : {-0.45, 0.0, 0.45})
            pen.line({y == 0 ? -0.95 : -0.65, y}, {y == 0 ? 0.2 : -0.05, y}, fade(ink, 0.6), 2);
        chevron(0.5, ink);
    } else if (power == "Shockwave") {
        pen.disc({0, 0}, 0.25, ink);
        pen.ring({0, 0}, 0.62, ink, 2);
        pen.ring({0, 0}, 1, fade(ink, 0.5), 1.5F);
    } else if (power == "Cleanse") {
        pen.polygon({{0, -1}, {0.26, 0}, {0, 1}, {-0.26, 0}}, ink);
        pen.polygon({{0, -0.26}, {1, 0}, {0, 0.26}, {-1, 0}}, ink);
    } else if (power == "Stealth") {
        pen.arc({0, 0.6}, 1.15, -0.16, 0.16, ink, 2);
        pen.arc({0, -0.6}, 1.15, 0.34, 0.66, ink, 2);
        pen.disc({0, 0}, 0.26, ink);
        pen.line({-0.75, 0.8}, {0.75, -0.8}, ink, 2);
    } else {
        pen.lines({{-0.55, 0.8}, {-0.55, -0.8}, {0.55, -0.8}, {0.55, 0.8}}, ink, 2);
        pen.line({-0.85, 0.8}, {0.85, 0.8}, ink, 2);
        pen.disc({0.22, 0.05}, 0.14, ink);
    }
}

}  // namespace arena
