#pragma once

#include "abilities/operation.hpp"

// Applying effects, and the life of those that last.

namespace ft::detail::abilities {

/// `effect` gives the rule, the level, the stacks, the instigator and the caller's details.
Applied apply_effect(Operation& operation, EffectState effect);
/// With the level and the context of `cause`.
void apply_follow_up(Operation& operation, std::uint32_t rule, const EffectState& cause);
/// As the game asks for it: also on an actor that this client does not predict.
Applied apply_effect(const Actor& target, Id rule, const ApplyOptions& options,
                     const EffectDetails* inherited = nullptr);

/// Runs the modifiers and the executions on the bases. Returns the first one's magnitude.
double execute_effect(Operation& operation, const EffectState& effect);
void emit_cues(Operation& operation, const EffectState& effect, Cue::Kind kind, double magnitude);
CueData cue_data_of(const EffectState& effect, double magnitude);
/// That of its first modifier, or else its level.
double lasting_magnitude(const Operation& operation, const EffectState& effect);

/// Gives or takes back its tags, abilities, cues and modifiers.
void switch_effect(Operation& operation, EffectHandle handle, bool on);
void mark_modified(Operation& operation, const EffectState& effect);
void end_effect(Operation& operation, EffectHandle handle, EffectChange::Kind how);
void remove_stacks(Operation& operation, EffectHandle handle, std::int32_t stacks);
void note_effect(Operation& operation, EffectChange::Kind how, EffectHandle handle,
                 const EffectState& effect);

/// Switches and removes effects as the actor's tags demand.
void review_effects(Operation& operation);
/// Works out the magnitudes that follow something again.
void refresh_live_magnitudes(Operation& operation);
/// Whether this side can work out that live magnitude now.
bool can_follow(const Operation& operation, const EffectState& effect, const Magnitude& magnitude);

/// Runs the periods and then the expiries that are due, oldest first, and settles each.
void run_effect_timers(Operation& operation);

}  // namespace ft::detail::abilities
