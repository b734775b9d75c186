#include "platform/panels/widgets.hpp"

#include <algorithm>
#include <functional>

namespace ft::panels::widgets {
namespace {

std::string printable(std::string_view words) {
    std::string line(words);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return line;
}

}  // namespace

void text(std::string_view words, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour != 0 ? colour : ImGui::GetColorU32(ImGuiCol_Text));
    const std::string line = printable(words);
    ImGui::TextUnformatted(line.data(), line.data() + line.size());
    ImGui::PopStyleColor();
}

void text_at(ImVec2 place, std::string_view words, ImU32 colour) {
    ImGui::GetWindowDrawList()->AddText(place, colour, printable(words).c_str());
}

void wrapped_text(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos();
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void right_aligned_text(std::string_view words, ImU32 colour) {
    const float width = ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(0.0F, ImGui::GetContentRegionAvail().x - width));
    text(words, colour);
}

void tooltip(std::string_view words) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 36);
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void cell(std::string_view words, ImU32 colour) {
    ImGui::TableNextColumn();
    wrapped_text(words, colour);
}

void number_cell(std::string_view words, ImU32 colour) {
    ImGui::TableNextColumn();
    right_aligned_text(words, colour);
}

bool selectable(int id, std::string_view words, bool selected) {
    const float start = ImGui::GetCursorPosX();
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("##row", selected);
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(start);
    text(words);
    return clicked;
}

bool tree_node(std::string_view words, ImGuiTreeNodeFlags flags) {
    const std::string id = fmt::format("##{}", std::hash<std::string_view>()(words));
    const bool open = ImGui::TreeNodeEx(id.c_str(), flags | ImGuiTreeNodeFlags_SpanFullWidth);
    ImGui::SameLine();
    text(words);
    return open;
}

bool begin_table(const char* id, std::initializer_list<Column> columns, ImGuiTableFlags flags) {
    flags |= ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX | ImGuiTableFlags_NoSavedSettings;
    if (!ImGui::BeginTable(id, static_cast<int>(columns.size()), flags)) return false;
    for (const Column& column : columns) {
        ImGui::TableSetupColumn(column.title,
                                column.width > 0 ? ImGuiTableColumnFlags_WidthFixed
                                                 : ImGuiTableColumnFlags_WidthStretch,
                                column.width > 0 ? column.width * ImGui::GetFontSize() : 1);
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableHeadersRow();
    return true;
}

Canvas::Canvas(float height) {
    const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x);
    high = {low.x + width, low.y + height};
    ImGui::Dummy({width, height});
    hovered = ImGui::IsItemHovered();
    draw.AddRectFilled(low, high, colour::faded(colour::grey, 28), 3);
    draw.PushClipRect(low, high, true);
}

float Canvas::x(double share) const {
    return low.x + (high.x - low.x) * static_cast<float>(std::clamp(share, -1.0, 2.0));
}

float Canvas::y(double share) const {
    return high.y - 1 - (high.y - low.y - 2) * static_cast<float>(std::clamp(share, 0.0, 1.0));
}

std::string bytes_text(double bytes) {
    constexpr double kilo = 1024;
    if (bytes < kilo) return fmt::format("{:.0f} B", bytes);
    if (bytes < kilo * kilo) return fmt::format("{:.1f} KB", bytes / kilo);
    return fmt::format("{:.1f} MB", bytes / kilo / kilo);
}

}  // namespace ft::panels::widgets
