#pragma once

#include "abilities/operation.hpp"

namespace ft::detail::abilities {

/// None if there is no room. `keyed_by` is what its handle follows from.
GrantHandle add_grant(Operation& operation, GrantState grant, std::uint64_t keyed_by);
/// Its runs are cancelled when the operation settles.
void revoke_grant(Operation& operation, GrantHandle handle);

void grant_from_effect(Operation& operation, EffectHandle handle, const EffectState& effect);
void revoke_from_effect(Operation& operation, EffectHandle handle);

/// The one with the highest level, or none.
GrantHandle best_grant(const State& state, Id ability);

/// The abilities of the grants that pass `test`, once each, in the order of their rules.
std::vector<Id> granted_abilities(const State& state, const auto& test) {
    std::vector<Id> found;
    for (const auto& [handle, grant] : state.grants) {
        if (test(grant) && std::ranges::count(found, grant.rule) == 0) found.push_back(grant.rule);
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace ft::detail::abilities
