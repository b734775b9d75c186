#include "data/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/limits.hpp"

namespace ft::detail::data {

const Cell* Row::at(Column column) const {
    const auto found = std::ranges::find(cells, column, &Cell::column);
    return found == cells.end() ? nullptr : &*found;
}

std::string_view Table::heading(Column column) const {
    return column < headings.size() ? headings[column].text : std::string_view();
}

bool Table::add(const Row& row, Findings& findings) {
    if (row.cells.empty()) return true;
    cell_count_ += row.cells.size();
    if (rows.size() == max_rows || cell_count_ > max_cells) {
        findings.error(row.line(), fmt::format("the table is past the limit of {} rows or {} cells",
                                               max_rows, max_cells));
        return false;
    }
    rows.push_back(row);
    return true;
}

std::string_view Table::keep(std::string_view text) {
    if (text.empty()) return {};
    char* copy = static_cast<char*>(kept_->allocate(text.size(), 1));
    std::ranges::copy(text, copy);
    return {copy, text.size()};
}

}  // namespace ft::detail::data
