#include <utility>

#include "data/toml_rules.hpp"
#include "data/toml_values.hpp"

namespace ft::detail::data {
namespace {

Modifier read_modifier(const Field& field) {
    Keys keys(field, "a modifier");
    Modifier modifier{keys.need("attribute").name()};
    keys["op"].into(modifier.op,
                    {"add", "multiply", "divide", "compound", "add_final", "override"});
    modifier.value = read_magnitude(keys.need("value")).value_or(0);
    keys["channel"].into(modifier.channel);
    modifier.when = read_query(keys["when"]);
    modifier.when_instigator = read_query(keys["when_source"]);
    return modifier;
}

ExecutionRule read_execution(const Field& field) {
    if (!field.is(Node::Kind::table)) return {field.name()};
    Keys keys(field, "an execution");
    ExecutionRule execution{keys.need("code").name()};
    keys["predicted"].into(execution.predicted);
    return execution;
}

std::optional<Stacking> read_stacking(const Field& field) {
    if (!field) return std::nullopt;
    Keys keys(field, "stacking");
    Stacking stacking;
    keys["by"].into(stacking.by, {"source", "target"});
    keys["limit"].into(stacking.limit);
    keys["duration"].into(stacking.duration, {"refresh", "keep", "extend"});
    keys["period"].into(stacking.restart_period, {"keep", "restart"});
    keys["expiry"].into(stacking.expiry, {"clear", "drop_one", "restart"});
    keys["overflow"].into(stacking.overflow);
    keys["deny_overflow"].into(stacking.deny_overflow);
    keys["clear_on_overflow"].into(stacking.clear_on_overflow);
    return stacking;
}

void read_numbers(Keys& keys, EffectRule& rule) {
    rule.duration = or_infinite<read_time>(keys["duration"]);
    rule.period = read_time(keys["period"]);
    keys["execute_on_apply"].into(rule.execute_on_apply);
    for (const Field& item : keys["modifiers"].items()) {
        if (Modifier modifier = read_modifier(item); modifier.attribute)
            rule.modifiers.push_back(std::move(modifier));
    }
    for (const Field& item : keys["executions"].items()) {
        if (ExecutionRule execution = read_execution(item); execution.code)
            rule.executions.push_back(std::move(execution));
    }
    rule.values = read_amounts(keys["values"]);
    rule.stacking = read_stacking(keys["stacking"]);
}

void read_requirements(Keys& keys, EffectRule& rule) {
    rule.needs = read_query(keys["requires"]);
    rule.needs_of_instigator = read_query(keys["source_requires"]);
    rule.active_while = read_query(keys["active_while"]);
    rule.removed_when = read_query(keys["removed_when"]);
    keys["immune_to"].into(rule.immune_to);
    keys["removes"].into(rule.removes);
    rule.chance = read_magnitude(keys["chance"]);
}

}  // namespace

EffectRule read_effect(const Field& entry) {
    Keys keys(entry, "an effect");
    EffectRule rule{entry.key()};
    read_numbers(keys, rule);
    read_requirements(keys, rule);
    keys["tags"].into(rule.tags);
    keys["grants"].into(rule.grants);
    keys["abilities"].into(rule.abilities);
    keys["cue"].into(rule.cues);
    keys["on_apply"].into(rule.on_apply);
    keys["on_expire"].into(rule.on_expire);
    keys["on_remove"].into(rule.on_remove);
    keys["predicted"].into(rule.predicted);
    rule.visible_to = read_audience(keys["visible_to"]);
    return rule;
}

}  // namespace ft::detail::data
