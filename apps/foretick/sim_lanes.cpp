#include "sim_lanes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include "plot.hpp"

namespace command {
namespace {

using Kind = ft::ScenarioMessage::Kind;

constexpr double margin = 76;  // For the times.
constexpr double lane_width = 370;
constexpr double gutter = 230;
constexpr double line_height = 18;
constexpr double head_height = 36;
constexpr std::size_t line_room = 52;

/// A moment at which something happens. Rows are as high as their text, not as their time.
struct Row {
    double top = 0;
    std::map<std::string_view, std::vector<const ft::TimelineEntry*>> cards;  // By view.
};

class Drawing {
public:
    /// The first client stands left of the server, as in the text timeline.
    explicit Drawing(std::vector<std::string> views) : views_(std::move(views)) {
        if (views_.size() > 1) std::swap(views_[0], views_[1]);
    }

    void add(const ft::TimelineEntry& entry) {
        rows_[entry.at].cards[entry.view].push_back(&entry);
    }

    void add(const ft::ScenarioMessage& message) {
        rows_.try_emplace(message.sent);
        rows_.try_emplace(message.arrived);
        arrows_[{message.player, message.kind == Kind::request, message.sent, message.arrived}]
            .push_back(&message);
    }

    std::string figure() {
        const double height = lay_out();
        const double width = left_of(views_.back()) + lane_width + 1;
        std::string svg;
        for (const std::string& view : views_) svg += lane(view, height);
        for (const auto& [route, messages] : arrows_) svg += arrow(messages);
        for (const auto& [at, row] : rows_) {
            svg +=
                svg_text(margin - 10, row.top + line_height, R"(class="faint" text-anchor="end")",
                         fmt::format("{:.3f}s", ft::to_seconds(at)), 10);
            for (const auto& [view, entries] : row.cards) svg += card(view, row.top, entries);
        }
        return fmt::format(R"(<figure id="lanes"><svg width="{}" height="{}">{}</svg></figure>)",
                           width, height, svg);
    }

private:
    using Messages = std::vector<const ft::ScenarioMessage*>;

    double lay_out() {
        double top = head_height + 8;
        for (auto& [at, row] : rows_) {
            std::size_t lines = 1;
            for (const auto& [view, entries] : row.cards) lines = std::max(lines, entries.size());
            row.top = top;
            top += static_cast<double>(lines) * line_height + 22;
        }
        return top;
    }

    [[nodiscard]] double left_of(std::string_view view) const {
        const auto place = std::ranges::find(views_, view) - views_.begin();
        return margin + static_cast<double>(place) * (lane_width + gutter);
    }

    [[nodiscard]] std::string lane(const std::string& view, double height) const {
        const double left = left_of(view);
        return fmt::format(R"(<path class="rule" d="M{0} {1}V{2}M{3} {1}V{2}"/>)", left,
                           head_height, height, left + lane_width) +
               svg_text(left + lane_width / 2, 22, R"(class="strong" text-anchor="middle")",
                        view == "server" ? view : "client of " + view, line_room);
    }

    [[nodiscard]] std::string card(std::string_view view, double top,
                                   const std::vector<const ft::TimelineEntry*>& entries) const {
        static const std::map<std::string_view, std::string_view> tones{
            {"do", "strong"},    {"predicted", "c0"}, {"confirmed", "good"},
            {"rejected", "bad"}, {"refused", "bad"},  {"corrected", "warn"},
            {"cue", "faint"},    {"tag", "faint"},    {"montage", "faint"}};
        std::string svg = fmt::format(
            R"(<rect class="card" x="{}" y="{}" width="{}" height="{}" rx="5"/>)", left_of(view),
            top, lane_width, static_cast<double>(entries.size()) * line_height + 9);
        for (const ft::TimelineEntry* entry : entries) {
            const auto tone = tones.find(entry->kind);
            svg += svg_text(left_of(view) + 10, top += line_height,
                            tone != tones.end() ? fmt::format(R"(class="{}")", tone->second) : "",
                            entry->actor + ": " + entry->text, line_room);
        }
        return svg;
    }

    /// For all that left one machine together and arrived together.
    [[nodiscard]] std::string arrow(const Messages& messages) const {
        const ft::ScenarioMessage& first = *messages[0];
        const bool is_request = first.kind == Kind::request;
        const double from = left_of(is_request ? std::string_view(first.player) : "server");
        const double to = left_of(is_request ? "server" : std::string_view(first.player));
        const double x = from < to ? from + lane_width : from;
        const double y = rows_.at(first.sent).top + (is_request ? 9 : 20);
        const double dx = (from < to ? to : to + lane_width) - x;
        const double dy = rows_.at(first.arrived).top + (is_request ? 9 : 20) - y;

        constexpr std::array tones{"c0", "good", "bad", "warn"};
        Kind gravest = first.kind;
        std::string label;
        for (const ft::ScenarioMessage* each : messages) {
            if (gravest != Kind::rejection && each->kind != Kind::acceptance) gravest = each->kind;
            label += (label.empty() ? "" : ", ") + each->text;
        }
        // Drawn along its own axis, and turned over when it points left so that its label reads.
        const double length = std::round(std::copysign(std::hypot(dx, dy), dx));
        const double back = std::copysign(9, -dx);
        // An answer often crosses a request early on, so its label is further along.
        const double along = dy == 0 ? length / 2 : length * 0.62;
        return fmt::format(
            R"svg(<g class="message {}" transform="translate({} {}) rotate({:.2f})">)svg"
            R"(<path stroke="currentColor" fill="currentColor" d="M0 0H{}l{} -3v6L{} 0"/>{}</g>)",
            tones.at(static_cast<std::size_t>(gravest)), x, y,
            std::atan(dy / dx) * 180 / std::numbers::pi, length, back, length,
            svg_text(along, -5, R"(text-anchor="middle")", label, 30));
    }

    std::vector<std::string> views_;
    std::map<ft::Duration, Row> rows_;
    std::map<std::tuple<std::string_view, bool, ft::Duration, ft::Duration>, Messages> arrows_;
};

}  // namespace

bool Lanes::has_lane(const std::string& view) {
    if (std::ranges::count(views_, view) != 0) return true;
    if (views_.size() > max_clients) {
        has_more_clients_ = true;
        return false;
    }
    views_.push_back(view);
    return true;
}

void Lanes::add(const ft::TimelineEntry& entry) {
    if (!has_lane(entry.view)) return;
    if (entries_.size() < max_entries)
        entries_.push_back(entry);
    else
        end_ = std::min(end_, entry.at);
}

void Lanes::add(const ft::ScenarioMessage& message) {
    if (!has_lane(message.player)) return;
    if (messages_.size() < max_entries)
        messages_.push_back(message);
    else
        end_ = std::min(end_, message.sent);
}

std::string Lanes::figure() const {
    Drawing drawing(views_);
    for (const ft::TimelineEntry& entry : entries_) {
        if (entry.at <= end_) drawing.add(entry);
    }
    for (const ft::ScenarioMessage& message : messages_) {
        if (message.sent <= end_) drawing.add(message);
    }
    return drawing.figure();
}

std::vector<std::string> Lanes::omissions() const {
    std::vector<std::string> sentences;
    if (has_more_clients_)
        sentences.push_back(fmt::format("Only {} clients have a lane.", max_clients));
    if (end_ != ft::Duration::max())
        sentences.push_back(fmt::format("The lanes are full at {:.3f}s, with {} lines or messages.",
                                        ft::to_seconds(end_), max_entries));
    return sentences;
}

}  // namespace command
