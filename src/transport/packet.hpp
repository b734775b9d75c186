#pragma once

#include <cstddef>
#include <cstdint>

#include "foretick/core/bytes.hpp"

namespace ft {

/// Counts the packets of one direction. Only its low bits travel.
using Sequence = std::uint64_t;

/// The most plaintext in one packet, and the most of it that the layer above may fill.
inline constexpr std::size_t max_packet_size = 1200;
inline constexpr std::size_t max_payload_size = 1100;

/// The most packets of one direction whose fate is unknown.
inline constexpr std::size_t max_unsettled_packets = 1024;

/// The most packets that may overtake one that still arrives. A `Link` must lose a later straggler,
/// as netcode's replay window does, or it could pass for a new packet.
inline constexpr std::size_t max_overtaking_packets = 1023;

enum class Channel : std::uint8_t { unreliable, reliable };

/// The largest message on each channel.
inline constexpr std::size_t max_reliable_size = std::size_t{256} * 1024;
inline constexpr std::size_t max_unreliable_size = std::size_t{16} * 1024;

/// What may wait on each channel: to be sent or acknowledged at one end, and read at the other.
inline constexpr std::size_t max_reliable_backlog = std::size_t{1024} * 1024;
inline constexpr std::size_t max_unreliable_backlog = std::size_t{64} * 1024;
inline constexpr std::size_t max_waiting_messages = 8192;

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

}  // namespace ft
