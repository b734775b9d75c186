#pragma once

#include <functional>
#include <string>

#include "abilities/linker.hpp"

// The parts of making a rulebook. Each fills in its own table, whose names are there already.

namespace ft::detail::abilities {

/// Also numbers the tags.
void compile_tags(Rulebook& book, Linker& linker, Rules& rules);
/// Also numbers the attributes anew.
void compile_attributes(Rulebook& book, Linker& linker, std::vector<AttributeRule> rules);
void compile_effects(Rulebook& book, Linker& linker, std::vector<EffectRule> rules);
void compile_montages(Rulebook& book, Linker& linker, std::vector<MontageRule> rules);
void compile_abilities(Rulebook& book, Linker& linker, std::vector<AbilityRule> rules);

void link_audience(Rulebook& book, Linker& linker, Name& audience);
/// For an attribute whose base a rule changes.
void refuse_derived(const Rulebook& book, Linker& linker, const Name& attribute);

/// Orders the ids of `names` so that each follows those that `needs` gives for it. Each cycle is
/// an error, which begins with `what`.
std::vector<Id> order_by_needs(const NameTable& names, Linker& linker, std::string_view what,
                               const std::function<Names(Id)>& needs);

}  // namespace ft::detail::abilities
