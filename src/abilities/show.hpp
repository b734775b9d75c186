#pragma once

#include "abilities/operation.hpp"

// What the host hears of: each thing once, and nothing during a resimulation.

namespace ft::detail::abilities {

void show_attributes(const Actor& actor, const FlatMap<Id, AttributeState>& before);
void show_tags(const Actor& actor, const FlatMap<std::int64_t, HeldTag>& before);
void show_cue(const Actor& actor, const CueEvent& cue, const Prediction& outcome,
              std::uint32_t id = 0);
/// Tells of the lasting cues and the montage that have come, changed or gone since the last call.
void show_stage(const Actor& actor);
/// A host can gain or lose sight of a cue without any change to its actor, as by changing team.
void show_secrets_to_host(const Runtime& runtime);

/// The starts and ends that have happened here for good: with authority, or of local abilities.
void tell_host(Runtime& runtime);
/// A start or an end that a client has predicted, or that the server has sent it.
void tell_owner(const Actor& actor, const RunEvent& news, const Prediction& outcome);
/// Tells a client of the runs that the server started, as soon as the state has them.
void show_runs(const Actor& actor);
/// Ends whatever runs the host believes an actor to have, when that leaves this machine.
void tell_of_departure(const Actor& actor);

}  // namespace ft::detail::abilities
