#include "abilities/magnitudes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "abilities/attributes.hpp"
#include "abilities/linker.hpp"
#include "abilities/tags.hpp"

namespace ft::detail::abilities {
namespace {

const State& instigator_state(const Operation& operation, ActorId id) {
    static const State nobody;
    if (!id) return operation.state;
    const Actor instigator = operation.world.find(id);
    if (instigator && instigator.id() == operation.actor.id()) return operation.state;
    if (operation.instigator_then != nullptr) return *operation.instigator_then;
    return instigator.has<Abilities>() ? instigator.get<Abilities>() : nobody;
}

double complain(const Inputs& inputs, const std::string& message) {
    inputs.world.report({ErrorCode::bad_argument, message});
    return 0;
}

double argument_of(const Magnitude& magnitude, const Inputs& inputs) {
    if (magnitude.attribute) {
        const AttributeState attribute = attribute_of(
            inputs.runtime.book, inputs.of(magnitude.of).attributes, magnitude.attribute.id);
        return magnitude.base ? attribute.base : attribute.current;
    }
    if (magnitude.caller) {
        const Value* value = find_value(or_default(inputs.effect.details), magnitude.caller.id);
        if (value != nullptr) return value->number;
        return complain(inputs, "the caller gave no value " + in_quotes(magnitude.caller.text));
    }
    if (!magnitude.code) return inputs.effect.level;
    const auto* code = inputs.runtime.setup.magnitudes.find(magnitude.code.text);
    if (code == nullptr)
        return complain(inputs, "this build has no magnitude " + in_quotes(magnitude.code.text));
    const Calculating calculating(inputs.runtime);
    return (*code)(Calculation(inputs));
}

bool link_with(const Runtime& runtime, World& world, const auto& link) {
    std::vector<Diagnostic> diagnostics;
    Linker linker(runtime.book, diagnostics);
    link(linker);
    for (const Diagnostic& each : diagnostics)
        world.report({ErrorCode::bad_argument, each.message});
    return diagnostics.empty();
}

bool add_value(const Inputs& inputs, EffectDetails& details, Amount amount) {
    if (!link_in_play(inputs.runtime, inputs.world, amount.value)) return false;
    const Value value{hash_name(amount.name.text), evaluate(amount.value, inputs)};
    std::erase_if(details.values, [&](const Value& each) { return each.name == value.name; });
    details.values.push_back(value);
    return true;
}

bool add_modifier(const Inputs& inputs, EffectDetails& details, Modifier modifier) {
    const Rulebook& book = inputs.runtime.book;
    if (!link_in_play(inputs.runtime, inputs.world, modifier)) return false;
    if (satisfies(book, inputs.target, modifier.when) &&
        satisfies(book, inputs.instigator, modifier.when_instigator)) {
        details.modifiers.push_back({static_cast<Id>(modifier.attribute.id), modifier.op,
                                     static_cast<std::uint8_t>(modifier.channel),
                                     evaluate(modifier.value, inputs)});
    }
    return true;
}

}  // namespace

Inputs inputs_for(const Operation& operation, const EffectState& effect) {
    return {operation.runtime, operation.world, operation.state,
            instigator_state(operation, effect.instigator), effect};
}

double evaluate(const Magnitude& magnitude, const Inputs& inputs) {
    const bool constant = magnitude.constant();
    const double value =
        inputs.runtime.book.finish(magnitude, constant ? 0 : argument_of(magnitude, inputs));
    if (constant ? !std::isnan(value) : std::isfinite(value)) return value;
    return complain(inputs, fmt::format("a magnitude came out as {}, and counts as 0", value));
}

const Value* find_value(const EffectDetails& details, std::uint32_t name) {
    const auto found = std::ranges::find(details.values, name, &Value::name);
    return found != details.values.end() ? &*found : nullptr;
}

EffectContext context_of(const EffectState& effect) {
    const EffectDetails& details = or_default(effect.details);
    return {effect.instigator, details.cause, details.hit, details.data, details.source};
}

bool link_in_play(const Runtime& runtime, World& world, Magnitude& magnitude) {
    return link_with(runtime, world, [&](Linker& linker) { linker.link(magnitude); });
}

bool link_in_play(const Runtime& runtime, World& world, Modifier& modifier) {
    return link_with(runtime, world, [&](Linker& linker) { linker.link(modifier); });
}

bool link_in_play(const Runtime& runtime, World& world, TagQuery& query) {
    return link_with(runtime, world, [&](Linker& linker) { linker.link(query); });
}

bool add_callers_part(const Operation& operation, EffectState& effect,
                      const std::vector<Amount>& values, const std::vector<Modifier>& modifiers) {
    if (values.empty() && modifiers.empty()) return true;
    if (!operation.has_room(values.size() + modifiers.size() - 1, max_rule_items,
                            "values and modifiers from one caller"))
        return false;
    EffectDetails& details = rewrite(effect.details);
    const Inputs inputs = inputs_for(operation, effect);
    return std::ranges::all_of(values,
                               [&](const Amount& it) { return add_value(inputs, details, it); }) &&
           std::ranges::all_of(
               modifiers, [&](const Modifier& it) { return add_modifier(inputs, details, it); });
}

}  // namespace ft::detail::abilities
