#include "data/ini.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "data/limits.hpp"
#include "data/strings.hpp"
#include "foretick/core/error.hpp"

namespace ft::detail::data {
namespace {

bool is_blank_or_comment(std::string_view text) {
    return text.empty() || text.starts_with(';') || text.starts_with('#') || text.starts_with("//");
}

tl::unexpected<Error> malformed(std::string message) {
    return failure(ErrorCode::malformed, std::move(message));
}

/// Skips spaces, and then takes `mark` if it comes next.
bool take(std::string_view& rest, char mark) {
    rest = trim(rest);
    if (!rest.starts_with(mark)) return false;
    rest.remove_prefix(1);
    return true;
}

/// Takes the four digits after a `\u`.
std::optional<char32_t> take_code(std::string_view& rest) {
    unsigned code = 0;
    if (rest.size() < 4 ||
        std::from_chars(rest.data(), rest.data() + 4, code, 16).ptr != rest.data() + 4)
        return std::nullopt;
    if (!is_character(code)) return std::nullopt;
    rest.remove_prefix(4);
    return code;
}

/// Takes what follows a backslash. An unknown escape stays as it is, as in a Windows path.
void take_escape(std::string_view& rest, std::string& text) {
    constexpr std::string_view written = "\\\"'nrt";
    constexpr std::string_view meant = "\\\"'\n\r\t";
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (const std::size_t known = written.find(letter); known != npos)
        text += meant[known];
    else if (const auto code = letter == 'u' ? take_code(rest) : std::nullopt)
        append_utf8(text, *code);
    else
        text += {'\\', letter};
}

/// Takes what follows an opening quote, up to and with the closing one.
Result<std::string> take_quoted(std::string_view& rest) {
    std::string text;
    while (!rest.empty()) {
        const char c = rest.front();
        rest.remove_prefix(1);
        if (c == '"') return text;
        if (c == '\\' && !rest.empty())
            take_escape(rest, text);
        else
            text += c;
    }
    return malformed("a quote is not closed");
}

Result<std::string> take_value(std::string_view& rest) {
    if (take(rest, '"')) return take_quoted(rest);
    const char* start = rest.data();
    std::size_t depth = 0;
    while (!rest.empty() && (depth > 0 || (rest.front() != ',' && rest.front() != ')'))) {
        const char c = rest.front();
        rest.remove_prefix(1);
        if (c == '"' && !take_quoted(rest)) return malformed("a quote is not closed");
        if (c == ')') --depth;
        if (c == '(' && ++depth >= max_nesting)
            return malformed(
                fmt::format("the nesting is past the limit of {} levels", max_nesting));
    }
    return std::string(trim({start, rest.data()}));
}

Result<IniMembers> parse_struct(std::string_view rest) {
    if (!take(rest, '('))
        return malformed("expected (Name=\"value\",...), but found " + in_quotes(rest));
    IniMembers members;
    while (!take(rest, ')')) {
        if (rest.empty()) return malformed("a bracket is not closed");
        if (members.size() == max_columns)
            return malformed(fmt::format("the value is past the limit of {} members", max_columns));
        const std::string_view name = rest.substr(0, rest.find_first_of("=,()\""));
        rest.remove_prefix(name.size());
        if (!take(rest, '=')) return malformed("expected = after " + in_quotes(name));
        const Result<std::string> value = take_value(rest);
        if (!value) return tl::unexpected(value.error());
        if (!members.emplace(fold_case(trim(name)), trim(*value)).second)
            return malformed("there are two members named " + in_quotes(name));
        if (!take(rest, ',') && !rest.empty() && !rest.starts_with(')'))
            return malformed("expected a comma or a closing bracket before " + in_quotes(rest));
    }
    if (!is_blank_or_comment(trim(rest)))
        return malformed("there is text after the closing bracket: " + in_quotes(trim(rest)));
    std::erase_if(members, [](const auto& member) { return member.second.empty(); });
    return members;
}

}  // namespace

std::optional<IniEntry> IniEntries::next() {
    while (!rest_.empty()) {
        std::string_view text = trim(take_line(rest_));
        ++line_;
        if (is_blank_or_comment(text)) continue;
        if (text.starts_with('[') && text.find(']') != npos) {
            section_ = trim(text.substr(1, text.find(']') - 1));
            continue;
        }
        IniEntry entry{.line = line_, .section = section_};
        if (text.find_first_of("+-.!") == 0) {
            entry.prefix = text.front();
            text.remove_prefix(1);
        }
        const std::size_t equals = text.find('=');
        entry.key = trim(text.substr(0, equals));
        if (equals != npos) entry.value = trim(text.substr(equals + 1));
        return entry;
    }
    return std::nullopt;
}

std::optional<IniMembers> members_of(const IniEntry& entry, Findings& findings) {
    std::string_view value = entry.value.value_or("");
    const auto parse_quoted = [&](const std::string& inside) -> Result<IniMembers> {
        return is_blank_or_comment(trim(value))
                   ? parse_struct(inside)
                   : malformed("there is text after the closing quote");
    };
    Result<IniMembers> members =
        take(value, '"') ? take_quoted(value).and_then(parse_quoted) : parse_struct(value);
    if (members) return std::move(*members);
    findings.error(entry.line, fmt::format("{}: {}", entry.key, members.error().message));
    return std::nullopt;
}

}  // namespace ft::detail::data
