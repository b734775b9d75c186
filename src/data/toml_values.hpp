#pragma once

#include <optional>
#include <vector>

#include "data/toml_fields.hpp"

// The values that many keys take. A time or a magnitude that is wrong reads as 1, so that its rule
// keeps its shape, and one mistake makes one error.

namespace ft::detail::data {

/// Text with a unit, in seconds.
std::optional<double> read_seconds(const Field& field);
/// A number or a table.
std::optional<Magnitude> read_magnitude(const Field& field);
/// Text with a unit, or a table.
std::optional<Magnitude> read_time(const Field& field);

using MagnitudeReader = std::optional<Magnitude> (*)(const Field&);

/// Or the word "infinite".
template <MagnitudeReader read>
std::optional<Magnitude> or_infinite(const Field& field) {
    return field.is_word("infinite") ? forever : read(field);
}

/// A table of names.
std::vector<Amount> read_amounts(const Field& field, MagnitudeReader read = read_magnitude);
/// Tags that must all be held, or a table.
TagQuery read_query(const Field& field);
Name read_audience(const Field& field);
void read_interpolation(const Field& field, Interpolation& target);

}  // namespace ft::detail::data
