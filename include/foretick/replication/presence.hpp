#pragma once

#include <cstdint>
#include <string>

#include "foretick/core/ids.hpp"

namespace ft {

/// Whether a player's client has an actor, and why.
struct Presence {
    enum class Cause : std::uint8_t {
        // It is meant for the client.
        arrived,
        unacknowledged,    ///< It has been sent, and may be on its way or lost.
        waiting_for_room,  ///< The link is full of what goes before it.
        next_send,         ///< It has become relevant since the server last sent.
        in_level,          ///< It comes with the level, and has nothing to send.
        other_level,       ///< It comes with a level that the client is not known to have entered.
        host,              ///< The player shares the server's world.

        // It is not relevant.
        out_of_range,
        no_viewpoint,
        not_relevant,         ///< By the class's `relevant`.
        leader_not_relevant,  ///< The client lacks its parent, or its owner: see `leader`.

        // It is kept from the client.
        owner_only,
        concealed,  ///< By the class's `visible`.
        leader_concealed,
        not_replicated,
        torn_off,
        sent_once,
        skipped,  ///< It is optional, and found the link full.

        no_actor,
        not_connected,
    };

    Cause cause = Cause::no_actor;
    /// Whether the server knows the client to have it. That can outlast its relevancy: in its grace
    /// period, or as part of the level. Copies that the server has let go of do not count.
    bool present = false;
    double distance = 0;  ///< For `out_of_range`: from the nearest viewpoint, in the game's units.
    double range = 0;     ///< Likewise, the class's `relevant_within`.
    ActorId leader;       ///< For the two causes that name one.

    /// One line for a person.
    [[nodiscard]] std::string message() const;
};

}  // namespace ft
