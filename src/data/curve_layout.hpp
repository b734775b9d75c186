#pragma once

#include <optional>
#include <vector>

#include "data/table.hpp"

namespace ft::detail::data {

/// What the cells of one column are like. One number is enough, which saves parsing all twice.
struct ColumnSurvey {
    bool is_filled = false;
    bool has_number = false;
};

/// The part that each column plays.
struct CurveLayout {
    std::vector<ColumnSurvey> columns;
    Column names = 0;
    std::vector<Column> keys;
    bool is_constant = false;  ///< The only key is a word.
};

/// Nothing if the table has no column of names, or none of values.
std::optional<CurveLayout> curve_layout_of(const Table& table);

/// Whether the table is as likely to be about something else.
bool is_doubtful(const Table& table, const CurveLayout& layout);

}  // namespace ft::detail::data
