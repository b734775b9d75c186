#include <fmt/format.h>

#include <map>

#include "abilities/compile.hpp"

namespace ft {
namespace detail::abilities {
namespace {

std::string_view parent_of(std::string_view tag) {
    const std::size_t dot = tag.rfind('.');
    return tag.substr(0, dot == std::string_view::npos ? 0 : dot);
}

/// What is wrong with a tag's parts, if anything.
std::string fault_in_tag(const std::string& tag) {
    const std::string framed = "." + tag + ".";
    if (framed.find("..") != std::string::npos) return "has an empty part";
    if (framed.find(". ") != std::string::npos || framed.find(" .") != std::string::npos)
        return "has a space at the start or the end of a part";
    if (static_cast<std::size_t>(std::ranges::count(tag, '.')) >= max_tag_depth)
        return fmt::format("has more than {} parts", max_tag_depth);
    return {};
}

/// Every tag and parent, in an order in which descendants come straight after their ancestor.
std::map<std::string, std::string_view> family_tree(const std::vector<TagRule>& tags) {
    std::map<std::string, std::string_view> tree;
    for (const TagRule& rule : tags) {
        if (rule.name.text.size() > max_name_bytes || !fault_in_tag(rule.name.text).empty())
            continue;
        for (std::string_view tag = rule.name.text; !tag.empty(); tag = parent_of(tag)) {
            std::string key = fold_case(tag);
            std::ranges::replace(key, '.', '\0');
            if (!tree.emplace(std::move(key), tag).second) break;
        }
    }
    return tree;
}

void number_tags(Table<TagEntry>& table, Linker& linker, const std::vector<TagRule>& tags) {
    for (const auto& [key, tag] : family_tree(tags)) {
        if (table.entries.size() == max_rules) {
            return linker.error(tags.back().name.where,
                                fmt::format("the limit is {} tags, with their parents", max_rules));
        }
        const Id parent = table.names.find(parent_of(tag)).value_or(no_id);
        const Id id = table.names.add(tag);
        if (id < table.entries.size()) continue;
        table.entries.push_back({.parent = parent});
        for (Id each = id; each != no_id; each = table.entries[each].parent)
            table.entries[each].last = id;
    }
}

void set_audiences(Rulebook& book, Linker& linker, std::vector<TagRule>& tags) {
    std::vector<std::optional<Id>> stated(book.tags.entries.size());
    for (TagRule& rule : tags) {
        const std::optional<Id> id = book.tags.names.find(rule.name.text);
        if (!id || !rule.visible_to) continue;
        linker.enter("tag", rule.name);
        link_audience(book, linker, rule.visible_to);
        linker.require(stated[*id].value_or(rule.visible_to.id) == rule.visible_to.id,
                       "it has another visible_to already");
        stated[*id] = static_cast<Id>(rule.visible_to.id);
    }
    for (std::size_t id = 0; id < stated.size(); ++id) {
        TagEntry& tag = book.tags.entries[id];
        tag.audience = stated[id].value_or(book.tags[tag.parent].audience);
    }
}

void add_redirects(NameTable& tags, Linker& linker, const std::vector<Redirect>& redirects) {
    NameTable old_names;
    std::vector<const Redirect*> by_id;
    for (const Redirect& redirect : redirects) {
        linker.enter("redirect", redirect.from);
        if (by_id.size() == max_rules)
            return linker.error({}, fmt::format("the limit is {} redirects", max_rules));
        if (!linker.check_spelling(redirect.from, "tag") ||
            !linker.check_spelling(redirect.to, "tag"))
            continue;
        const Id id = old_names.add(redirect.from.text);
        if (id == by_id.size()) by_id.push_back(&redirect);
        if (!same_name(by_id[id]->to.text, redirect.to.text))
            linker.error({}, "it leads to " + in_quotes(by_id[id]->to.text) + " already");
    }
    const auto next = [&](Id id) { return Names{by_id[id]->to}; };
    for (const Id id : order_by_needs(old_names, linker, "redirects form a cycle", next)) {
        const auto& [from, to] = *by_id[id];
        linker.enter("redirect", from);
        if (const std::optional<Id> tag = tags.find(to.text)) {
            tags.alias(from.text, *tag);
        } else if (!old_names.find(to.text)) {
            linker.warning(to.where, "it leads to " + in_quotes(to.text) + ", which is no tag");
        }
    }
}

}  // namespace

void compile_tags(Rulebook& book, Linker& linker, Rules& rules) {
    linker.enter("", {});
    for (const TagRule& rule : rules.tags) {
        if (!linker.check_spelling(rule.name, "tag")) continue;
        if (const std::string fault = fault_in_tag(rule.name.text); !fault.empty())
            linker.error(rule.name.where, "the tag " + in_quotes(rule.name.text) + " " + fault);
    }
    number_tags(book.tags, linker, rules.tags);
    set_audiences(book, linker, rules.tags);
    add_redirects(book.tags.names, linker, rules.redirects);
}

}  // namespace detail::abilities

std::vector<std::string> all_tags(const Rules& rules) {
    std::vector<std::string> tags;
    for (const auto& [key, tag] : detail::abilities::family_tree(rules.tags))
        tags.emplace_back(tag);
    std::ranges::sort(tags);
    return tags;
}

}  // namespace ft
