#pragma once

#include "world/state.hpp"

// Where a remote function runs when it is called. Carrying it there is up to replication.

namespace ft::detail {

/// The most that an unreliable call's arguments, or a command's, may take on the wire.
inline constexpr std::size_t max_unreliable_call_bytes = 1000;
inline constexpr std::size_t max_calls_in_a_tick = 16384;

Result<> call(ActorRecord& actor, TypeKey type, const void* message);

/// For `OutgoingCall::audience`.
std::optional<std::vector<PlayerId>> audience_of(ActorRecord& actor, const MessageLayout& rpc);

/// A dedicated server runs its own multicasts. A host is a viewer like any other.
bool runs_on_server(ActorRecord& actor, const OutgoingCall& call);

/// Runs the class's handler, if it has one.
void run_call(ActorRecord& actor, const MessageLayout& rpc, const void* message, Player sender);

/// Reports a clamped value, and refuses a message that is over `limit` bytes or had to be cut.
Result<Buffer> encode_message(WorldState& world, const MessageLayout& message, const void* value,
                              std::size_t limit);

/// Empty if the bytes are no such message.
Value decode_message(const MessageLayout& message, Bytes bytes);

}  // namespace ft::detail
