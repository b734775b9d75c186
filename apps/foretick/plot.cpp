#include "plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "output.hpp"
#include "page.hpp"

namespace command {
namespace {

using Changes = std::span<const Course::Change>;

constexpr double plot_width = 1060;
constexpr double plot_height = 190;
constexpr std::size_t palette_size = 6;
constexpr double largest_value = 1e300;  // So that a range does not overflow.

/// Maps values to pixels.
struct Axis {
    double low;
    double high;
    double first_pixel;
    double last_pixel;

    [[nodiscard]] double pixel(double value) const {
        const double share = (std::clamp(value, low, high) - low) / (high - low);
        return std::round(std::lerp(first_pixel, last_pixel, share));
    }

    /// At most `most` + 1 multiples of 1, 2 or 5 times a power of ten.
    [[nodiscard]] std::vector<double> marks(int most) const {
        const double least = (high - low) / most;
        const double power = std::pow(10, std::floor(std::log10(least)));
        const double times = least / power;
        const double step = power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
        std::vector<double> values;
        for (int i = 0; i <= most; ++i) {
            const double value = (std::ceil(low / step) + i) * step;
            if (value <= high) values.push_back(value);
        }
        return values;
    }
};

/// It includes zero, so that heights can be compared.
Axis value_axis(const std::vector<Course>& courses) {
    double low = 0;
    double high = 0;
    for (const Course& course : courses) {
        for (const Course::Change& change : course.changes) {
            if (!(std::abs(change.value) < largest_value)) continue;
            low = std::min(low, change.value);
            high = std::max(high, change.value);
        }
    }
    return {low, high - low > 1e-9 ? high + (high - low) / 20 : low + 1, plot_height - 24, 8};
}

std::string grid(const Axis& time, const Axis& value) {
    std::string svg;
    for (const double mark : value.marks(5)) {
        svg += fmt::format(R"(<path class="rule" d="M{} {}H{}"/>)", time.first_pixel,
                           value.pixel(mark), time.last_pixel);
        svg += svg_text(time.first_pixel - 8, value.pixel(mark) + 4,
                        R"(class="faint" text-anchor="end")", fmt::format("{:g}", mark), 9);
    }
    for (const double mark : time.marks(12))
        svg += svg_text(time.pixel(mark), plot_height - 4, R"(class="faint" text-anchor="middle")",
                        fmt::format("{:g}s", mark), 10);
    return svg;
}

/// Visits each run of changes that fall on one pixel.
void for_each_column(Changes changes, const Axis& time, const auto& visit) {
    while (!changes.empty()) {
        const double x = time.pixel(changes[0].seconds);
        const auto next = std::ranges::find_if(
            changes, [&](const Course::Change& each) { return time.pixel(each.seconds) != x; });
        const auto size = static_cast<std::size_t>(next - changes.begin());
        visit(changes.first(size));
        changes = changes.subspan(size);
    }
}

std::string path_of(Changes changes, const Axis& time, const Axis& value) {
    const auto height = [&](const Course::Change& change) {
        return value.pixel(std::isnan(change.value) ? 0 : change.value);
    };
    if (changes.empty()) return {};
    std::string path = fmt::format("M{} {}", time.pixel(changes[0].seconds), height(changes[0]));
    for_each_column(changes, time, [&](Changes column) {
        const auto [top, bottom] = std::ranges::minmax(column, {}, height);
        path += fmt::format("H{}", time.pixel(column[0].seconds));
        if (column.size() > 1) path += fmt::format("V{}V{}", height(top), height(bottom));
        path += fmt::format("V{}", height(column.back()));
    });
    return fmt::format("{}H{}", path, time.last_pixel);
}

std::string figure(std::string_view title, std::string_view legend, double height,
                   std::string_view svg) {
    return fmt::format(R"(<figure><figcaption>{0}{1}</figcaption><svg role="img" aria-label="{0}" )"
                       R"(viewBox="0 0 {2} {3}">{4}</svg></figure>{5})",
                       escaped(title), legend, plot_width, height, svg, '\n');
}

}  // namespace

void extend(Course& course, Course::Change change) {
    constexpr std::size_t most_changes = 16'384;
    constexpr double spans = 2048;  // More than a plot has pixels.
    std::vector<Course::Change>& changes = course.changes;
    // A value that held for no time is not worth a line.
    if (!changes.empty() && changes.back().seconds == change.seconds) changes.pop_back();
    changes.push_back(change);
    if (changes.size() < most_changes) return;
    std::vector<Course::Change> thinned;
    for_each_column(changes, {0, change.seconds, 0, spans}, [&](Changes column) {
        const auto [low, high] = std::ranges::minmax(column, {}, &Course::Change::value);
        for (const double value : {low.value, high.value, column.back().value})
            thinned.push_back({column[0].seconds, value});
    });
    changes = std::move(thinned);
}

std::string time_plot(std::string_view title, const std::vector<Course>& courses, double seconds) {
    const Axis time{0, std::max(seconds, 0.001), 72, plot_width - 24};
    const Axis value = value_axis(courses);
    std::string svg = grid(time, value);
    std::string legend;
    for (const Course& course : courses) {
        // The first is a wide band, so that it still shows where the others agree with it.
        const bool is_band = courses.size() > 1 && &course == courses.data();
        svg += fmt::format(R"(<path class="{}" fill="none" stroke="currentColor" {} d="{}"/>)",
                           colour_class(course.colour),
                           is_band ? R"(stroke-width="7" opacity=".4")" : R"(stroke-width="1.8")",
                           path_of(course.changes, time, value));
        if (!course.name.empty())
            legend += fmt::format(R"(<span class="{}">&#9632; {}</span>)",
                                  colour_class(course.colour), escaped(course.name));
    }
    return figure(title, legend, plot_height, svg);
}

std::string bar_plot(std::string_view title, const std::vector<Bar>& bars) {
    constexpr double start = 290;
    constexpr double room = plot_width - start - 170;
    constexpr double pitch = 24;
    double longest = 0;
    for (const Bar& bar : bars) longest = std::max(longest, bar.size);
    std::string svg;
    double y = 8;
    for (const Bar& bar : bars) {
        const double length = std::ceil(longest > 0 ? bar.size / longest * room : 0);
        svg += svg_text(start - 10, y + 13, R"(text-anchor="end")", bar.name, 38);
        svg += fmt::format(
            R"(<rect class="c0" fill="currentColor" x="{}" y="{}" width="{}" height="16" rx="2"/>)",
            start, y, length);
        svg += svg_text(start + length + 8, y + 13, R"(class="faint")", bar.label, 24);
        y += pitch;
    }
    return figure(title, "", y, svg);
}

std::string svg_text(double x, double y, std::string_view attributes, std::string_view text,
                     std::size_t room) {
    const std::string whole = printable(text);
    std::size_t characters = 0;
    const auto cut = std::ranges::find_if(whole, [&](char byte) {
        const bool continues = (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
        return !continues && ++characters > room;
    });
    std::string content = escaped(std::string(whole.begin(), cut));
    if (cut != whole.end()) content += fmt::format("&#8230;<title>{}</title>", escaped(whole));
    return fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", x, y, attributes, content);
}

std::string colour_class(std::size_t colour) { return fmt::format("c{}", colour % palette_size); }

}  // namespace command
