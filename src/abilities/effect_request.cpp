#include <cmath>

#include "abilities/attributes.hpp"
#include "abilities/effects.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/wire.hpp"
#include "foretick/prediction/events.hpp"

// From a game's `apply` to an operation, or to an overlay on an actor that a client only watches.

namespace ft::detail::abilities {
namespace {

std::string fault_in_options(const ApplyOptions& options) {
    if (!std::isfinite(options.level)) return "its level is not finite";
    if (options.stacks < 1 || options.stacks > max_stacks)
        return "its stacks must be 1 to 1,000,000";
    return fault_in(options.data);
}

/// Nothing after reporting a mistake.
std::optional<EffectState> effect_from(const Operation& operation, Id rule,
                                       const ApplyOptions& options,
                                       const EffectDetails* inherited) {
    if (const std::string fault = fault_in_options(options); !fault.empty()) {
        const std::string name = in_quotes(operation.book.effects.names[rule]);
        operation.report(ErrorCode::bad_argument, "cannot apply " + name + ": " + fault);
        return std::nullopt;
    }
    const Actor system = ft::abilities(options.instigator).actor();
    EffectState effect{.rule = rule,
                       .stacks = options.stacks,
                       .level = options.level,
                       .instigator = (system ? system : options.instigator).id()};
    if (inherited != nullptr) rewrite(effect.details) = *inherited;
    if (options.cause || options.hit || options.data.type != 0 || options.source != Source::none) {
        EffectDetails& details = rewrite(effect.details);
        details.cause = options.cause.id();
        details.hit = options.hit;
        details.data = options.data;
        if (options.source != Source::none) details.source = options.source;
    }
    if (!add_callers_part(operation, effect, options.values, options.modifiers))
        return std::nullopt;
    return effect;
}

/// The overlay applies the effect anew to whatever a view shows, so that several add up as they
/// will on the server. The instigator stays as it was at the time.
void add_overlay(const Operation& rehearsal, const EffectState& effect) {
    const Actor target = rehearsal.actor;
    const auto then = std::make_shared<const State>(inputs_for(rehearsal, effect).instigator);
    target.overlay<Abilities>([target, effect, then](Abilities& shown) {
        Operation operation(runtime_of(target), target, shown, Purpose::drawing);
        operation.instigator_then = then.get();
        note_unexplained(operation);
        apply_effect(operation, effect);
    });
}

Applied apply_to_proxy(const Actor& target, Id rule, const ApplyOptions& options,
                       const EffectDetails* inherited) {
    World& world = target.world();
    if (!world.in_tick() || !world.step().key() || !may_act(runtime_of(target), target))
        return {Applied::Outcome::left_to_server};
    State copy = target.get<Abilities>();
    Operation rehearsal(runtime_of(target), target, copy, Purpose::rehearsal);
    const Scope scope(rehearsal);
    const std::optional<EffectState> effect = effect_from(rehearsal, rule, options, inherited);
    if (!effect) return {};
    add_overlay(rehearsal, *effect);
    note_unexplained(rehearsal);
    return apply_effect(rehearsal, *effect);
}

}  // namespace

Applied apply_effect(const Actor& target, Id rule, const ApplyOptions& options,
                     const EffectDetails* inherited) {
    if (!target || !target.has<Abilities>()) return {};
    if (target.role() < Role::autonomous_proxy)
        return apply_to_proxy(target, rule, options, inherited);
    Applied applied{target.role() == Role::authority ? Applied::Outcome::failed
                                                     : Applied::Outcome::left_to_server};
    operate(target, [&](Operation& operation) {
        const std::optional<EffectState> effect = effect_from(operation, rule, options, inherited);
        applied = {};
        if (!effect) return;
        // For its receipt, which tells a client that made an overlay when to drop that.
        target.overlay<Abilities>([](Abilities& /*changed*/) {});
        applied = apply_effect(operation, *effect);
    });
    return applied;
}

}  // namespace ft::detail::abilities
