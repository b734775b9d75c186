#include "arena/window/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arena/window/hud.hpp"

namespace arena {
namespace {

/// The next row of the window.
struct Row {
    Row()
        : pen(Pen(*ImGui::GetWindowDrawList())
                  .at({ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y})),
          width(std::max(1.0F, ImGui::GetContentRegionAvail().x)) {}

    Pen pen;
    float width;
};

ImVec2 pixels(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

}  // namespace

void fixed_window(const char* name, Point from, Point size, const std::function<void()>& contents) {
    ImGui::SetNextWindowPos(pixels(from));
    ImGui::SetNextWindowSize(pixels(size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {18, 12});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    contents();
    ImGui::End();
}

void side_panel(const Frame& frame, std::string_view keys, const std::function<void()>& contents) {
    const Point field = Layout::field();
    fixed_window("side", {field.x, 0}, {Layout::panel_width, field.y + Layout::bar_height}, [&] {
        const Row title;
        const double width = title.pen.text({0, 14}, "Foretick", colour::text, Font::title, 0);
        title.pen.text({width + 8, 18}, "arena", colour::you, Font::bold, 0);
        ImGui::Dummy({1, 24});
        contents();
        heading("SCORES", "kills   deaths");
        ImGui::BeginChild("scores", {0, -20});
        draw_scoreboard(frame);
        ImGui::EndChild();
        Row().pen.text({0, 9}, keys, colour::dim, Font::small, 0);
    });
}

void heading(std::string_view text, std::string_view on_the_right) {
    const Row row;
    row.pen.box({0, 8}, {row.width, 9}, colour::well);
    row.pen.text({0, 23}, text, colour::dim, Font::small, 0);
    row.pen.text({row.width, 23}, on_the_right, colour::dim, Font::small, 1);
    ImGui::Dummy({1, 30});
}

void figure(std::string_view label, std::string_view value) {
    const Row row;
    row.pen.text({0, 8}, label, colour::text, Font::body, 0);
    row.pen.text({row.width, 8}, value, colour::text, Font::bold, 1);
    ImGui::Dummy({1, 15});
}

bool track(const char* id, double& share) {
    constexpr double knob = 6;
    const Row row;
    const double length = std::max(1.0, row.width - 2 * knob);
    ImGui::InvisibleButton(id, {row.width, 14});
    const bool held = ImGui::IsItemActive();
    if (held) share = (row.pen.place_of({ImGui::GetIO().MousePos.x, 0}).x - knob) / length;
    share = std::clamp(share, 0.0, 1.0);
    const double at = knob + share * length;
    row.pen.bar({0, 4}, {row.width, 8}, at / row.width, mix(colour::well, colour::you, 0.7));
    row.pen.disc({at, 6}, held || ImGui::IsItemHovered() ? knob + 1 : knob, colour::text);
    return held;
}

bool slider(const char* label, double& value, double most, std::string_view unit) {
    figure(label, fmt::format("{:.0f}{}", value, unit));
    double share = value / most;
    if (!track(label, share)) return false;
    return std::exchange(value, std::round(share * most)) != std::round(share * most);
}

bool toggle(const char* label, std::string_view key, std::string_view meaning, bool& on) {
    const Row row;
    const bool clicked = ImGui::InvisibleButton(label, {row.width, 34});
    on = on != clicked;
    row.pen.frame({0, 1}, {17, 18}, colour::edge, 3);
    row.pen.text({9, 9}, key, colour::dim, Font::small);
    row.pen.text({25, 9}, label, colour::text, Font::body, 0);
    row.pen.text({25, 25}, meaning, on ? colour::dim : colour::fire, Font::small, 0);
    const Pen pill = row.pen.at({row.width - 16, 9});
    pill.box({-16, -8}, {16, 8}, on ? mix(colour::well, colour::you, 0.7) : colour::wall, 8);
    pill.disc({on ? 8 : -8, 0}, 6, colour::text);
    return clicked;
}

}  // namespace arena
