#pragma once

#include <cstdint>

namespace ft {

/// How much say a machine has over its copy of an actor, from least to most.
enum class Role : std::uint8_t {
    none,              ///< There is no copy.
    dumb_proxy,        ///< Shows what it is sent, and never ticks.
    simulated_proxy,   ///< Is interpolated, and runs the functions marked simulated.
    autonomous_proxy,  ///< Is predicted from its owner's inputs and commands.
    authority,
};

/// Why an actor is leaving this machine.
enum class EndReason : std::uint8_t {
    destroyed,
    out_of_relevancy,  ///< It lives on, but this client no longer gets it.
    rejected,          ///< The command that spawned it was rejected.
    level_change,
};

/// How an actor that belongs to a level behaves.
enum class Placement : std::uint8_t {
    fixed,         ///< Unreal's static: never replicated, with authority on both sides.
    no_delete,     ///< Replicates its changes, and refuses destruction.
    destructible,  ///< Replicates its changes. Once destroyed, it stays so for late joiners.
};

/// What became of a command. The numbers 2 to 219 are for a game's own reasons: `Verdict{7}`.
/// Those from 220 to 239 are an ability's: see `ft::refusal`.
enum class Verdict : std::uint8_t {
    accepted = 0,
    rejected = 1,
    not_allowed = 240,  ///< The actor is not this player's, or has no handler for the command.
    base_rejected,      ///< The command that it depends on was rejected.
    too_late,           ///< It reached the server past the lateness limit.
    too_many,           ///< Too many commands are waiting, or came too fast.
    disconnected,
    mispredicted,  ///< Of an event: the server passed that point without emitting it.
};

}  // namespace ft
