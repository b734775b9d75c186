#pragma once

#include "prediction/delegates.hpp"
#include "world/state.hpp"

// Events on either side. Emitting one only puts it in the world's outbox, which is played, and on a
// server sent, once the ticks are over.

namespace ft::detail {

inline constexpr std::size_t max_event_bytes = 1000;

/// The remote player who predicts what is being done to `subject` now, if there is one.
PlayerId predicting_player(const ActorRecord& subject);

/// Runs the class's handler, if it has one.
void play_event(ActorRecord& actor, const MessageLayout& layout, const void* event,
                const Prediction& outcome);

/// Plays an event from the outbox, unless its actor is gone.
void play_event(const OutgoingCall& event, const Prediction& outcome);

/// The outcome of an event that was never in doubt.
Prediction confirmed(PredictionKey key);

/// Takes back the events that were emitted since the outbox had `size` entries.
void discard_events(WorldState& world, std::size_t size);

/// Plays the events that the server's own player may see, from `next` to the end of the outbox.
void play_for_host(WorldState& world, std::size_t& next);

}  // namespace ft::detail
