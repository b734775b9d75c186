#include <cmath>

#include "abilities/compile.hpp"

namespace ft::detail::abilities {
namespace {

void each_magnitude(auto& rule, const auto& visit) {
    if (rule.min) visit(*rule.min);
    if (rule.max) visit(*rule.max);
    for (auto& term : rule.derived) visit(term);
}

Names inputs_of(const AttributeRule& rule) {
    Names inputs;
    each_magnitude(rule, [&](const Magnitude& magnitude) {
        if (magnitude.attribute) inputs.push_back(magnitude.attribute);
    });
    return inputs;
}

void link_attribute(Rulebook& book, Linker& linker, Id id) {
    AttributeRule& rule = book.attributes.entries[id].rule;
    bool by_code = false;
    linker.enter("attribute", rule.name);
    linker.require(std::isfinite(rule.base), "its base is not a finite number");
    linker.limit(rule.derived.size(), "terms");
    each_magnitude(rule, [&](Magnitude& magnitude) {
        linker.link(magnitude);
        linker.require(!magnitude.caller, "it has no caller to take a value from");
        by_code |= static_cast<bool>(magnitude.code);
        if (magnitude.attribute && magnitude.attribute.id != no_id)
            book.attributes.entries[magnitude.attribute.id].followers.push_back(id);
    });
    if (by_code) book.derived_by_code.push_back(id);
    link_audience(book, linker, rule.visible_to);
    linker.require(rule.meta || (rule.drains.empty() && rule.fills.empty()),
                   "only a meta attribute drains or fills others");
    linker.require(!rule.meta || (rule.derived.empty() && rule.base == 0),
                   "a meta attribute holds nothing, so it has no base");
    for (Names* others : {&rule.drains, &rule.fills}) {
        linker.link(*others, book.attributes.names, "attribute");
        for (const Name& other : *others) {
            refuse_derived(book, linker, other);
            linker.require(!book.attributes[other.id].rule.meta,
                           "it cannot drain or fill a meta attribute", other.where);
        }
    }
}

/// Code has no actor to ask yet. It is run when an actor begins.
double first_value(const Rulebook& book, Linker& linker, const AttributeRule& rule) {
    const auto value = [&](const Magnitude& magnitude) {
        return book.finish(magnitude,
                           magnitude.attribute ? book.attributes[magnitude.attribute.id].first : 1);
    };
    double first = rule.derived.empty() ? rule.base : 0;
    for (const Magnitude& term : rule.derived) first += term.code ? 0 : value(term);
    if (rule.max && !rule.max->code) first = std::min(first, value(*rule.max));
    if (rule.min && !rule.min->code) first = std::max(first, value(*rule.min));
    linker.require(std::isfinite(first) || !std::isfinite(rule.base), "its value is not finite");
    const bool fixed_bounds = rule.min && rule.max && rule.min->constant() && rule.max->constant();
    linker.require(!fixed_bounds || value(*rule.min) <= value(*rule.max),
                   "its min is above its max");
    return rule.meta ? 0 : first;
}

}  // namespace

void refuse_derived(const Rulebook& book, Linker& linker, const Name& attribute) {
    if (book.attributes[attribute.id].rule.derived.empty()) return;
    linker.error(attribute.where,
                 in_quotes(attribute.text) + " is derived, so nothing else can change its base");
}

void compile_attributes(Rulebook& book, Linker& linker, std::vector<AttributeRule> rules) {
    const std::vector<Id> order =
        order_by_needs(book.attributes.names, linker, "attributes depend on each other in a cycle",
                       [&](Id id) { return inputs_of(rules[id]); });
    book.attributes.names = {};
    for (const Id old_id : order) {
        rules[old_id].name.id = book.attributes.names.add(rules[old_id].name.text);
        book.attributes.entries.push_back({.rule = std::move(rules[old_id])});
    }
    for (AttributeEntry& entry : book.attributes.entries) {
        link_attribute(book, linker, static_cast<Id>(entry.rule.name.id));
        entry.first = first_value(book, linker, entry.rule);
    }
}

}  // namespace ft::detail::abilities
