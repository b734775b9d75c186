#include "abilities/linker.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ft::detail::abilities {
namespace {

/// Finding the nearest name looks at all of them.
constexpr std::size_t most_suggestions = 200;

}  // namespace

void Linker::enter(std::string_view kind, const Name& rule) {
    subject_ = kind.empty() ? "" : fmt::format("{} {}: ", kind, in_quotes(rule.text));
    where_ = rule.where;
}

void Linker::error(const Where& where, const std::string& message) {
    diagnostics_.push_back({where.file ? where : where_, subject_ + message});
}

void Linker::warning(const Where& where, const std::string& message) {
    error(where, message);
    diagnostics_.back().warning = true;
}

void Linker::require(bool holds, const char* message, const Where& where) {
    if (!holds) error(where, message);
}

bool Linker::check_spelling(const Name& name, std::string_view kind) {
    const auto is_control = [](char letter) {
        return static_cast<std::uint8_t>(letter) < ' ' || letter == '\x7f';
    };
    std::string fault;
    if (std::ranges::any_of(name.text, is_control)) fault = "holds a control character";
    if (name.text.size() > max_name_bytes) fault = fmt::format("is over {} bytes", max_name_bytes);
    if (name.text.empty()) fault = "is empty";
    if (!fault.empty())
        error(name.where, fmt::format("the {}'s name {} {}", kind, in_quotes(name.text), fault));
    return fault.empty();
}

template <class Number>
bool Linker::link(Name& name, const BasicNameTable<Number>& table, std::string_view kind) {
    const std::optional<Number> id = table.find(name.text);
    name.id = id.value_or(no_id);
    if (id) return true;
    const std::string hint =
        diagnostics_.size() < most_suggestions ? suggestion(name.text, table.names()) : "";
    error(name.where, fmt::format("there is no {} {}{}", kind, in_quotes(name.text), hint));
    return false;
}

template bool Linker::link(Name&, const NameTable&, std::string_view);

void Linker::link(Names& names, const NameTable& table, std::string_view kind) {
    limit(names.size(), "names in one list");
    for (Name& name : names) link(name, table, kind);
}

void Linker::link(TagQuery& query, std::size_t depth) {
    if (depth > max_tag_depth)
        return error({}, fmt::format("a query is nested more than {} deep", max_tag_depth));
    for (Names* tags : {&query.all, &query.any, &query.none}) link_tags(*tags);
    for (std::vector<TagQuery>* parts : {&query.all_of, &query.any_of, &query.none_of}) {
        limit(parts->size(), "parts in one query");
        for (TagQuery& part : *parts) link(part, depth + 1);
    }
}

void Linker::link(Magnitude& magnitude, bool may_be_infinite) {
    const int sources =
        (magnitude.attribute ? 1 : 0) + (magnitude.caller ? 1 : 0) + (magnitude.code ? 1 : 0);
    require(sources <= 1, "a magnitude takes only one of an attribute, a caller's value and code",
            (magnitude.code ? magnitude.code : magnitude.caller).where);
    const bool infinite = may_be_infinite && magnitude.constant() && magnitude.post == forever;
    require(std::isfinite(magnitude.coefficient) && std::isfinite(magnitude.pre) &&
                (infinite || std::isfinite(magnitude.post)),
            "a magnitude is not a finite number");
    if (magnitude.attribute) link(magnitude.attribute, book_.attributes.names, "attribute");
    if (magnitude.curve) link(magnitude.curve, book_.curves.names, "curve");
    if (magnitude.caller) link_free(magnitude.caller, "value");
    if (magnitude.code && check_spelling(magnitude.code, "code"))
        code_used.push_back(magnitude.code);
}

void Linker::link(std::optional<Magnitude>& magnitude, bool may_be_infinite) {
    if (magnitude) link(*magnitude, may_be_infinite);
}

void Linker::link(Modifier& modifier) {
    link(modifier.attribute, book_.attributes.names, "attribute");
    link(modifier.value);
    link(modifier.when);
    link(modifier.when_instigator);
    require(modifier.channel >= 0 && modifier.channel <= max_channel,
            "a modifier's channel must be from 0 to 9", modifier.attribute.where);
}

void Linker::link_free(Name& name, std::string_view kind) {
    check_spelling(name, kind);
    name.id = hash_name(name.text);
}

void Linker::limit(std::size_t items, std::string_view what) {
    if (items > max_rule_items)
        error({}, fmt::format("it has {} {}; the limit is {}", items, what, max_rule_items));
}

}  // namespace ft::detail::abilities
