#include "data/number.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string>

#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

constexpr std::string_view typographic_minus = "\xE2\x88\x92";
constexpr std::string_view typographic_apostrophe = "\xE2\x80\x99";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::size_t leading_digits(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

/// As C writes it, without a sign.
std::optional<double> parse_plain(std::string_view text) {
    if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) return std::nullopt;
    return parse_real(text);
}

std::size_t leading_group_mark(std::string_view text, char decimal_mark) {
    if (text.starts_with(decimal_mark == '.' ? ',' : '.') || text.starts_with('\'')) return 1;
    if (text.starts_with(typographic_apostrophe)) return typographic_apostrophe.size();
    // A tab or a line end would be between two numbers, and not within one.
    return text.starts_with('\t') || text.starts_with('\n') ? 0 : leading_space(text);
}

std::optional<double> parse(std::string_view text, char decimal_mark) {
    const std::size_t first = leading_digits(text);
    const bool may_be_grouped = first >= 1 && first <= 3 && text.front() != '0';
    std::string plain(text.substr(0, first));
    text.remove_prefix(first);
    const std::string_view mark = text.substr(0, leading_group_mark(text, decimal_mark));
    while (may_be_grouped && !mark.empty() && text.starts_with(mark)) {
        text.remove_prefix(mark.size());
        if (leading_digits(text) != 3) return std::nullopt;
        plain += text.substr(0, 3);
        text.remove_prefix(3);
    }
    if (text == ",") return std::nullopt;
    if (text.starts_with(decimal_mark))
        return parse_plain(plain.append(".").append(text.substr(1)));
    return text.empty() || (mark.empty() && (text.front() == 'e' || text.front() == 'E'))
               ? parse_plain(plain.append(text))
               : std::nullopt;
}

/// Removes the sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
    if (text.starts_with('(') && text.ends_with(')')) {  // A spreadsheet's accounting format.
        text = text.substr(1, text.size() - 2);
        return true;
    }
    if (text.starts_with(typographic_minus)) {
        text.remove_prefix(typographic_minus.size());
        return true;
    }
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    return negative;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
    double value = 0;
#ifdef __cpp_lib_to_chars
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
#else  // Apple's library has that only for integers.
    std::istringstream in{std::string(text)};
    in.imbue(std::locale::classic());
    if (!(in >> std::noskipws >> value) || !in.eof()) return std::nullopt;
#endif
    return value;
}

Readings readings_of(std::string_view text) {
    const bool negative = take_sign(text);
    Readings readings;
    if (leading_digits(text) == text.size())
        readings.with_point = readings.with_comma = parse_plain(text);
    else
        readings = {parse(text, '.'), parse(text, ',')};
    if (negative && readings.with_point) *readings.with_point *= -1;
    if (negative && readings.with_comma) *readings.with_comma *= -1;
    return readings;
}

}  // namespace ft::detail::data
