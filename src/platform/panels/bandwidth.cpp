#include <algorithm>
#include <map>
#include <span>

#include "foretick/platform/panels.hpp"
#include "foretick/session/history.hpp"
#include "platform/panels/widgets.hpp"

namespace ft::panels {

using namespace widgets;

namespace {

/// A class, the messages, or the overhead.
struct Heading {
    std::string title;
    Cost sum;
    std::vector<const Cost*> costs;
};

void add(Cost& sum, const Cost& cost) {
    sum.bits += cost.bits;
    sum.bits_per_second += cost.bits_per_second;
}

Cost sum_of(std::span<const Cost> costs) {
    Cost sum;
    for (const Cost& cost : costs) add(sum, cost);
    return sum;
}

/// Costliest first.
std::vector<Heading> headings_of(std::span<const Cost> costs) {
    std::map<std::string, Heading> by_title;
    for (const Cost& cost : costs) {
        const char* classless = cost.name.empty() ? "(overhead)" : "(messages)";
        Heading& heading = by_title[cost.class_name.empty() ? classless : cost.class_name];
        add(heading.sum, cost);
        heading.costs.push_back(&cost);
    }
    std::vector<Heading> headings;
    for (auto& [title, heading] : by_title) headings.emplace_back(std::move(heading)).title = title;
    std::ranges::stable_sort(headings, std::greater{},
                             [](const Heading& it) { return it.sum.bits; });
    return headings;
}

std::string_view title_of(const Cost& cost) {
    if (!cost.name.empty()) return cost.name;
    switch (cost.kind) {
        case CostKind::record: return "spawns, ends and masks";
        case CostKind::motion: return "widths";
        case CostKind::predicted: return cost.class_name.empty() ? "verdicts" : "membership";
        case CostKind::session: return "greetings and checks";
        case CostKind::framing: return "ticks and padding";
        case CostKind::transport: return "headers and acks";
        case CostKind::pieces: return "resent or unfinished";
        default: return "unknown";
    }
}

std::string rate_text(const Cost& cost) {
    return bytes_text(static_cast<double>(cost.bits_per_second) / 8) + "/s";
}

void figures(const Cost& cost, const Cost& all, ImU32 bar) {
    const auto bits = static_cast<double>(cost.bits);
    number_cell(cost.count != 0 ? fmt::format("{:.1f}", bits / static_cast<double>(cost.count))
                                : "");
    number_cell(rate_text(cost), cost.bits_per_second != 0 ? 0 : colour::grey);
    number_cell(bytes_text(bits / 8));
    ImGui::TableNextColumn();
    const double share = bits / std::max(1.0, static_cast<double>(all.bits));
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x * static_cast<float>(share);
    ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + width, low.y + ImGui::GetFontSize()},
                                              bar, 2);
    right_aligned_text(fmt::format("{:.1f}%", 100 * share));
}

void rows(const Heading& heading, const Cost& all) {
    ImGui::TableNextColumn();
    const bool open = tree_node(heading.title, ImGuiTreeNodeFlags_DefaultOpen);
    ImGui::TableNextColumn();
    figures(heading.sum, all, colour::faded(colour::blue, 170));
    if (!open) return;
    for (const Cost* cost : heading.costs) {
        ImGui::TableNextColumn();
        text(title_of(*cost), cost->name.empty() ? colour::grey : 0);
        cell(to_string(cost->kind), colour::grey);
        figures(*cost, all, colour::faded(colour::blue, 80));
    }
    ImGui::TreePop();
}

}  // namespace

void bandwidth(const History& history) {
    // What the server sends comes first, since it is the most.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID("shows sent");
    bool sent = storage.GetBool(key, history.of_server);
    const std::string sent_label = "Sent " + rate_text(sum_of(history.sent)) + "###sent";
    const std::string received_label = "Received " + rate_text(sum_of(history.received)) + "###got";
    if (ImGui::RadioButton(sent_label.c_str(), sent)) sent = true;
    ImGui::SameLine(ImGui::GetFontSize() * 13);
    if (ImGui::RadioButton(received_label.c_str(), !sent)) sent = false;
    storage.SetBool(key, sent);

    const std::vector<Cost>& costs = sent ? history.sent : history.received;
    if (!begin_table(
            "costs",
            {{"What"}, {"As", 6}, {"Bits each", 5}, {"Now", 5.5F}, {"In all", 4.5F}, {"Share", 6}},
            ImGuiTableFlags_ScrollY))
        return;
    const Cost all = sum_of(costs);
    for (const Heading& heading : headings_of(costs)) rows(heading, all);
    ImGui::EndTable();
}

}  // namespace ft::panels
