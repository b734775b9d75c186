// The only file that knows toml++. That stops at its first error and recurses on dotted keys
// without a limit, so a statement that is wrong or too deep is blanked out, and the rest is parsed.

#include "data/toml_tree.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "data/limits.hpp"
#include "data/toml_statements.hpp"

namespace ft::detail::data {
namespace {

Node convert(const toml::node& from);

std::vector<Node> items_of(const toml::table& table) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, value] : table) entries.emplace_back(&key, &value);
    std::ranges::sort(entries, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    std::vector<Node> items;
    items.reserve(entries.size());
    for (const auto& [key, value] : entries) items.emplace_back(convert(*value)).key = key->str();
    return items;
}

Node convert(const toml::node& from) {
    using enum Node::Kind;
    const Line line = from.source().begin.line;
    if (const auto* value = from.as_table())
        return {.kind = table, .line = line, .items = items_of(*value)};
    if (const auto* value = from.as_string()) return {.kind = text, .line = line, .text = **value};
    if (const auto* value = from.as_boolean())
        return {.kind = flag, .line = line, .integer = **value ? 1 : 0};
    if (const auto* value = from.as_integer())
        return {.kind = integer, .line = line, .integer = **value};
    if (const auto* value = from.as_floating_point())
        return {.kind = real, .line = line, .real = **value};
    const toml::array* values = from.as_array();
    Node node{.kind = values != nullptr ? list : date, .line = line};
    for (std::size_t i = 0; values != nullptr && i < values->size(); ++i)
        node.items.push_back(convert((*values)[i]));
    return node;
}

/// What has been said of a statement's mistake, with the usual cure if there is one.
std::string explain(std::string_view description, std::string_view statement) {
    const std::string_view key = statement.substr(0, statement.find_first_of("=\"'#\n"));
    const bool is_foreign = std::ranges::any_of(key, [](char c) { return (c & 0x80) != 0; });
    const std::size_t cause = description.find(": ");
    if (cause != std::string_view::npos) description.remove_prefix(cause + 2);
    return fmt::format("this is not TOML: {}{}", description,
                       is_foreign ? "; put a name that is not ASCII in quotes" : "");
}

class Parser {
public:
    Parser(std::string text, Findings& findings) : text_(std::move(text)), findings_(findings) {}

    Tree parse() {
        for (std::size_t errors = 0; errors < max_syntax_errors; ++errors) {
            statements_ = statements_of(text_);
            if (std::optional<Node> root = attempt()) return {std::move(*root), errors == 0};
        }
        findings_.error(0, fmt::format("reading stopped after {} errors", max_syntax_errors));
        return {.is_whole = false};
    }

private:
    using Place = std::vector<Statement>::const_iterator;

    std::optional<Node> attempt() {
        const auto deep = std::ranges::find_if(
            statements_, [](const Statement& each) { return each.depth > max_nesting; });
        if (deep != statements_.end()) {
            findings_.error(deep->line,
                            fmt::format("this is nested more than {} deep", max_nesting));
            blank_out(deep);
            return std::nullopt;
        }
        try {
            return convert(toml::parse(text_));
        } catch (const toml::parse_error& error) {
            report(error);
            return std::nullopt;
        }
    }

    void report(const toml::parse_error& error) {
        const Line line = error.source().begin.line;
        auto culprit = std::ranges::upper_bound(statements_, line, {}, &Statement::line);
        if (culprit != statements_.begin()) --culprit;
        const std::string_view statement =
            std::string_view(text_).substr(culprit->begin, culprit->end - culprit->begin);
        findings_.error(line, explain(error.description(), statement));
        blank_out(culprit);
    }

    /// A header takes its keys with it, since they would otherwise join the table before.
    void blank_out(Place first) {
        const auto is_header = [&](const Statement& each) { return text_[each.begin] == '['; };
        const Place next =
            is_header(*first) ? std::find_if(first + 1, statements_.cend(), is_header) : first + 1;
        for (std::size_t at = first->begin; at < std::prev(next)->end; ++at) {
            if (text_[at] != '\n') text_[at] = ' ';
        }
    }

    std::string text_;
    Findings& findings_;
    std::vector<Statement> statements_;
};

}  // namespace

Tree parse_toml(std::string text, Findings& findings) {
    if (text.size() <= max_toml_bytes) return Parser(std::move(text), findings).parse();
    findings.error(0, fmt::format("a rule file may have at most {} MiB", max_toml_bytes >> 20));
    return {.is_whole = false};
}

}  // namespace ft::detail::data
