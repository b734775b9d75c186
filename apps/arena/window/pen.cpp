#include "arena/window/pen.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace arena {

Point towards(double angle) { return {std::cos(angle), std::sin(angle)}; }

Pen Pen::at(Point origin, double unit) const {
    Pen pen = *this;
    pen.origin_ += origin * unit_;
    pen.unit_ *= unit;
    return pen;
}

Pen Pen::in_pixels(Point origin) const {
    Pen pen = at(origin);
    pen.origin_ = glm::round(pen.origin_);
    pen.unit_ = 1;
    return pen;
}

ImVec2 Pen::pixel(Point place) const {
    const Point found = origin_ + place * unit_;
    return {static_cast<float>(found.x), static_cast<float>(found.y)};
}

void Pen::line(Point from, Point to, ImU32 colour, float width) const {
    lines({from, to}, colour, width);
}

void Pen::lines(std::initializer_list<Point> points, ImU32 colour, float width) const {
    for (const Point point : points) list_->PathLineTo(pixel(point));
    list_->PathStroke(colour, 0, width);
}

void Pen::polygon(std::initializer_list<Point> corners, ImU32 colour) const {
    for (const Point point : corners) list_->PathLineTo(pixel(point));
    list_->PathFillConvex(colour);
}

void Pen::box(Point from, Point to, ImU32 colour, float rounding) const {
    list_->AddRectFilled(pixel(from), pixel(to), colour, rounding);
}

void Pen::frame(Point from, Point to, ImU32 colour, float rounding) const {
    list_->AddRect(pixel(from), pixel(to), colour, rounding);
}

void Pen::bar(Point from, Point to, double share, ImU32 colour) const {
    const float rounding = std::min(4.0F, pixels(to.y - from.y) / 2);
    box(from, to, colour::well, rounding);
    if (share > 0)
        box(from, {glm::mix(from.x, to.x, std::min(share, 1.0)), to.y}, colour, rounding);
}

void Pen::disc(Point centre, double radius, ImU32 colour) const {
    list_->AddCircleFilled(pixel(centre), pixels(radius), colour);
}

void Pen::ring(Point centre, double radius, ImU32 colour, float width) const {
    list_->AddCircle(pixel(centre), pixels(radius), colour, 0, width);
}

void Pen::add_arc(Point centre, double radius, double from, double to) const {
    const int steps = 2 + static_cast<int>(std::clamp(to - from, 0.0, 1.0) * 40);
    for (int step = 0; step <= steps; ++step) {
        const double share = glm::mix(from, to, static_cast<double>(step) / steps);
        list_->PathLineTo(pixel(centre + towards((share - 0.25) * full_turn) * radius));
    }
}

void Pen::arc(Point centre, double radius, double from, double to, ImU32 colour,
              float width) const {
    if (!(to > from)) return;
    add_arc(centre, radius, from, to);
    list_->PathStroke(colour, 0, width);
}

void Pen::pie(Point centre, double radius, double from, double to, ImU32 colour) const {
    if (!(to > from)) return;
    list_->PathLineTo(pixel(centre));  // It is filled as a fan from here.
    add_arc(centre, radius, from, to);
    list_->PathFillConvex(colour);
}

void Pen::corner(Point place, ImU32 colour) const {
    list_->PrimWriteVtx(pixel(place), ImGui::GetFontTexUvWhitePixel(), colour);
}

void Pen::strip(int count, const auto& rung) const {
    list_->PrimReserve(6 * (count - 1), 2 * count);
    for (int i = 0; i + 1 < count; ++i) {
        for (const int offset : {0, 1, 2, 2, 1, 3})
            list_->PrimWriteIdx(static_cast<ImDrawIdx>(list_->_VtxCurrentIdx + 2 * i + offset));
    }
    for (int i = 0; i < count; ++i) rung(i);
}

void Pen::glow(Point centre, double radius, ImU32 colour) const {
    constexpr int sides = 20;
    constexpr int bands = 3;
    for (int band = 0; band < bands; ++band) {
        strip(sides + 1, [&](int side) {
            for (const int edge : {band, band + 1}) {
                // Never 0: the software renderer drops triangles whose corners coincide.
                const double out = std::max(0.002, static_cast<double>(edge) / bands);
                corner(centre + towards(side * full_turn / sides) * radius * out,
                       fade(colour, (1 - out) * (1 - out)));
            }
        });
    }
}

void Pen::streak(std::span<const Point> points, double radius, ImU32 colour) const {
    const int count = static_cast<int>(points.size());
    if (count < 2) return;
    strip(count, [&](int i) {
        const Point along = points[std::min(i + 1, count - 1)] - points[std::max(i - 1, 0)];
        const double share = static_cast<double>(i) / (count - 1);
        const Point side = Point(-along.y, along.x) / std::max(glm::length(along), 1e-6) * radius *
                           (0.25 + 0.75 * share);
        corner(points[i] + side, fade(colour, share));
        corner(points[i] - side, fade(colour, share));
    });
}

double Pen::text(Point place, std::string_view text, ImU32 colour, Font size, double across) const {
    if (text.empty()) return 0;
    const ImFont& face = *font(size);
    const char* end = text.data() + text.size();
    const ImVec2 extent = face.CalcTextSizeA(face.FontSize, FLT_MAX, 0, text.data(), end);
    const Pen pen = in_pixels(place);
    const Point corner = glm::floor(Point(-extent.x * across, -extent.y / 2));
    const ImU32 shadow = (colour & IM_COL32_A_MASK) | (colour::night & ~IM_COL32_A_MASK);
    list_->AddText(&face, face.FontSize, pen.pixel(corner + Point(0, 1)), shadow, text.data(), end);
    list_->AddText(&face, face.FontSize, pen.pixel(corner), colour, text.data(), end);
    return extent.x;
}

}  // namespace arena
