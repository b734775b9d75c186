#include "data/toml_statements.hpp"

#include <algorithm>
#include <string>

namespace ft::detail::data {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t at) {
    return std::min(text.find('\n', at), text.size());
}

/// Just past the string that starts at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char mark = text[at];
    const std::string triple(3, mark);
    const bool is_long = text.substr(at).starts_with(triple);
    for (at += is_long ? 3 : 1; at < text.size(); ++at) {
        if (!is_long && text[at] == '\n') return at;
        if (!is_long && text[at] == mark) return at + 1;
        if (is_long && text.substr(at).starts_with(triple))
            return std::min(text.find_first_not_of(mark, at), text.size());
        if (text[at] == '\\' && mark == '"' && !text.substr(at + 1).starts_with('\n')) ++at;
    }
    return text.size();
}

/// Finds its end and its depth.
void measure(std::string_view text, Statement& statement) {
    std::vector<std::size_t> open;  // The depth just inside each bracket.
    std::size_t depth = 0;
    std::size_t at = statement.begin;
    while (at < text.size() && (text[at] != '\n' || !open.empty())) {
        const char c = text[at];
        if (c == '.') ++depth;
        if (c == '[' || c == '{') open.push_back(++depth);
        if ((c == ']' || c == '}') && !open.empty()) open.pop_back();
        if (c == ',' && !open.empty()) depth = open.back();
        statement.depth = std::max(statement.depth, depth);
        if (c == '"' || c == '\'')
            at = end_of_string(text, at);
        else
            at = c == '#' ? end_of_line(text, at) : at + 1;
    }
    statement.end = at;
}

}  // namespace

std::vector<Statement> statements_of(std::string_view text) {
    std::vector<Statement> statements;
    Line line = 1;
    for (std::size_t at = 0; at < text.size();) {
        Statement statement{at, at + 1, line};
        if (std::string_view(" \t\n").find(text[at]) == std::string_view::npos) {
            measure(text, statement);
            statements.push_back(statement);
        }
        line += static_cast<Line>(std::ranges::count(text.substr(at, statement.end - at), '\n'));
        at = statement.end;
    }
    return statements;
}

}  // namespace ft::detail::data
