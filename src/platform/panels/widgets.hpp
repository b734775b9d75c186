#pragma once

#include <fmt/format.h>
#include <imgui.h>

#include <string>
#include <string_view>

// What the panels share. Names reach ImGui only through `text` and `text_at`, so that a `%` or a
// `##` in one means nothing.

namespace ft::panels::widgets {

namespace colour {
inline constexpr ImU32 blue = IM_COL32(86, 170, 245, 255);
inline constexpr ImU32 green = IM_COL32(98, 200, 130, 255);
inline constexpr ImU32 amber = IM_COL32(240, 180, 70, 255);
inline constexpr ImU32 red = IM_COL32(240, 105, 100, 255);
inline constexpr ImU32 violet = IM_COL32(180, 145, 245, 255);
inline constexpr ImU32 grey = IM_COL32(150, 155, 165, 255);
inline constexpr ImU32 ink = IM_COL32(12, 14, 20, 255);

/// `alpha` is from 0 to 255.
constexpr ImU32 faded(ImU32 colour, ImU32 alpha) {
    return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}
}  // namespace colour

/// On one line, with a `?` for each control character. Colour 0 is the style's.
void text(std::string_view words, ImU32 colour = 0);
void text_at(ImVec2 place, std::string_view words, ImU32 colour);
void wrapped_text(std::string_view words, ImU32 colour = 0);
void right_aligned_text(std::string_view words, ImU32 colour = 0);
void tooltip(std::string_view words);

/// Both go in the next column of a table.
void cell(std::string_view words, ImU32 colour = 0);
void number_cell(std::string_view words, ImU32 colour = 0);

/// A row to click on, or a node to open, that shows `words`. `id` tells it from its neighbours.
bool selectable(int id, std::string_view words, bool selected);
/// If it is open, `ImGui::TreePop` must follow.
bool tree_node(std::string_view words, ImGuiTreeNodeFlags flags = 0);

struct Column {
    const char* title;
    float width = 0;  ///< In font heights. Those with none share what is left.
};
/// If it is true, `ImGui::EndTable` must follow.
bool begin_table(const char* id, std::initializer_list<Column> columns, ImGuiTableFlags flags = 0);

/// An area to draw in, as wide as the window.
struct Canvas {
    explicit Canvas(float height);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas() { draw.PopClipRect(); }

    /// From 0 to 1 across it, and up it.
    [[nodiscard]] float x(double share) const;
    [[nodiscard]] float y(double share) const;

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    ImVec2 low = ImGui::GetCursorScreenPos();
    ImVec2 high;
    bool hovered = false;
};

/// Such as `12.3 KB`.
std::string bytes_text(double bytes);

}  // namespace ft::panels::widgets
