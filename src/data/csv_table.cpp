// Finds a CSV file's separator and header from its first rows.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "data/csv_rows.hpp"
#include "data/headings.hpp"
#include "data/limits.hpp"
#include "data/number.hpp"
#include "data/strings.hpp"
#include "data/table.hpp"

namespace ft::detail::data {
namespace {

using Rows = std::span<const Row>;

/// In order of preference. A comma is last because numbers and prose hold it too.
constexpr std::string_view separators = "\t;|,";

std::vector<Row> first_rows(CsvRows& reader) {
    std::vector<Row> rows;
    while (rows.size() <= max_title_rows + 1) {
        const Row* row = reader.next();
        if (row == nullptr) break;
        rows.push_back(*row);
    }
    return rows;
}

bool has_number(const Row& row) { return std::ranges::any_of(row.cells, is_number, &Cell::text); }

bool names_a_known_column(const Row& row) {
    const auto known = [](const Cell& cell) {
        return is_word(cell.text, heading::tag) || is_word(cell.text, heading::base);
    };
    return row.cells.size() > 1 && std::ranges::any_of(row.cells, known) && !has_number(row);
}

/// How much of the table comes out as whole cells, were this its separator.
std::size_t fit_of(char separator, std::string_view text) {
    Table table;
    table.separator = separator;
    Findings ignored;
    CsvRows reader(text, table, ignored);
    const auto is_whole = [&](const Cell& cell) {
        return cell.text.find_first_of(";\t") == npos && !cell.text.ends_with(',');
    };
    std::size_t fit = 0;
    for (const Row& row : first_rows(reader)) {
        if (names_a_known_column(row)) return std::numeric_limits<std::size_t>::max();
        if (row.width > 1)
            fit += static_cast<std::size_t>(std::ranges::count_if(row.cells, is_whole));
    }
    return fit;
}

/// Excel takes a first line such as `sep=;`, which it may have put in quotes.
std::optional<char> declared_separator(std::string_view line) {
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.size() < 5 || fold_case(line.substr(0, 4)) != "sep=") return std::nullopt;
    return separators.find(line[4]) == npos ? std::nullopt : std::optional(line[4]);
}

char likeliest_separator(std::string_view text) {
    char best = ',';
    std::size_t best_fit = 0;
    for (const char separator : separators) {
        const std::size_t fit = fit_of(separator, text);
        if (fit <= best_fit) continue;
        best = separator;
        best_fit = fit;
    }
    return best;
}

bool is_comment(const Row& row) { return row.cells.front().text.starts_with("# "); }

/// Any row of a curve table could pass for its header. So a row is skipped only if it cannot be
/// a header that has lost some keys, or the first curve would silently become the keys.
bool is_title(const Row& row, const Row& next) {
    const Cell& first = row.cells.front();
    if (row.cells.size() == 1) {
        const bool heads_one_column =
            next.cells.size() == 2 && next.cells.back().column == first.column;
        return first.column == 0 || !(heads_one_column || is_number(first.text));
    }
    const bool is_narrower = row.cells.back().column < next.cells.back().column;
    if (is_comment(row)) return is_narrower || is_comment(next) || !has_number(row);
    return is_narrower && !has_number(row) && next.line() > row.line() + 1;
}

/// A header that its corner gives away, below rows that are all narrower.
std::optional<std::size_t> header_by_corner(Rows rows) {
    std::size_t widest = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::vector<Cell>& cells = rows[i].cells;
        const Cell& first = cells.front();
        if (first.text == heading::corner && cells.size() > 1) return i;
        const bool has_corner =
            heading::is_for_names(first.text) || (first.column > 0 && is_number(first.text));
        if (has_corner && cells.size() > std::max<std::size_t>(widest, 1)) return i;
        widest = std::max(widest, cells.size());
    }
    return std::nullopt;
}

std::size_t header_among(Rows rows) {
    const auto named = std::ranges::find_if(rows, names_a_known_column);
    if (named != rows.end()) return static_cast<std::size_t>(named - rows.begin());
    std::size_t titles = 0;
    while (titles + 1 < rows.size() && is_title(rows[titles], rows[titles + 1])) ++titles;
    // With one cell in each row, there is no telling a title from the rest.
    if (rows[titles].cells.size() == 1 && titles + 1 == rows.size()) return 0;
    if (heading::is_for_names(rows[titles].cells.front().text)) return titles;
    return titles + header_by_corner(rows.subspan(titles)).value_or(0);
}

void set_header(Table& table, const Row& header) {
    for (Column column = 0; column < header.width; ++column)
        table.headings.push_back({{}, column, header.line()});
    for (const Cell& cell : header.cells) table.headings[cell.column] = cell;
}

}  // namespace

Table read_csv_table(std::string_view text, Findings& findings) {
    const std::size_t first_line = std::min(text.find('\n'), text.size());
    const std::optional<char> declared = declared_separator(text.substr(0, first_line));
    if (declared) text.remove_prefix(first_line);
    Table table;
    table.separator = declared ? *declared : likeliest_separator(text);

    CsvRows reader(text, table, findings);
    const std::vector<Row> first = first_rows(reader);
    if (first.empty()) return table;
    const std::size_t header = header_among(first);
    for (const Row& title : Rows(first).first(header)) {
        if (title.cells.size() > 1 && !is_comment(title))
            findings.warning(
                title.line(),
                fmt::format("this row is left out, as a title above the header on line {}",
                            first[header].line()));
    }
    set_header(table, first[header]);
    for (const Row& row : Rows(first).subspan(header + 1)) table.add(row, findings);
    while (const Row* row = reader.next())
        if (!table.add(*row, findings)) break;
    return table;
}

}  // namespace ft::detail::data
