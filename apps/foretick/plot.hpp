#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Figures for a `Page`. Each takes plain text and gives markup.

namespace command {

/// A value that holds from one change to the next.
struct Course {
    struct Change {
        double seconds = 0;
        double value = 0;
    };

    std::string name;
    std::vector<Change> changes;  ///< In order of time.
    std::size_t colour = 0;
};

/// Adds a change. A course that has grown long is thinned to its peaks, so its size is bounded.
void extend(Course& course, Course::Change change);

/// The courses from time zero to `seconds`. Changes closer than a pixel are drawn as their range.
std::string time_plot(std::string_view title, const std::vector<Course>& courses, double seconds);

struct Bar {
    std::string name;
    double size = 0;
    std::string label;
};

std::string bar_plot(std::string_view title, const std::vector<Bar>& bars);

/// An SVG `text` with these attributes. Past `room` characters it is cut, and whole in a tooltip.
std::string svg_text(double x, double y, std::string_view attributes, std::string_view text,
                     std::size_t room);

/// The class that gives the nth colour of the palette.
std::string colour_class(std::size_t colour);

}  // namespace command
