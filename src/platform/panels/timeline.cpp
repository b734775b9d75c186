#include <algorithm>
#include <array>

#include "foretick/abilities/abilities.hpp"
#include "foretick/platform/panels.hpp"
#include "foretick/session/history.hpp"
#include "platform/panels/widgets.hpp"

namespace ft::panels {

using namespace widgets;

namespace {

constexpr int seconds_on_chart = 4;
constexpr int key_lanes = 5;

/// A key or a rollback.
struct Entry {
    Tick begin;
    Tick end;
    std::string what;
    std::string outcome;
    ImU32 colour = 0;
    const KeyLife* key = nullptr;
};

Entry entry_for(const KeyLife& key, const History& history) {
    Entry entry{key.stamp, history.tick, key.command, "waiting", colour::blue, &key};
    if (history.of_server)
        entry.what = fmt::format("player {}: {}", static_cast<unsigned>(key.player), key.command);
    if (!key.verdict) return entry;
    entry.end = key.caught_up.value_or(key.decided);
    entry.outcome = to_string(*key.verdict) + (key.sent ? "" : ", not sent");
    entry.colour = key.verdict == Verdict::accepted ? colour::green : colour::red;
    if (!key.sent) entry.colour = colour::grey;
    return entry;
}

/// Oldest first.
std::vector<Entry> entries_of(const History& history) {
    std::vector<Entry> entries;
    entries.reserve(history.keys.size() + history.rollbacks.size());
    for (const KeyLife& key : history.keys) entries.push_back(entry_for(key, history));
    for (const Rollback& rollback : history.rollbacks) {
        entries.push_back({rollback.from, rollback.to, rollback.cause,
                           fmt::format("rollback of {}", rollback.to - rollback.from),
                           rollback.correction ? colour::amber : colour::violet});
    }
    std::ranges::stable_sort(entries, {}, &Entry::begin);
    return entries;
}

/// Lanes for keys, one for rollbacks, and the ticks below them.
class Chart {
public:
    explicit Chart(const History& history)
        : rate_(std::max(1, history.tick_rate)), now_(history.tick) {
        const Tick first = now_ - seconds_on_chart * rate_;
        for (std::int64_t second = std::max<std::int64_t>(0, first.number / rate_);
             second * rate_ <= now_.number; ++second) {
            const float x = x_of({second * rate_});
            canvas_.draw.AddLine({x, canvas_.low.y}, {x, canvas_.high.y},
                                 colour::faded(colour::grey, 50));
            text_at({x + 4, top_of(key_lanes + 1)}, fmt::to_string(second * rate_), colour::grey);
        }
        lane_ends_.fill(canvas_.low.x);
    }

    void add(const Entry& entry) {
        const float left = x_of(entry.begin);
        const float right = std::max(left + 3, x_of(entry.end));
        if (right < canvas_.low.x) return;
        const int lane = entry.key != nullptr ? lane_from(left) : key_lanes;
        const ImVec2 low{left, top_of(lane)};
        const ImVec2 high{right, low.y + ImGui::GetFontSize()};
        canvas_.draw.AddRectFilled(low, high, colour::faded(entry.colour, 210), 2);
        if (canvas_.hovered && ImGui::IsMouseHoveringRect(low, high)) pointed_ = &entry;
        if (entry.key == nullptr) return;
        if (entry.key->verdict) {
            const float x = x_of(entry.key->decided) + 1;
            canvas_.draw.AddLine({x, low.y}, {x, high.y}, colour::ink);
        }
        // A label that would run into its neighbour is left to the tooltip.
        const bool room = lane_ends_[lane] <= std::max(left, canvas_.low.x);
        if (room) text_at({right + 4, low.y}, entry.what, entry.colour);
        const float label = room ? ImGui::CalcTextSize(entry.what.c_str()).x + 12 : 0;
        lane_ends_[lane] = std::max(lane_ends_[lane], right + label);
    }

    [[nodiscard]] const Entry* pointed() const { return pointed_; }

private:
    [[nodiscard]] float x_of(Tick tick) const {
        return canvas_.x(1 - static_cast<double>(now_ - tick) /
                                 static_cast<double>(seconds_on_chart * rate_));
    }
    [[nodiscard]] float top_of(int lane) const {
        return canvas_.low.y + 3 + static_cast<float>(lane) * lane_height_;
    }
    /// The first that is free from there on, or else the one that is free soonest.
    [[nodiscard]] int lane_from(float x) const {
        const auto wait = [&](float end) { return std::max(end, x); };
        return static_cast<int>(std::ranges::min_element(lane_ends_, {}, wait) -
                                lane_ends_.begin());
    }

    std::int64_t rate_;
    Tick now_;
    float lane_height_ = ImGui::GetTextLineHeightWithSpacing();
    Canvas canvas_{(key_lanes + 2) * lane_height_ + 3};
    std::array<float, key_lanes> lane_ends_{};
    const Entry* pointed_ = nullptr;
};

void chart(const History& history, const std::vector<Entry>& entries) {
    Chart bars(history);
    for (const Entry& entry : entries) bars.add(entry);
    if (const Entry* entry = bars.pointed()) tooltip(entry->what + ": " + entry->outcome);
}

void row(const Entry& entry) {
    const auto after = [&](Tick tick) { return fmt::format("{:+}", tick - entry.begin); };
    const KeyLife* key = entry.key;
    number_cell(fmt::to_string(entry.begin.number), colour::grey);
    cell(entry.what);
    cell(entry.outcome, entry.colour);
    number_cell(key != nullptr && key->verdict ? after(key->decided) : "");
    number_cell(key != nullptr && key->caught_up ? after(*key->caught_up) : "");
}

}  // namespace

void timeline(const History& history) {
    const std::vector<Entry> entries = entries_of(history);
    chart(history, entries);
    if (entries.empty()) return text("No commands or rollbacks yet.", colour::grey);
    if (!begin_table("entries",
                     {{"Tick", 3.5F}, {"What"}, {"Outcome", 10}, {"Decided", 4}, {"Caught up", 5}},
                     ImGuiTableFlags_ScrollY))
        return;
    std::for_each(entries.rbegin(), entries.rend(), row);
    ImGui::EndTable();
}

}  // namespace ft::panels
