#include <algorithm>
#include <cmath>
#include <span>

#include "foretick/platform/panels.hpp"
#include "foretick/session/history.hpp"
#include "platform/panels/widgets.hpp"

namespace ft::panels {

using namespace widgets;

namespace {

constexpr double seconds_shown = to_seconds(reading_interval) * max_history_readings;
constexpr int graph_count = 5;

struct Series {
    std::string_view name;
    ImU32 colour;
    double (*value)(const Reading&);
};

struct Unit {
    std::string (*text)(double);
    double least_top;  ///< So that noise does not fill the graph.
};

constexpr Unit milliseconds{[](double s) { return fmt::format("{:.0f} ms", s * 1000); }, 0.02};
constexpr Unit percent{[](double share) { return fmt::format("{:.1f}%", share * 100); }, 0.05};
constexpr Unit per_second{[](double rate) { return fmt::format("{:.0f}/s", rate); }, 10};
constexpr Unit traffic{[](double rate) { return bytes_text(rate) + "/s"; }, 1024};

/// The least of 1, 2, 4, 8 and so on times the unit's top that holds every value.
double top_of(std::span<const Reading> readings, const Unit& unit, std::span<const Series> all) {
    double most = unit.least_top;
    for (const Series& series : all) {
        for (const Reading& reading : readings) most = std::max(most, series.value(reading));
    }
    return unit.least_top * std::exp2(std::ceil(std::log2(most / unit.least_top)));
}

float x_of(const Canvas& canvas, const Reading& reading, const Reading& newest) {
    return canvas.x(1 - to_seconds(newest.time - reading.time) / seconds_shown);
}

void plot(const Canvas& canvas, std::span<const Reading> readings, const Series& series,
          double top) {
    std::vector<ImVec2> points;
    points.reserve(readings.size());
    for (const Reading& reading : readings) {
        points.emplace_back(x_of(canvas, reading, readings.back()),
                            canvas.y(series.value(reading) / top));
    }
    // Smoothed edges would show as seams between the slices.
    const ImDrawListFlags flags = canvas.draw.Flags;
    canvas.draw.Flags &= ~ImDrawListFlags_AntiAliasedFill;
    for (std::size_t i = 1; i < points.size(); ++i) {
        canvas.draw.AddQuadFilled(points[i - 1], points[i], {points[i].x, canvas.high.y},
                                  {points[i - 1].x, canvas.high.y},
                                  colour::faded(series.colour, 40));
    }
    canvas.draw.Flags = flags;
    canvas.draw.AddPolyline(points.data(), static_cast<int>(points.size()), series.colour, 0, 1.5F);
}

void show_pointed(const Canvas& canvas, std::span<const Reading> readings, const Unit& unit,
                  std::span<const Series> all) {
    const Reading& pointed = *std::ranges::min_element(readings, {}, [&](const Reading& reading) {
        return std::abs(x_of(canvas, reading, readings.back()) - ImGui::GetMousePos().x);
    });
    const float x = x_of(canvas, pointed, readings.back());
    canvas.draw.AddLine({x, canvas.low.y}, {x, canvas.high.y}, colour::grey);
    std::string line = fmt::format("tick {}", pointed.tick.number);
    for (const Series& series : all)
        line += fmt::format(", {} {}", series.name, unit.text(series.value(pointed)));
    tooltip(line);
}

void graph(std::span<const Reading> readings, float height, const Unit& unit,
           std::initializer_list<Series> all) {
    for (const Series& series : all) {
        text(fmt::format("{} {}  ", series.name, unit.text(series.value(readings.back()))),
             series.colour);
        ImGui::SameLine();
    }
    const double top = top_of(readings, unit, all);
    right_aligned_text("up to " + unit.text(top), colour::grey);

    const Canvas canvas(height);
    const ImU32 grid = colour::faded(colour::grey, 36);
    canvas.draw.AddLine({canvas.low.x, canvas.y(0.5)}, {canvas.high.x, canvas.y(0.5)}, grid);
    for (int sixth = 1; sixth < 6; ++sixth) {
        const float x = canvas.x(sixth / 6.0);
        canvas.draw.AddLine({x, canvas.low.y}, {x, canvas.high.y}, grid);
    }
    for (const Series& series : all) plot(canvas, readings, series, top);
    if (canvas.hovered) show_pointed(canvas, readings, unit, all);
}

template <auto member>
double number(const Reading& reading) {
    return reading.*member;
}

template <auto member>
double seconds(const Reading& reading) {
    return to_seconds(reading.*member);
}

}  // namespace

void graphs(const History& history) {
    const std::vector<Reading>& readings = history.readings;
    if (readings.empty()) return text("No readings yet.", colour::grey);
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const float share = (ImGui::GetContentRegionAvail().y - line) / graph_count;
    const float height =
        std::floor(std::clamp(share - line - ImGui::GetStyle().ItemSpacing.y, 2 * line, 8 * line));
    graph(readings, height, milliseconds,
          {{"Round trip", colour::blue, seconds<&Reading::round_trip>},
           {"Jitter", colour::violet, seconds<&Reading::jitter>}});
    graph(readings, height, percent, {{"Loss", colour::red, number<&Reading::loss>}});
    graph(readings, height, milliseconds, {{"Lead", colour::green, seconds<&Reading::lead>}});
    graph(readings, height, traffic,
          {{"Sent", colour::amber, number<&Reading::bytes_sent>},
           {"Received", colour::blue, number<&Reading::bytes_received>}});
    graph(readings, height, per_second,
          {history.of_server
               ? Series{"Missing inputs", colour::amber, number<&Reading::inputs_missing>}
               : Series{"Corrections", colour::amber, number<&Reading::corrections>}});
    text(fmt::format("{:.0f} s ago", seconds_shown), colour::grey);
    ImGui::SameLine();
    right_aligned_text("now", colour::grey);
}

}  // namespace ft::panels
