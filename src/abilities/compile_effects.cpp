#include "abilities/compile.hpp"

namespace ft::detail::abilities {
namespace {

bool is_positive(const std::optional<Magnitude>& time) {
    return !time || !time->constant() || time->post > 0;
}

void note_live(Rulebook& book, const Magnitude& value) {
    if (value.attribute && value.attribute.id != no_id)
        book.attributes.entries[value.attribute.id].read_live = true;
    if (!value.code) return;
    for (AttributeEntry& attribute : book.attributes.entries) attribute.read_live = true;
}

void link_modifiers(Rulebook& book, Linker& linker, EffectEntry& effect) {
    EffectRule& rule = effect.rule;
    const bool changes_base = !rule.duration || rule.period;
    linker.limit(rule.modifiers.size(), "modifiers");
    for (Modifier& modifier : rule.modifiers) {
        linker.link(modifier);
        const Magnitude& value = modifier.value;
        const bool live = !value.snapshot && (value.attribute || value.code);
        effect.varies |= !value.constant() || !modifier.when_instigator.empty();
        effect.live |= live;
        effect.reads_tags |= !modifier.when.empty() || (live && value.code);
        if (live && rule.duration) note_live(book, value);
        if (changes_base) refuse_derived(book, linker, modifier.attribute);
        if (!changes_base && modifier.attribute.id != no_id)
            book.attributes.entries[modifier.attribute.id].modified = true;
    }
}

void link_numbers(Rulebook& book, Linker& linker, EffectRule& rule) {
    linker.link(rule.duration, true);
    linker.link(rule.period);
    linker.link(rule.chance);
    linker.require(is_positive(rule.duration), "its duration must be above 0");
    linker.require(is_positive(rule.period), "its period must be above 0");
    linker.require(!rule.chance || !rule.chance->constant() ||
                       (rule.chance->post >= 0 && rule.chance->post <= 1),
                   "its chance must be from 0 to 1");
    linker.limit(rule.values.size(), "values");
    for (Amount& value : rule.values) {
        linker.link_free(value.name, "value");
        linker.link(value.value);
    }
    linker.limit(rule.executions.size(), "executions");
    for (const ExecutionRule& execution : rule.executions) {
        if (linker.check_spelling(execution.code, "execution"))
            book.execution_code.push_back(execution.code);
    }
}

void link_references(Rulebook& book, Linker& linker, EffectRule& rule) {
    for (Names* tags : {&rule.tags, &rule.grants, &rule.cues, &rule.immune_to, &rule.removes})
        linker.link_tags(*tags);
    for (TagQuery* query :
         {&rule.needs, &rule.needs_of_instigator, &rule.active_while, &rule.removed_when})
        linker.link(*query);
    for (Names* effects : {&rule.on_apply, &rule.on_expire, &rule.on_remove})
        linker.link_effects(*effects);
    linker.link(rule.abilities, book.abilities.names, "ability");
    link_audience(book, linker, rule.visible_to);
    if (!rule.stacking) return;
    linker.link_effects(rule.stacking->overflow);
    linker.require(rule.stacking->limit >= 1 && rule.stacking->limit <= max_stacks,
                   "its stacking limit must be from 1 to 1,000,000");
}

void check_shape(Linker& linker, const EffectRule& rule) {
    if (rule.duration) {
        return linker.require(rule.period || rule.executions.empty(),
                              "a lasting effect needs a period to run executions");
    }
    const auto refuse = [&](bool has, const std::string& what) {
        if (has) linker.error({}, "it is instant, but " + what + " needs a duration");
    };
    refuse(rule.period.has_value(), "a period");
    refuse(rule.stacking.has_value(), "stacking");
    refuse(!rule.grants.empty(), "granting tags");
    refuse(!rule.abilities.empty(), "granting abilities");
    refuse(!rule.immune_to.empty(), "immunity");
    refuse(!rule.active_while.empty(), "active_while");
    refuse(!rule.removed_when.empty(), "removed_when");
    refuse(!rule.on_expire.empty(), "on_expire");
    refuse(!rule.on_remove.empty(), "on_remove");
}

/// Those that applying it may apply, with no time passing.
Names applied_at_once(const EffectRule& rule) {
    Names effects = rule.on_apply;
    if (rule.stacking)
        effects.insert(effects.end(), rule.stacking->overflow.begin(),
                       rule.stacking->overflow.end());
    return effects;
}

}  // namespace

void compile_effects(Rulebook& book, Linker& linker, std::vector<EffectRule> rules) {
    for (EffectRule& written : rules) {
        EffectEntry& effect =
            book.effects.entries.emplace_back(EffectEntry{.rule = std::move(written)});
        EffectRule& rule = effect.rule;
        linker.enter("effect", rule.name);
        link_modifiers(book, linker, effect);
        link_numbers(book, linker, rule);
        link_references(book, linker, rule);
        check_shape(linker, rule);
        effect.reads_tags |= !rule.active_while.empty() || !rule.removed_when.empty();
    }
    order_by_needs(book.effects.names, linker, "effects apply each other in a cycle",
                   [&](Id id) { return applied_at_once(book.effects[id].rule); });
}

}  // namespace ft::detail::abilities
