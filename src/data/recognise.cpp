#include "data/recognise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "data/strings.hpp"
#include "data/unreal.hpp"

namespace ft::detail::data {
namespace {

/// The length of the TOML key, bare, quoted or dotted, that the line starts with.
std::size_t key_length(std::string_view line) {
    std::size_t at = 0;
    for (; at < line.size(); ++at) {
        const char c = line[at];
        if (c == '"' || c == '\'')
            at = std::min(line.find(c, at + 1), line.size() - 1);
        else if (std::isalnum(static_cast<unsigned char>(c)) == 0 &&
                 std::string_view("_-. \t").find(c) == npos)
            break;
    }
    return at;
}

bool is_toml_header(std::string_view line) {
    const std::size_t brackets = line.starts_with("[[") ? 2 : 1;
    if (!line.starts_with('[')) return false;
    const std::size_t key = key_length(line.substr(brackets));
    line.remove_prefix(brackets + key);
    if (key == 0 || !line.starts_with(std::string_view("]]").substr(0, brackets))) return false;
    line = trim(line.substr(brackets));
    return line.empty() || line.starts_with('#');
}

/// A table's corner or title may hold an `=` too, but a separator does not follow a TOML value.
bool is_toml_assignment(std::string_view line) {
    const std::size_t key = key_length(line);
    if (key == 0 || !line.substr(key).starts_with('=')) return false;
    const std::string_view value = trim(line.substr(key + 1));
    if (value.find_first_of("\"'[{") == 0) return true;
    const std::string_view word = trim(value.substr(0, value.find('#')));
    return word == "true" || word == "false" ||
           (!word.empty() && word.find_first_not_of("0123456789+-._e") == npos);
}

bool looks_like_json(std::string_view text) {
    text = trim(text);
    while (text.starts_with("//") && text.find('\n') != npos)
        text = trim(text.substr(text.find('\n')));
    if (text.starts_with('[')) return trim(text.substr(1)).find_first_of("{[]/") == 0;
    return text.starts_with("/*") ||
           (text.starts_with('{') && trim(text.substr(1)).find_first_of("\"}") == 0);
}

std::optional<Content> read_table(const Table& table, SourceFile& file) {
    for (const auto read : {read_attribute_table, read_tag_table, read_curve_table}) {
        std::optional<Content> content = read(table, file);
        if (!content) continue;
        if (table.rows.empty() && !file.findings.failed())
            file.findings.warning(table.headings.front().line,
                                  "the table has a header and no rows");
        return content;
    }
    if (file.findings.failed()) return std::nullopt;
    if (table.headings.empty()) {
        file.findings.error(0, "the table is empty");
    } else {
        file.findings.error(table.headings.front().line,
                            fmt::format("this is no rule file, list of tags or table that is "
                                        "known: a table has the {} Tag, or BaseValue, or {}",
                                        table.is_json() ? "member" : "column",
                                        table.is_json() ? "Name and one for each key"
                                                        : "numbers for keys above its values"));
    }
    return std::nullopt;
}

}  // namespace

bool looks_like_toml(std::string_view text) {
    // An ini file may start with a section that would be good TOML.
    if (text.find("\n[/Script/") != npos) return false;
    while (!text.empty()) {
        const std::string_view line = trim(take_line(text));
        if (!line.empty() && !line.starts_with('#') && !is_toml_header(line))
            return is_toml_assignment(line);
    }
    return true;
}

std::optional<Content> read_unreal_file(std::string_view text, SourceFile& file) {
    if (std::optional<Content> content = read_tag_list(text, file)) return content;
    if (trim(text).starts_with("[/Script/") || text.find("\n[/Script/") != npos ||
        text.find("GameplayTagList=") != npos) {
        file.findings.error(0,
                            "there is no section [/Script/GameplayTags.GameplayTagsSettings] or "
                            "[/Script/GameplayTags.GameplayTagsList]");
        return std::nullopt;
    }
    const auto read = looks_like_json(text) ? read_json_table : read_csv_table;
    return read_table(read(text, file.findings), file);
}

}  // namespace ft::detail::data
