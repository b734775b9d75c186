#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ft {

/// What a bit on the wire is for.
enum class CostKind : std::uint8_t {
    record,       ///< A field in an actor's record. Without a name: slots, masks, spawns and ends.
    motion,       ///< A field in the motion stream. Without a name: the widths of its entries.
    predicted,    ///< A field in the prediction group. Without a name: verdicts and members.
    large_field,  ///< A field that travels by itself.
    call,         ///< A remote function.
    event,
    input,
    command,
    session,    ///< The greetings, with the data sent on join, and lists of side effects.
    framing,    ///< A payload's tick, flags and padding.
    transport,  ///< Packets' headers with their acks, and fragments' headers.
    /// Messages, and the parts of long records and groups, that went again or are not yet whole.
    pieces,
    malformed,  ///< What no Foretick peer would send.
};

/// A word or two for a person, such as `large field`.
[[nodiscard]] std::string_view to_string(CostKind kind);

/// The bits that one thing has taken, in one direction.
struct Cost {
    CostKind kind = CostKind::record;
    std::string class_name;  ///< Empty for what belongs to no class.
    std::string name;        ///< Of the message, or of the field: `Body.position`.
    std::uint64_t bits = 0;
    std::uint64_t count = 0;            ///< How often it went, repeats included.
    std::uint64_t bits_per_second = 0;  ///< In the last whole second.
};

}  // namespace ft
