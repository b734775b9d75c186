#include "data/curve_layout.hpp"

#include <algorithm>

#include "data/headings.hpp"
#include "data/number.hpp"

namespace ft::detail::data {
namespace {

std::vector<ColumnSurvey> survey(const Table& table) {
    std::vector<ColumnSurvey> columns(table.headings.size());
    for (const Row& row : table.rows) {
        for (const Cell& cell : row.cells) {
            if (cell.column >= columns.size()) columns.resize(cell.column + 1);
            ColumnSurvey& column = columns[cell.column];
            column.is_filled = true;
            column.has_number = column.has_number || is_number(cell.text);
        }
    }
    return columns;
}

/// The first column in use, unless that is clearly one of values and the last is clearly not.
std::optional<Column> column_of_names(const Table& table,
                                      const std::vector<ColumnSurvey>& columns) {
    std::vector<Column> used;
    for (Column column = 0; column < columns.size(); ++column) {
        if (table.is_json() && heading::is_for_names(table.heading(column))) return column;
        if (columns[column].is_filled || !table.heading(column).empty()) used.push_back(column);
    }
    if (used.empty() || table.is_json()) return std::nullopt;
    const Column first = used.front();
    const Column last = used.back();
    const bool is_reversed =
        columns[first].has_number && (is_number(table.heading(first)) || used.size() == 2) &&
        columns[last].is_filled && !columns[last].has_number && !is_number(table.heading(last));
    if (is_reversed) return last;
    // With every name gone, the first values must not pass for names.
    return first > 0 && columns[first].has_number && is_number(table.heading(first)) ? first - 1
                                                                                     : first;
}

}  // namespace

std::optional<CurveLayout> curve_layout_of(const Table& table) {
    CurveLayout layout{.columns = survey(table)};
    const std::optional<Column> names = column_of_names(table, layout.columns);
    if (!names) return std::nullopt;
    layout.names = *names;
    std::vector<Column> words;
    for (const Cell& heading : table.headings) {
        if (heading.column == layout.names || heading.text.empty()) continue;
        if (is_number(heading.text))
            layout.keys.push_back(heading.column);
        else if (layout.columns[heading.column].has_number)
            words.push_back(heading.column);
    }
    if (layout.keys.empty()) {
        if (words.size() != 1) return std::nullopt;
        layout.keys = words;
        layout.is_constant = true;
    }
    return layout;
}

// A table of prices has one column of numbers, and a program's log may have nothing but numbers.
bool is_doubtful(const Table& table, const CurveLayout& layout) {
    const auto is_named = [&](const Row& row) {
        const Cell* name = row.at(layout.names);
        return name != nullptr && !is_number(name->text);
    };
    const auto has_number = [&](Column key) { return layout.columns[key].has_number; };
    if (std::ranges::none_of(layout.keys, has_number)) return true;
    if (layout.is_constant) {
        const auto is_constant = [&](const Row& row) {
            return row.cells.size() == 2 && is_named(row) && is_number(row.cells.back().text);
        };
        return table.is_json() ||
               std::ranges::count_if(table.rows, is_constant) * 2 <= std::ssize(table.rows);
    }
    if (table.heading(layout.names) == heading::corner) return false;
    const auto headed =
        std::ranges::count_if(table.headings, [](const Cell& cell) { return !cell.text.empty(); });
    return std::ranges::none_of(table.rows, is_named) || std::ssize(layout.keys) * 2 < headed - 1;
}

}  // namespace ft::detail::data
