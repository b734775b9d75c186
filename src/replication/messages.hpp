#pragma once

#include <cstdint>

#include "replication/mirror.hpp"

namespace ft::detail {

/// What starts every message on a connection's channels.
enum class MessageKind : std::uint8_t {
    hello,     ///< From the client: its game's hash and its join message.
    welcome,   ///< The player's id, and the secret to rejoin with.
    mismatch,  ///< The server's description, for a client whose hash differs.
    call,
    field,         ///< A field too large for a record.
    event,         ///< As a call, but with its key first for the player who may have predicted it.
    side_effects,  ///< Those of one tick, for a client that checks its prediction.
};

inline void write_kind(MessageKind kind, BitWriter& out) {
    out.write_number(static_cast<unsigned>(kind), 2);
}

inline MessageKind read_kind(BitReader& in) {
    return static_cast<MessageKind>(
        in.read_below(static_cast<unsigned>(MessageKind::side_effects) + 1, 2));
}

inline void write_event_key(PredictionKey key, BitWriter& out) {
    if (!out.write_flag(static_cast<bool>(key))) return;
    out.write(key.current >> 32, 32);
    out.write(key.current & 0xffffffff, 32);
}

inline PredictionKey read_event_key(BitReader& in) {
    if (!in.read_flag()) return {};
    const std::uint64_t high = in.read(32);
    return {high << 32 | in.read(32)};
}

/// What a call, an event or a field is about. It waits for that actor's state of that tick.
struct Subject {
    static constexpr unsigned tick_order = 16;
    static constexpr unsigned slot_order = 7;

    Tick tick;
    SlotIndex slot = 0;
    ActorId id;
    std::uint32_t index = 0;  ///< Of the function, the event or the field.

    void write(BitWriter& out) const {
        out.write_number(static_cast<std::uint64_t>(tick.number), tick_order);
        out.write_number(slot, slot_order);
        write_id(id, out);
        out.write_number(index);
    }

    static Subject read(BitReader& in) {
        Subject subject;
        subject.tick = {static_cast<std::int64_t>(in.read_number(tick_order) & max_tick.number)};
        subject.slot = in.read_below(max_slots, slot_order);
        subject.id = read_id(in);
        subject.index = in.read_below(std::uint64_t{1} << 32);
        return subject;
    }
};

}  // namespace ft::detail
