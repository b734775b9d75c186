// Curve tables: a row for each curve, and a column for each key.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "data/curve_layout.hpp"
#include "data/number.hpp"
#include "data/strings.hpp"
#include "data/table_numbers.hpp"
#include "data/unreal.hpp"

namespace ft::detail::data {
namespace {

class CurveReader {
public:
    CurveReader(const Table& table, const CurveLayout& layout, SourceFile& file)
        : table_(table),
          layout_(layout),
          file_(file),
          findings_(file.findings),
          numbers_(table, file.options.decimal, file.findings),
          keys_(layout.columns.size()) {}

    /// Returns whether the rows can be read.
    bool read_header() {
        for (const Column column : layout_.keys)
            keys_[column] = layout_.is_constant ? 0 : numbers_.read(table_.headings[column]);
        for (Column column = 0; column < keys_.size(); ++column)
            if (column != layout_.names && !keys_[column]) judge_other(column);
        if (!table_.is_json()) {
            std::vector<CurveRule::Point> points;
            for (const std::optional<double>& key : keys_)
                if (key) points.push_back({*key, 0});
            sort(points, table_.headings.front().line);
        }
        return !findings_.failed();
    }

    /// A curve that has an error is still declared, so that no rule is blamed for naming it.
    std::optional<CurveRule> read(const Row& row, bool with_values) {
        const Cell* name = row.at(layout_.names);
        if (name == nullptr || name->text.empty()) {
            findings_.error(row.line(), "the row has no name");
            return std::nullopt;
        }
        CurveRule curve{.name = file_.name(name->text, name->line),
                        .interpolation = file_.options.interpolation};
        if (!file_.options.prefix.empty()) curve.name.text.insert(0, file_.options.prefix + '.');
        if (!with_values || !read_points(row, curve)) curve.points = {{}};
        return curve;
    }

private:
    void judge_other(Column column) {
        const std::string_view heading = table_.heading(column);
        if (heading.empty() || is_number(heading)) return;
        const Line line = table_.headings[column].line;
        if (layout_.columns[column].has_number)
            findings_.error(line, fmt::format("the key {} is not a number", in_quotes(heading)));
        else if (layout_.columns[column].is_filled)
            findings_.warning(
                line, fmt::format("the column {} is no key, and is ignored", in_quotes(heading)));
    }

    bool read_points(const Row& row, CurveRule& curve) {
        std::size_t values = 0;
        std::size_t strays = 0;
        curve.points.reserve(row.cells.size() - 1);
        for (const Cell& cell : row.cells) {
            if (const std::optional<double> key = keys_[cell.column]) {
                ++values;
                if (const auto value = numbers_.read(cell)) curve.points.push_back({*key, *value});
            } else if (cell.column != layout_.names && table_.heading(cell.column).empty()) {
                strays += is_stray_value(cell) ? 1 : 0;
            }
        }
        return has_every_value(row, curve.name.text, values, strays) &&
               values == curve.points.size() && sort(curve.points, row.line());
    }

    bool is_stray_value(const Cell& cell) {
        if (is_number(cell.text)) return true;
        findings_.warning(cell.line,
                          fmt::format("{} is under no key, and is ignored", in_quotes(cell.text)));
        return false;
    }

    bool has_every_value(const Row& row, std::string_view name, std::size_t values,
                         std::size_t strays) {
        const auto refuse = [&](std::string_view cause) {
            findings_.error(row.line(), fmt::format("{} has {}", in_quotes(name), cause));
            return false;
        };
        const std::size_t keys = layout_.keys.size();
        if (values + strays > keys)
            return refuse(
                fmt::format("more values than there are keys: {} for {}", values + strays, keys));
        if (strays > 0) return refuse("a value under no key");
        // In JSON each curve has keys of its own.
        if (table_.is_json()) return values > 0 || refuse("no keys");
        if (values == keys) return true;
        const Column missing = *std::ranges::find_if(layout_.keys, [&](Column key) {
            return !std::ranges::binary_search(row.cells, key, {}, &Cell::column);
        });
        return refuse(fmt::format("fewer values than there are keys: {} for {}, with none under {}",
                                  values, keys, in_quotes(table_.heading(missing))));
    }

    bool sort(std::vector<CurveRule::Point>& points, Line line) {
        if (!std::ranges::is_sorted(points, {}, &CurveRule::Point::key))
            std::ranges::sort(points, {}, &CurveRule::Point::key);
        const auto twin = std::ranges::adjacent_find(points, {}, &CurveRule::Point::key);
        if (twin != points.end())
            findings_.error(line, fmt::format("the key {} is there twice", twin->key));
        return twin == points.end();
    }

    const Table& table_;
    const CurveLayout& layout_;
    SourceFile& file_;
    Findings& findings_;
    TableNumbers numbers_;
    std::vector<std::optional<double>> keys_;  // By column.
};

/// Both are sound curve tables, but seldom what was meant.
void warn_of_lookalikes(const Table& table, const CurveLayout& layout,
                        const std::vector<CurveRule>& curves, Findings& findings) {
    if (table.is_json() || curves.empty()) return;
    const auto is_dotted = [](std::string_view name) {
        return name.find('.') != npos && name.find(' ') == npos;
    };
    const std::string_view corner = table.heading(layout.names);
    if (!layout.is_constant && is_dotted(corner) && is_dotted(curves.front().name.text)) {
        findings.warning(table.headings.front().line,
                         fmt::format("the numbers after {} are taken as the keys; if it is a "
                                     "curve, the header is missing",
                                     in_quotes(corner)));
    }
    const Name& last = curves.back().name;
    if (curves.size() > 2 && (is_word(last.text, "Total") || is_word(last.text, "Sum")))
        findings.warning(last.where.line, fmt::format("{} is read as a curve like the others",
                                                      in_quotes(last.text)));
}

}  // namespace

std::optional<Content> read_curve_table(const Table& table, SourceFile& file) {
    const std::optional<CurveLayout> layout = curve_layout_of(table);
    if (!layout) return std::nullopt;
    Content content{.kind = FileKind::curve_table, .is_doubtful = is_doubtful(table, *layout)};
    CurveReader reader(table, *layout, file);
    const bool has_sound_header = reader.read_header();
    for (const Row& row : table.rows) {
        if (file.findings.full()) break;
        if (std::optional<CurveRule> curve = reader.read(row, has_sound_header))
            content.rules.curves.push_back(std::move(*curve));
    }
    warn_of_lookalikes(table, *layout, content.rules.curves, file.findings);
    return content;
}

}  // namespace ft::detail::data
