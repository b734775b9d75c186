#include "abilities/grants.hpp"

#include "abilities/effects.hpp"

namespace ft::detail::abilities {

GrantHandle add_grant(Operation& operation, GrantState grant, std::uint64_t keyed_by) {
    auto& grants = operation.state.grants;
    if (!operation.has_room(grants.size(), max_granted_abilities, "granted abilities"))
        return GrantHandle::none;
    grant.owed = operation.book.abilities[grant.rule].passive;
    operation.passives_due |= grant.owed;
    const GrantHandle handle = new_handle(grants, keyed_by, grant.rule);
    grants[handle] = std::move(grant);
    return handle;
}

void revoke_grant(Operation& operation, GrantHandle handle) {
    const GrantState* grant = operation.state.grants.find(handle);
    if (grant == nullptr) return;
    const EffectHandle modifiers = grant->modifiers;
    operation.state.grants.erase(handle);
    end_effect(operation, modifiers, EffectChange::Kind::removed);
}

void grant_from_effect(Operation& operation, EffectHandle handle, const EffectState& effect) {
    GrantState grant{.level = effect.level, .granted_by = handle};
    if (effect.details)
        rewrite(grant.details) = {.values = effect.details->values,
                                  .source = effect.details->source};
    for (const Name& ability : operation.book.effects[effect.rule].rule.abilities) {
        grant.rule = static_cast<Id>(ability.id);
        grant.input = static_cast<Id>(operation.book.abilities[ability.id].input.id);
        add_grant(operation, grant, static_cast<std::uint64_t>(handle));
    }
}

void revoke_from_effect(Operation& operation, EffectHandle handle) {
    operation.state.grants.erase_if(
        [&](const auto& entry) { return entry.second.granted_by == handle; });
}

GrantHandle best_grant(const State& state, Id ability) {
    const std::pair<GrantHandle, GrantState>* best = nullptr;
    for (const auto& entry : state.grants) {
        if (entry.second.rule != ability) continue;
        if (best == nullptr || entry.second.level > best->second.level) best = &entry;
    }
    return best != nullptr ? best->first : GrantHandle::none;
}

}  // namespace ft::detail::abilities
