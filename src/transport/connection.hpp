#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "foretick/core/bytes.hpp"
#include "foretick/core/error.hpp"
#include "foretick/core/time.hpp"
#include "foretick/transport/status.hpp"

namespace ft {

/// Counts the packets of one direction. Only its low bits travel.
using Sequence = std::uint64_t;

/// The most plaintext in one packet, and the most of it that the layer above may fill.
inline constexpr std::size_t max_packet_size = 1200;
inline constexpr std::size_t max_payload_size = 1100;

enum class Channel : std::uint8_t { unreliable, reliable };

struct Message {
    Channel channel;
    Bytes bytes;  ///< Valid until the next call on the connection.
};

/// A packet that arrived in order.
struct Packet {
    Sequence sequence;
    Sequence settled;  ///< Its sender knew the fate of every packet before this one, and no other.
    Bytes payload;     ///< Points into the bytes that were read.
};

/// Exact: `delivered` is true if and only if the peer's `read` returned that packet.
struct Fate {
    Sequence sequence;
    bool delivered;
};

/// Acks, channels and congestion control for one peer. Plaintext and time go in and come out.
class Connection {
public:
    explicit Connection(Time now);

    /// Refuses a message that is too large or finds the queue full. Later ones are unaffected.
    Result<> send_message(Channel channel, Bytes bytes);
    std::optional<Message> next_message();

    /// The payload bytes that congestion control allows now, over any number of packets.
    std::size_t allowance(Time now);

    /// Whether messages, resends or acks call for a packet even without a payload.
    bool wants_packet(Time now);

    /// Builds the next packet: acks, `payload`, and what messages fit. It does so past the
    /// allowance too. Empty if so many packets are unanswered that no sequence is free; the payload
    /// then has no fate. Valid until the next call.
    Bytes write(Bytes payload, Time now);
    [[nodiscard]] Sequence next_sequence() const;

    /// The `settled` of packets written now.
    [[nodiscard]] Sequence settled() const;

    /// Nothing for a packet that is repeated or overtaken. An error means that the peer broke the
    /// protocol.
    Result<std::optional<Packet>> read(Bytes packet, Time now);

    /// The fate of each packet that had a payload, once and in order.
    std::optional<Fate> next_fate();

    [[nodiscard]] const ConnectionStats& stats() const;
};

}  // namespace ft
