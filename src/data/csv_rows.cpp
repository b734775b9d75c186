#include "data/csv_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "data/limits.hpp"
#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

std::size_t closing_quote(std::string_view text) {
    std::size_t at = text.find('"', 1);
    while (at != npos && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
    return at;
}

}  // namespace

const Row* CsvRows::next() {
    while (!rest_.empty() && read_row())
        if (!row_.cells.empty()) return &row_;
    rest_ = {};
    return nullptr;
}

bool CsvRows::read_row() {
    row_.cells.clear();
    row_.width = 0;
    for (bool more = true; more; ++row_.width) {
        if (row_.width == max_columns) {
            findings_.error(line_,
                            fmt::format("the row is past the limit of {} columns", max_columns));
            return false;
        }
        const Line line = line_;
        const std::optional<std::string_view> text = read_cell();
        if (!text) return false;
        if (!text->empty()) row_.cells.push_back({*text, row_.width, line});
        more = rest_.starts_with(table_.separator);
        if (!rest_.empty()) rest_.remove_prefix(1);
    }
    ++line_;
    return true;
}

std::optional<std::string_view> CsvRows::read_cell() {
    rest_ = after_spaces(rest_);
    if (!rest_.starts_with('"')) return read_plain();

    const std::size_t close = closing_quote(rest_);
    if (close != npos) {
        const std::string_view inside = rest_.substr(1, close - 1);
        const std::string_view after = after_spaces(rest_.substr(close + 1));
        const auto lines = static_cast<Line>(std::ranges::count(inside, '\n'));
        if (after.empty() || ends_cell(after.front())) {
            rest_ = after;
            line_ += lines;
            return without_doubled_quotes(trim(inside));
        }
        // As in a title: "Fire" spells. Across lines, a lost quote would swallow rows.
        if (lines == 0) return read_plain();
    }
    findings_.error(line_, "a quote opens here and is not closed at the end of its cell");
    return std::nullopt;
}

std::string_view CsvRows::read_plain() {
    const auto end = std::ranges::find_if(rest_, [this](char c) { return ends_cell(c); });
    const std::string_view text(rest_.begin(), end);
    rest_.remove_prefix(text.size());
    return trim(text);
}

std::string_view CsvRows::without_doubled_quotes(std::string_view text) {
    if (text.find('"') == npos) return text;
    std::string single;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) single += text[at];
    return table_.keep(single);
}

std::string_view CsvRows::after_spaces(std::string_view text) const {
    while (leading_space(text) != 0 && !ends_cell(text.front()))
        text.remove_prefix(leading_space(text));
    return text;
}

}  // namespace ft::detail::data
