#pragma once

#include "abilities/magnitudes.hpp"

namespace ft::detail::abilities {

/// What one granted ability costs, in attributes and in time.
class Price {
public:
    Price(Operation& operation, State& keeper, Id ability, const GrantState& grant, Tick clock);

    /// At the ability's level, with its grant's values.
    [[nodiscard]] double value_of(const Magnitude& magnitude) const;

    /// With the check of its code.
    [[nodiscard]] Verdict check_cost() const;
    [[nodiscard]] Verdict check_cooldown() const;
    void pay();
    void start_cooldown();

private:
    void start(std::uint32_t cooldown, const Magnitude& length);

    Operation& operation_;
    State& keeper_;  // Of the cooldowns.
    Id ability_;
    const AbilityRule& rule_;
    EffectState stand_in_;
    Tick clock_;
};

/// The tick from which it has a charge.
Tick ready_on(const Rulebook& book, const State& state, std::uint32_t cooldown);
std::int32_t charges_of(const Rulebook& book, std::uint32_t cooldown);

}  // namespace ft::detail::abilities
