#include "inspect_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "page.hpp"
#include "plot.hpp"

namespace command {
namespace {

constexpr std::size_t max_bars = 20;

std::string size_text(double bytes) {
    if (bytes < 1000) return fmt::format("{:.0f} B", std::ceil(bytes));
    return bytes < 1e6 ? fmt::format("{:.1f} kB", bytes / 1e3)
                       : fmt::format("{:.1f} MB", bytes / 1e6);
}

std::string per_second_plot(std::string_view title, const std::vector<std::uint64_t>& amounts,
                            const ft::ReplayInfo& info, std::size_t colour) {
    Course course{.colour = colour};
    for (std::size_t second = 0; second < amounts.size(); ++second)
        extend(course, {static_cast<double>(second), static_cast<double>(amounts[second])});
    return time_plot(title, {course}, info.seconds());
}

void add_bars(Page& page, std::string_view title, std::vector<Bar> bars) {
    if (bars.empty()) return;
    const std::size_t count = bars.size();
    bars.resize(std::min(count, max_bars));
    page.add(bar_plot(
        count > max_bars ? fmt::format("{}: {} of {}", title, max_bars, count) : std::string(title),
        bars));
}

void add_costs(Page& page, std::string_view title, std::span<const ft::ReplayCost> costs) {
    double total = 0;
    for (const ft::ReplayCost& cost : costs) total += static_cast<double>(cost.bits);
    std::vector<Bar> bars;
    for (const ft::ReplayCost& cost : costs) {
        const auto bits = static_cast<double>(cost.bits);
        bars.push_back(
            {cost.name, bits,
             fmt::format("{}, {:.0f}%", size_text(bits / 8), 100 * bits / std::max(total, 1.0))});
    }
    add_bars(page, title, std::move(bars));
}

std::string cause_of(const ft::RecordedCorrection& correction) {
    if (correction.class_name.empty()) return "commands";
    return correction.field.empty() ? correction.class_name
                                    : correction.class_name + "." + correction.field;
}

void add_corrections(Page& page, const ft::ReplayInfo& info, const ft::ReplaySummary& summary) {
    std::vector<std::uint64_t> per_second(summary.traffic.size() + 1);
    std::map<std::string, double> by_cause;
    std::vector<Page::Row> rows;
    for (const ft::RecordedCorrection& each : summary.corrections) {
        const double at = static_cast<double>(each.tick - info.first_tick) / info.tick_rate;
        ++per_second[static_cast<std::size_t>(
            std::clamp(at, 0.0, static_cast<double>(summary.traffic.size())))];
        ++by_cause[cause_of(each)];
        rows.push_back({fmt::format("{:.3f}s", at), fmt::to_string(each.tick.number),
                        cause_of(each), each.predicted, each.server});
    }
    if (summary.correction_count > summary.corrections.size())
        page.warning(fmt::format("These are the first {}.", summary.corrections.size()));
    page.add(per_second_plot("Corrections a second", per_second, info, 1));
    if (rows.empty()) return;

    std::vector<Bar> bars;
    bars.reserve(by_cause.size());
    for (const auto& [cause, count] : by_cause)
        bars.push_back({cause, count, fmt::to_string(count)});
    std::ranges::sort(bars, std::greater{}, &Bar::size);
    add_bars(page, "Causes", std::move(bars));
    page.table({"time", "tick", "cause", "predicted", "on the server"}, rows);
}

}  // namespace

std::string inspect_page(std::string_view name, const ft::ReplayInfo& info,
                         const ft::ReplaySummary& summary) {
    const bool is_of_server = info.player == ft::PlayerId::none;
    Page page(std::string(name), fmt::format("A replay of {}, recorded on {}.", info.game,
                                             is_of_server ? "the server" : "a client"));
    if (info.cut_short)
        page.warning("The file was cut short. This is the part that can be played.");
    page.facts(
        {{"Length", fmt::format("{:.1f} s", info.seconds())},
         {"Ticks", fmt::to_string(info.ticks)},
         {"Tick rate", fmt::format("{} Hz", info.tick_rate)},
         {"Size", size_text(static_cast<double>(info.bytes))},
         {"Corrections", is_of_server ? "not known" : fmt::to_string(summary.correction_count)}});

    page.heading("Traffic");
    page.note("What went into the file, compressed and with its checkpoints.");
    page.add(per_second_plot("Bytes a second", summary.traffic, info, 0));

    page.heading("Where the bytes went");
    page.note("Before compression, and without checkpoints.");
    add_costs(page, "Costliest classes", summary.classes);
    add_costs(page, "Costliest fields", summary.fields);
    add_costs(page, "Costliest calls and events", summary.messages);

    page.heading("Corrections");
    if (is_of_server)
        page.note("A server is never corrected. Record on a client to see its corrections.");
    else
        add_corrections(page, info, summary);
    return page.html();
}

}  // namespace command
