#pragma once

#include <optional>
#include <string_view>

#include "data/table.hpp"

namespace ft::detail::data {

/// Splits text into rows of cells, with quotes as in RFC 4180.
class CsvRows {
public:
    /// Splits at the table's separator. The table keeps the text that had to be unquoted.
    CsvRows(std::string_view text, Table& table, Findings& findings)
        : rest_(text), table_(table), findings_(findings) {}

    /// The next row that is not empty, valid until the next call. Null at the end or an error.
    const Row* next();

private:
    bool read_row();
    std::optional<std::string_view> read_cell();
    std::string_view read_plain();
    std::string_view without_doubled_quotes(std::string_view text);
    [[nodiscard]] std::string_view after_spaces(std::string_view text) const;
    [[nodiscard]] bool ends_cell(char c) const { return c == table_.separator || c == '\n'; }

    std::string_view rest_;
    Table& table_;
    Findings& findings_;
    Line line_ = 1;
    Row row_;
};

}  // namespace ft::detail::data
