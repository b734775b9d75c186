#pragma once

#include "figure.hpp"
#include "program.hpp"

/// Prints the figures, as a line of JSON or beside their targets, and returns the exit status.
inline int report(std::string_view program, const std::vector<Figure>& figures, bool json) {
    const int status = judge(program, figures);
    nlohmann::ordered_json line;
    for (const Figure& figure : figures) {
        line[std::string(figure.key)] = rounded(figure.value);
        if (!json)
            fmt::print("  {:<24}{:>10.4f}   target: {}\n", figure.key, figure.value, figure.goal());
    }
    if (json) fmt::print("{}\n", line.dump());
    return status;
}
