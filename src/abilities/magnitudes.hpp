#pragma once

#include "abilities/operation.hpp"

namespace ft::detail::abilities {

/// All that a magnitude or an execution may read.
struct Inputs {
    [[nodiscard]] const State& of(Party party) const {
        return party == Party::target ? target : instigator;
    }

    Runtime& runtime;
    World& world;
    const State& target;
    const State& instigator;
    const EffectState& effect;  ///< For an ability, only its level and details are set.
};

struct Outputs {
    std::vector<Term> changes;
    std::vector<Id> effects;
};

/// While one exists, the game's code may read but not change.
class Calculating {
public:
    explicit Calculating(Runtime& runtime) : runtime_(runtime) { ++runtime_.calculating; }
    Calculating(const Calculating&) = delete;
    Calculating& operator=(const Calculating&) = delete;
    ~Calculating() { --runtime_.calculating; }

private:
    Runtime& runtime_;
};

Inputs inputs_for(const Operation& operation, const EffectState& effect);

/// One that is not a number is reported, and gives zero.
double evaluate(const Magnitude& magnitude, const Inputs& inputs);

const Value* find_value(const EffectDetails& details, std::uint32_t name);
EffectContext context_of(const EffectState& effect);

/// Numbers the names in what a game has built in play. False after reporting a mistake.
bool link_in_play(const Runtime& runtime, World& world, Magnitude& magnitude);
bool link_in_play(const Runtime& runtime, World& world, Modifier& modifier);
bool link_in_play(const Runtime& runtime, World& world, TagQuery& query);

/// Works out a caller's values and modifiers into the effect's details. False as above.
bool add_callers_part(const Operation& operation, EffectState& effect,
                      const std::vector<Amount>& values, const std::vector<Modifier>& modifiers);

}  // namespace ft::detail::abilities
