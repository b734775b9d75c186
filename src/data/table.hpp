#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "data/findings.hpp"

namespace ft::detail::data {

using Column = std::uint32_t;

struct Cell {
    std::string_view text;  ///< Unquoted and trimmed.
    Column column = 0;
    Line line = 0;
};

struct Row {
    std::vector<Cell> cells;  ///< A CSV row's filled cells, or a JSON object's members. Never none.
    Column width = 0;         ///< In CSV, the number of cells with the empty ones.

    [[nodiscard]] Line line() const { return cells.front().line; }
    [[nodiscard]] const Cell* at(Column column) const;
};

/// The rows under a CSV file's header, or a JSON array of objects, whose members' names make the
/// header. It points into the text that it was read from.
class Table {
public:
    std::vector<Cell> headings;  ///< By column. Some may be empty.
    std::vector<Row> rows;
    char separator = 0;  ///< None for JSON.

    [[nodiscard]] bool is_json() const { return separator == 0; }
    [[nodiscard]] std::string_view heading(Column column) const;

    /// Adds a row unless it is empty. Past a limit, it reports that and returns false.
    bool add(const Row& row, Findings& findings);

    /// A copy that lives as long as the table, for text that the file does not hold as it is.
    std::string_view keep(std::string_view text);

private:
    std::size_t cell_count_ = 0;
    std::unique_ptr<std::pmr::monotonic_buffer_resource> kept_ =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
};

/// Finds the separator and the header by itself. After an error, the table has the rows before it.
Table read_csv_table(std::string_view text, Findings& findings);

/// After an error, the table has what came before it.
Table read_json_table(std::string_view text, Findings& findings);

}  // namespace ft::detail::data
