#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

enum class Bound : std::uint8_t { none, under, over, at_least, exactly, within };

/// What a benchmark measured, and its target.
struct Figure {
    std::string_view key;
    double value;
    Bound bound = Bound::none;
    double target = 0;
    double margin = 0;  ///< For `Bound::within`.

    [[nodiscard]] bool holds() const {
        if (bound == Bound::none) return true;
        if (bound == Bound::within) return std::abs(value - target) <= margin * (1 + 1e-9);
        if (bound == Bound::exactly) return value == target;
        if (bound == Bound::at_least) return value >= target;
        return bound == Bound::under ? value < target : value > target;
    }

    [[nodiscard]] std::string goal() const {
        if (bound == Bound::none) return "none";
        if (bound == Bound::within) return fmt::format("within {:.4g} of {}", margin, target);
        constexpr std::array words{"", "under", "over", "at least", "exactly"};
        return fmt::format("{} {}", words.at(static_cast<std::size_t>(bound)), target);
    }
};

/// Names each missed target on the standard error, and returns the program's exit status.
inline int judge(std::string_view program, const std::vector<Figure>& figures) {
    int status = 0;
    for (const Figure& figure : figures) {
        if (figure.holds()) continue;
        fmt::print(stderr, "{}: {} should be {}\n", program, figure.key, figure.goal());
        status = 1;
    }
    return status;
}
