#include "data/table_numbers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "data/number.hpp"
#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

constexpr std::string_view name_the_decimal = "say which with the option decimal (point or comma)";

}  // namespace

std::optional<double> TableNumbers::read(const Cell& cell) {
    const Readings readings = readings_of(cell.text);
    const auto refuse = [&](std::string_view cause) {
        const std::string_view heading = table_.heading(cell.column);
        findings_.error(cell.line, fmt::format("{} in column {} {}", in_quotes(cell.text),
                                               in_quotes(heading), cause));
        return std::nullopt;
    };
    if (!readings.any()) return refuse("is not a number");

    std::optional<double> value = readings.with_point ? readings.with_point : readings.with_comma;
    if (stated_ != 0 && !table_.is_json()) {
        value = stated_ == '.' ? readings.with_point : readings.with_comma;
        if (!value)
            return refuse(fmt::format("is not a number with a decimal {}",
                                      stated_ == '.' ? "point" : "comma"));
    } else if (readings.differ()) {
        value = settle(cell, *readings.with_point, *readings.with_comma);
    }
    if (value && std::abs(*value) > std::numeric_limits<float>::max())
        return refuse("is too large");
    return value;
}

std::optional<double> TableNumbers::settle(const Cell& cell, double with_point, double with_comma) {
    const Verdict verdict = verdict_on(cell.text.find('.') == npos ? ',' : '.');
    if (verdict.decimal_mark == 0) {
        findings_.error(
            cell.line,
            fmt::format("{} could be {} or {}; {}", in_quotes(cell.text), with_point, with_comma,
                        table_.is_json() ? "write it as a JSON number" : name_the_decimal));
        return std::nullopt;
    }
    const double taken = verdict.decimal_mark == '.' ? with_point : with_comma;
    const double other = verdict.decimal_mark == '.' ? with_comma : with_point;
    if (!verdict.is_sure && !std::exchange(has_warned_, true))
        findings_.warning(cell.line,
                          fmt::format("{} is read as {} and not as {}, and others like it; {}",
                                      in_quotes(cell.text), taken, other, name_the_decimal));
    return taken;
}

TableNumbers::Verdict TableNumbers::verdict_on(char written) {
    if (table_.is_json()) return written == '.' ? Verdict{'.', true} : Verdict{};
    const auto [point, comma] = evidence();
    const char separator = table_.separator;
    // Unreal's own form.
    if (separator == ',' && written == '.') return comma ? Verdict{} : Verdict{'.', true};
    if (point && comma) return {};
    if (point || comma) {
        const char shown = point ? '.' : ',';
        return {shown, shown == written};
    }
    // Spreadsheets write semicolons where the decimal mark is a comma.
    const char usual = separator == ';' ? ',' : '.';
    return written == usual ? Verdict{usual, false} : Verdict{};
}

const TableNumbers::Evidence& TableNumbers::evidence() {
    if (evidence_) return *evidence_;
    Evidence found;
    const auto weigh = [&](const Cell& cell) {
        const Readings readings = readings_of(cell.text);
        found.point |= readings.with_point && !readings.with_comma;
        found.comma |= readings.with_comma && !readings.with_point;
    };
    for (const Cell& cell : table_.headings) weigh(cell);
    for (const Row& row : table_.rows)
        for (const Cell& cell : row.cells) weigh(cell);
    return evidence_.emplace(found);
}

}  // namespace ft::detail::data
