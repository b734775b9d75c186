#include "abilities/archive.hpp"
#include "abilities/wire.hpp"

namespace ft::detail::abilities {

void members(auto& io, Name& name) { io(name.text); }
void members(auto& io, Amount& amount) { io(amount.name, amount.value); }
void members(auto& io, TagRule& tag) { io(tag.name, tag.visible_to); }
void members(auto& io, Redirect& redirect) { io(redirect.from, redirect.to); }
void members(auto& io, CurveRule::Point& point) { io(point.key, point.value); }
void members(auto& io, CurveRule& curve) { io(curve.name, curve.points, curve.interpolation); }
void members(auto& io, ExecutionRule& execution) { io(execution.code, execution.predicted); }
void members(auto& io, Trigger& trigger) { io(trigger.tag, trigger.on); }
void members(auto& io, MontageRule::Marker& marker) { io(marker.name, marker.at); }

void members(auto& io, Magnitude& value) {
    io(value.attribute, value.caller, value.code, value.curve, value.of, value.base, value.snapshot,
       value.inverse, value.coefficient, value.pre, value.post);
}

void members(auto& io, TagQuery& query) {
    io(query.all, query.any, query.none, query.all_of, query.any_of, query.none_of, query.exact);
}

void members(auto& io, AttributeRule& rule) {
    io(rule.name, rule.base, rule.min, rule.max, rule.derived, rule.meta, rule.drains, rule.fills,
       rule.only_strongest, rule.drives, rule.visible_to);
}

void members(auto& io, Modifier& modifier) {
    io(modifier.attribute, modifier.op, modifier.value, modifier.channel, modifier.when,
       modifier.when_instigator);
}

void members(auto& io, Stacking& stacking) {
    io(stacking.by, stacking.limit, stacking.duration, stacking.restart_period, stacking.expiry,
       stacking.overflow, stacking.deny_overflow, stacking.clear_on_overflow);
}

void members(auto& io, EffectRule& rule) {
    io(rule.name, rule.duration, rule.period, rule.execute_on_apply, rule.modifiers,
       rule.executions, rule.values, rule.stacking);
    io(rule.tags, rule.grants, rule.abilities, rule.cues);
    io(rule.needs, rule.needs_of_instigator, rule.active_while, rule.removed_when, rule.immune_to,
       rule.removes, rule.chance);
    io(rule.on_apply, rule.on_expire, rule.on_remove, rule.predicted, rule.visible_to);
}

void members(auto& io, Targeting& targeting) {
    io(targeting.range, targeting.max_targets, targeting.hit_tolerance, targeting.needs);
}

void members(auto& io, StepRule& step) {
    io(step.kind, step.name, step.amount, step.length, step.to_target, step.lasting, step.section);
}

void members(auto& io, AbilityRule& rule) {
    io(rule.name, rule.policy, rule.security, rule.predicted, rule.instancing);
    io(rule.cost, rule.cooldown, rule.charges, rule.shared_cooldowns);
    io(rule.tags, rule.needs, rule.blocked_by, rule.cancelled_by, rule.cancels, rule.blocks,
       rule.owns);
    io(rule.input, rule.triggers, rule.passive, rule.targeting, rule.patience, rule.code,
       rule.steps);
}

void members(auto& io, MontageRule::Section& section) {
    io(section.name, section.start, section.next, section.last);
}

void members(auto& io, MontageRule& rule) {
    io(rule.name, rule.length, rule.sections, rule.markers);
}

void members(auto& io, Rules& rules) {
    io(rules.tags, rules.redirects, rules.curves, rules.attributes, rules.effects, rules.abilities,
       rules.montages);
}

void write_rules(const Rules& rules, BitWriter& out) { Writer{out}(rules); }

Rules read_rules(BitReader& in) {
    Rules rules;
    Reader{in}(rules);
    return rules;
}

}  // namespace ft::detail::abilities
