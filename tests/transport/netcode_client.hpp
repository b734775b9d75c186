#pragma once

#include "transport/dial_rig.hpp"
#include "transport/netcode/packet.hpp"
#include "transport/netcode/token.hpp"

namespace ft::dial_test {

namespace netcode = transport::netcode;
using netcode::PacketType;

/// A netcode client that a test drives one datagram at a time.
struct ManualClient {
    struct Opened {
        PacketType type;
        std::uint64_t sequence;
        Blob body;
    };

    [[nodiscard]] Blob request() const {
        transport::DatagramBuffer buffer{};
        return blob(netcode::write_request(token.sealed, buffer));
    }

    [[nodiscard]] Blob seal(PacketType type, std::uint64_t sequence, Bytes body = {}) const {
        transport::DatagramBuffer buffer{};
        const netcode::PacketKey key{token.sealed.protocol_id, token.terms.client_to_server};
        return blob(netcode::seal_packet(type, sequence, body, key, buffer));
    }

    [[nodiscard]] Opened open(Bytes datagram) const {
        transport::DatagramBuffer buffer{};
        const netcode::PacketKey key{token.sealed.protocol_id, token.terms.server_to_client};
        const netcode::SealedPacket packet = netcode::parse_packet(datagram).value();
        return {packet.type, packet.sequence,
                blob(netcode::open_packet(packet, key, buffer).value())};
    }

    /// Sends the request, and gives the response that the server's challenge calls for.
    Blob respond(DialRig& rig, const Address& from) const {
        return seal(PacketType::response, 0, open(rig.exchange(from, request()).at(0)).body);
    }

    /// Whether the server took the client in.
    bool connect(DialRig& rig, const Address& from) const {
        return !rig.exchange(from, respond(rig, from)).empty();
    }

    netcode::Token token;
};

}  // namespace ft::dial_test
