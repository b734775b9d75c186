#pragma once

#include <numbers>
#include <span>
#include <string_view>

#include <glm/ext/vector_double2.hpp>

#include "arena/window/style.hpp"

namespace arena {

using Point = glm::dvec2;

inline constexpr double full_turn = 2 * std::numbers::pi;

/// Of length 1.
Point towards(double angle);

/// Draws shapes in units of its own, such as metres. The widths of lines are in pixels.
class Pen {
public:
    /// In pixels, behind all of ImGui's windows.
    Pen() : Pen(*ImGui::GetBackgroundDrawList()) {}
    explicit Pen(ImDrawList& list) : list_(&list) {}

    /// One whose origin is here, and whose unit is this many of this one's.
    [[nodiscard]] Pen at(Point origin, double unit = 1) const;
    /// One whose unit is a pixel, with its origin on the whole pixel that is nearest here.
    [[nodiscard]] Pen in_pixels(Point origin) const;
    /// Where a pixel of the window is.
    [[nodiscard]] Point place_of(Point pixel) const { return (pixel - origin_) / unit_; }

    void line(Point from, Point to, ImU32 colour, float width = 1) const;
    void lines(std::initializer_list<Point> points, ImU32 colour, float width = 1) const;
    /// It must be convex, and go clockwise.
    void polygon(std::initializer_list<Point> corners, ImU32 colour) const;
    void box(Point from, Point to, ImU32 colour, float rounding = 0) const;
    void frame(Point from, Point to, ImU32 colour, float rounding = 0) const;
    /// A box that is filled to a share from the left.
    void bar(Point from, Point to, double share, ImU32 colour) const;

    void disc(Point centre, double radius, ImU32 colour) const;
    void ring(Point centre, double radius, ImU32 colour, float width = 1) const;
    /// These two go clockwise from the top, between two shares of a turn.
    void arc(Point centre, double radius, double from, double to, ImU32 colour, float width) const;
    void pie(Point centre, double radius, double from, double to, ImU32 colour) const;
    /// Light that fades from the centre to nothing.
    void glow(Point centre, double radius, ImU32 colour) const;
    /// A streak that fades and narrows from its head, the last point, to its tail.
    void streak(std::span<const Point> points, double radius, ImU32 colour) const;

    /// `across` is the share of its width that lies left of `place`, which is at half its height.
    /// Returns that width, in pixels.
    double text(Point place, std::string_view text, ImU32 colour, Font size = Font::body,
                double across = 0.5) const;

private:
    [[nodiscard]] ImVec2 pixel(Point place) const;
    [[nodiscard]] float pixels(double length) const { return static_cast<float>(length * unit_); }
    void add_arc(Point centre, double radius, double from, double to) const;
    /// A strip of `count` pairs of corners, which `rung(index)` adds.
    void strip(int count, const auto& rung) const;
    void corner(Point place, ImU32 colour) const;

    ImDrawList* list_;
    Point origin_{0};
    double unit_ = 1;
};

}  // namespace arena
