#pragma once

#include <optional>
#include <string_view>

namespace ft::detail::data {

/// What a cell's text is worth under each convention. `1.5` has only the first reading, `1,5` only
/// the second, `15` the same under both, and `1,500` two that differ.
struct Readings {
    std::optional<double> with_point;
    std::optional<double> with_comma;

    [[nodiscard]] bool any() const { return with_point || with_comma; }
    [[nodiscard]] bool differ() const {
        return with_point && with_comma && *with_point != *with_comma;
    }
};

/// All of the text, as C writes a number, whatever the locale.
std::optional<double> parse_real(std::string_view text);

/// Takes signs, brackets for a minus, exponents, and thousands that are set apart by the other
/// mark, a space or an apostrophe. Only finite numbers have a reading.
Readings readings_of(std::string_view text);

inline bool is_number(std::string_view text) { return readings_of(text).any(); }

}  // namespace ft::detail::data
