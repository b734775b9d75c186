#pragma once

#include <compare>
#include <cstdint>

namespace ft {

/// Names one actor, the same on the server and on every client, and is never given to another.
/// Keep it in a field or a message to refer to an actor, and resolve it with `World::find`.
struct ActorId {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< Zero means no actor.

    explicit constexpr operator bool() const { return generation != 0; }
    friend constexpr auto operator<=>(ActorId, ActorId) = default;
};

/// Names one player for as long as the server runs, also across a rejoin.
enum class PlayerId : std::uint32_t { none = 0 };

/// A team, a room or any other set of players, numbered by the game.
enum class Group : std::uint32_t { none = 0 };

/// The identity of a predicted action. Client and server derive the same keys without sending them.
/// A game compares keys and makes dependent ones. The rest is the library's own.
struct PredictionKey {
    /// What began the chain of actions that a key belongs to.
    enum class Origin : std::uint8_t { none, command, input, server };

    /// In bits: the origin (2), the root's number (32) and a path (30).
    std::uint64_t current = 0;
    std::uint64_t base = 0;  ///< The key that this one falls with, or zero.

    /// The key at the start of a chain. Its number may wrap around.
    [[nodiscard]] static constexpr PredictionKey root(Origin origin, std::uint32_t number) {
        return {(std::uint64_t{static_cast<std::uint8_t>(origin)} << 62) |
                (std::uint64_t{number} << path_bits)};
    }

    /// The key of the `ordinal`-th thing that follows from this one.
    [[nodiscard]] constexpr PredictionKey dependent(std::uint32_t ordinal) const {
        constexpr std::uint64_t paths = (std::uint64_t{1} << path_bits) - 1;
        constexpr std::uint64_t spread = 663'608'941;  // Keeps the children of siblings far apart.
        const std::uint64_t path = ((current & paths) * spread + ordinal) % paths + 1;
        return {(current & ~paths) | path, current};
    }

    [[nodiscard]] constexpr Origin origin() const { return static_cast<Origin>(current >> 62); }
    [[nodiscard]] constexpr std::uint32_t root_number() const {
        return static_cast<std::uint32_t>(current >> path_bits);
    }

    explicit constexpr operator bool() const { return current != 0; }
    friend constexpr bool operator==(PredictionKey a, PredictionKey b) {
        return a.current == b.current;
    }

private:
    static constexpr unsigned path_bits = 30;
};

}  // namespace ft
