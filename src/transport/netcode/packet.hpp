#pragma once

#include <bitset>
#include <cstdint>

#include "transport/handshake.hpp"
#include "transport/netcode/crypto.hpp"

// netcode 1.02's sealed packets.
namespace ft::transport::netcode {

enum class PacketType : std::uint8_t {
    denied = 1,
    challenge,
    response,
    keep_alive,
    payload,
    disconnect,
};

/// What seals one direction of a connection.
struct PacketKey {
    std::uint64_t protocol_id = 0;
    Key key{};
};

/// A packet whose type and size are possible, but which is not yet known to be authentic.
struct SealedPacket {
    std::uint8_t prefix = 0;
    PacketType type = PacketType::denied;
    std::uint64_t sequence = 0;
    Bytes sealed;
};

Bytes seal_packet(PacketType type, std::uint64_t sequence, Bytes body, const PacketKey& key,
                  DatagramBuffer& buffer);

/// The unsealed datagrams of a handshake count as unexpected, not as malformed.
OrDrop<SealedPacket> parse_packet(Bytes datagram);
OrDrop<Bytes> open_packet(const SealedPacket& packet, const PacketKey& key, DatagramBuffer& buffer);

/// Remembers which of the latest sequences have arrived.
class ReplayWindow {
public:
    static constexpr std::uint64_t size = 1024;

    [[nodiscard]] bool is_new(std::uint64_t sequence) const;

    /// Only for a packet that opened, or a forged sequence could shut out the real ones.
    void record(std::uint64_t sequence);

private:
    std::uint64_t newest_ = 0;
    std::bitset<size> seen_;
};

/// netcode's disconnect has no reason, so a goodbye is a payload. It is told from the others by a
/// sequence from here up, which costs ordinary packets nothing. The tag covers it, as the nonce.
inline constexpr std::uint64_t first_goodbye_sequence = std::uint64_t{1} << 62U;

/// Denied and challenge packets share a key with the connection that follows, so they count from
/// here, where the connection's own sequences never reach.
inline constexpr std::uint64_t first_handshake_sequence = std::uint64_t{1} << 63U;

/// The keys and counters of one end of a connection.
class SealedFraming final : public Framing {
public:
    /// The body of a keep-alive.
    struct Place {
        std::uint32_t client_index = 0;
        std::uint32_t max_clients = 0;
    };

    SealedFraming(const PacketKey& sending, const PacketKey& receiving, Place place,
                  std::uint64_t first_sequence = 0);

    Bytes wrap(const Frame& frame, DatagramBuffer& buffer) override;
    OrDrop<Frame> unwrap(Bytes datagram, DatagramBuffer& buffer) override;

    /// For a client's response, which must not share a sequence with a later packet.
    Bytes seal_next(PacketType type, Bytes body, DatagramBuffer& buffer);
    [[nodiscard]] std::uint64_t next_sequence() const { return next_sequence_; }

private:
    PacketKey sending_;
    PacketKey receiving_;
    std::array<std::uint8_t, sizeof(Place)> keep_alive_{};
    std::uint64_t next_sequence_;
    ReplayWindow window_;
};

}  // namespace ft::transport::netcode
