// Tables of tags and of attributes, whose columns have names.

#include <fmt/core.h>

#include <algorithm>

#include "data/headings.hpp"
#include "data/number.hpp"
#include "data/strings.hpp"
#include "data/table_numbers.hpp"
#include "data/unreal.hpp"

namespace ft::detail::data {
namespace {

std::optional<Column> column_named(const Table& table, std::string_view name, Findings& findings) {
    std::optional<Column> found;
    for (const Cell& heading : table.headings) {
        if (!is_word(heading.text, name)) continue;
        if (found) findings.error(heading.line, fmt::format("two columns are named {}", name));
        found = found.value_or(heading.column);
    }
    return found;
}

bool has_heading(const Table& table, std::string_view name) {
    return std::ranges::any_of(table.headings,
                               [&](const Cell& cell) { return is_word(cell.text, name); });
}

/// The corner of a curve table may hold anything, even the name of one of our columns.
bool has_keys(const Table& table) {
    return std::ranges::any_of(table.headings, is_number, &Cell::text);
}

const Cell* filled_cell(const Row& row, std::optional<Column> column) {
    const Cell* cell = column ? row.at(*column) : nullptr;
    return cell != nullptr && !cell->text.empty() ? cell : nullptr;
}

Content without_column(FileKind kind, std::string_view name, const Table& table, SourceFile& file) {
    file.findings.error(table.headings.front().line,
                        fmt::format("the {} has no column {}", to_string(kind), name));
    return {.kind = kind, .is_doubtful = true};
}

/// As in `Tag,Cost`, with a curve's name and a number in each row.
bool heads_constants(const Table& table, Column tag) {
    return !table.is_json() && !table.rows.empty() && !has_heading(table, heading::comment) &&
           std::ranges::all_of(table.rows, [&](const Row& row) {
               return row.cells.size() == 2 && row.cells[0].column == tag &&
                      is_number(row.cells[1].text);
           });
}

class AttributeReader {
public:
    AttributeReader(const Table& table, SourceFile& file)
        : table_(table),
          file_(file),
          findings_(file.findings),
          numbers_(table, file.options.decimal, file.findings),
          base_(column_named(table, heading::base, findings_)),
          min_(column_named(table, heading::min, findings_)),
          max_(column_named(table, heading::max, findings_)),
          names_(column_of_names()) {}

    void read(const Row& row, Content& content) {
        const Cell* name = filled_cell(row, names_);
        if (name == nullptr) return findings_.error(row.line(), "the row has no name");
        AttributeRule& attribute = content.rules.attributes.emplace_back();
        attribute.name = file_.name(name->text, name->line);
        if (name->text.find('.') == npos)
            findings_.warning(
                name->line,
                fmt::format("{} is not named as Set.Attribute, so Unreal would ignore it",
                            in_quotes(name->text)));
        if (!lines_up(row, name->text)) return;

        if (filled_cell(row, base_) == nullptr)
            findings_.error(row.line(),
                            fmt::format("{} has no {}", in_quotes(name->text), heading::base));
        attribute.base = number(row, base_).value_or(0);
        const std::optional<double> min = number(row, min_);
        const std::optional<double> max = number(row, max_);
        if (!file_.options.enforce_bounds)
            return content.unenforced_bounds.push_back({attribute.name.text, min, max});
        if (min) attribute.min = *min;
        if (max) attribute.max = *max;
        if (attribute.base < min.value_or(attribute.base) ||
            attribute.base > max.value_or(attribute.base))
            findings_.warning(
                row.line(), fmt::format("the base of {} is outside its bounds, which are enforced",
                                        in_quotes(name->text)));
    }

private:
    [[nodiscard]] bool is_read(Column column) const {
        return column == base_ || column == min_ || column == max_;
    }

    [[nodiscard]] std::optional<Column> column_of_names() const {
        for (const Cell& cell : table_.headings)
            if (heading::is_for_names(cell.text)) return cell.column;
        if (table_.rows.empty()) return std::nullopt;
        std::optional<Column> first;
        for (const Cell& cell : table_.rows.front().cells) {
            if (is_read(cell.column) || is_number(cell.text)) continue;
            if (cell.text.find('.') != npos) return cell.column;
            first = first.value_or(cell.column);
        }
        return first;
    }

    /// A lost or a stray separator would put numbers under the wrong headings.
    bool lines_up(const Row& row, std::string_view name) {
        if (table_.is_json()) return true;
        const bool is_short = std::max({base_, min_, max_}) >= row.width;
        const bool is_long = std::ranges::any_of(row.cells, [&](const Cell& cell) {
            if (is_read(cell.column) || cell.column == names_) return false;
            const bool is_shifted = row.width > table_.headings.size() ||
                                    (table_.heading(cell.column).empty() && cell.column > base_);
            return is_shifted && is_number(cell.text);
        });
        if (is_short || is_long)
            findings_.error(row.line(), fmt::format("{} has {} values than the header has columns",
                                                    in_quotes(name), is_short ? "fewer" : "more"));
        return !is_short && !is_long;
    }

    std::optional<double> number(const Row& row, std::optional<Column> column) {
        const Cell* cell = filled_cell(row, column);
        return cell != nullptr ? numbers_.read(*cell) : std::nullopt;
    }

    const Table& table_;
    SourceFile& file_;
    Findings& findings_;
    TableNumbers numbers_;
    std::optional<Column> base_, min_, max_, names_;
};

}  // namespace

std::optional<Content> read_tag_table(const Table& table, SourceFile& file) {
    if (has_keys(table)) return std::nullopt;
    const bool has_comments = has_heading(table, heading::comment);
    const std::optional<Column> tags = column_named(table, heading::tag, file.findings);
    if (!tags && has_comments)
        return without_column(FileKind::tag_table, heading::tag, table, file);
    if (!tags || heads_constants(table, *tags)) return std::nullopt;

    // A table of items or quests may well have a column of tags.
    const auto named =
        std::ranges::count_if(table.headings, [](const Cell& cell) { return !cell.text.empty(); });
    Content content{.kind = FileKind::tag_table, .is_doubtful = !has_comments && named > 2};
    for (const Row& row : table.rows) {
        const Cell* tag = filled_cell(row, tags);
        if (tag == nullptr || is_word(tag->text, "None"))
            file.findings.warning(row.line(), "the row has no tag, and is ignored");
        else
            content.rules.tags.emplace_back(file.name(tag->text, tag->line));
    }
    return content;
}

std::optional<Content> read_attribute_table(const Table& table, SourceFile& file) {
    if (has_keys(table)) return std::nullopt;
    const bool has_bounds = has_heading(table, heading::min) && has_heading(table, heading::max);
    if (!has_heading(table, heading::base)) {
        if (!has_bounds) return std::nullopt;
        return without_column(FileKind::attribute_table, heading::base, table, file);
    }
    Content content{.kind = FileKind::attribute_table};
    AttributeReader reader(table, file);
    for (const Row& row : table.rows) reader.read(row, content);
    // A table of items may well have a base value.
    content.is_doubtful =
        !has_bounds &&
        std::ranges::none_of(content.rules.attributes, [](const AttributeRule& attribute) {
            return attribute.name.text.find('.') != npos;
        });
    return content;
}

}  // namespace ft::detail::data
