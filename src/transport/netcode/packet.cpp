#include "transport/netcode/packet.hpp"

#include <algorithm>
#include <bit>

#include "transport/connection.hpp"
#include "transport/netcode/desk_message.hpp"
#include "transport/netcode/token.hpp"

namespace ft::transport::netcode {
namespace {

constexpr std::size_t max_body_size = 1200;
constexpr unsigned type_bits = 4;
constexpr unsigned type_mask = (1U << type_bits) - 1;

static_assert(max_packet_size <= max_body_size);
static_assert(1 + sizeof(std::uint64_t) + max_body_size + tag_size <= max_datagram_size);

auto associated_data(std::uint64_t protocol_id, std::uint8_t prefix) {
    std::array<std::uint8_t, version.size() + sizeof protocol_id + sizeof prefix> data{};
    ByteWriter(data).bytes(version).number(protocol_id).number(prefix);
    return data;
}

bool is_body_size(PacketType type, std::size_t size) {
    switch (type) {
        case PacketType::denied:
        case PacketType::disconnect: return size == 0;
        case PacketType::challenge:
        case PacketType::response: return size == sizeof(Challenge);
        case PacketType::keep_alive: return size == sizeof(SealedFraming::Place);
        case PacketType::payload: return size >= 1 && size <= max_body_size;
    }
    return false;
}

}  // namespace

Bytes seal_packet(PacketType type, std::uint64_t sequence, Bytes body, const PacketKey& key,
                  DatagramBuffer& buffer) {
    const auto length = (static_cast<unsigned>(std::bit_width(sequence | 1U)) + 7) / 8;
    const auto prefix =
        static_cast<std::uint8_t>(length << type_bits | static_cast<unsigned>(type));
    ByteWriter out(buffer);
    out.number(prefix).number(sequence, length);
    seal(out, body, associated_data(key.protocol_id, prefix), sequence, key.key);
    return out.written();
}

OrDrop<SealedPacket> parse_packet(Bytes datagram) {
    ByteReader in(datagram);
    const auto prefix = in.number<std::uint8_t>();
    const auto type = static_cast<PacketType>(prefix & type_mask);
    const std::size_t length = prefix >> type_bits;
    if (length == 0 && (read_request(datagram) || read_desk_message(datagram))) {
        return dropped(&DropStats::unexpected);
    }
    if (length == 0 || length > sizeof(std::uint64_t)) return dropped(&DropStats::malformed);

    const auto sequence = in.number<std::uint64_t>(length);
    const Bytes sealed = in.rest();
    if (!in.ok() || sealed.size() < tag_size || !is_body_size(type, sealed.size() - tag_size)) {
        return dropped(&DropStats::malformed);
    }
    return SealedPacket{prefix, type, sequence, sealed};
}

OrDrop<Bytes> open_packet(const SealedPacket& packet, const PacketKey& key,
                          DatagramBuffer& buffer) {
    const auto associated = associated_data(key.protocol_id, packet.prefix);
    const std::optional<Bytes> body =
        open(buffer, packet.sealed, associated, packet.sequence, key.key);
    if (!body) return dropped(&DropStats::unauthentic);
    return *body;
}

bool ReplayWindow::is_new(std::uint64_t sequence) const {
    return sequence > newest_ || (newest_ - sequence < size && !seen_[sequence % size]);
}

void ReplayWindow::record(std::uint64_t sequence) {
    if (sequence > newest_) {
        const std::uint64_t skipped = std::min(sequence - newest_, size);
        for (std::uint64_t back = 0; back < skipped; ++back)
            seen_[(sequence - back) % size] = false;
        newest_ = sequence;
    }
    seen_[sequence % size] = true;
}

SealedFraming::SealedFraming(const PacketKey& sending, const PacketKey& receiving, Place place,
                             std::uint64_t first_sequence)
    : sending_(sending), receiving_(receiving), next_sequence_(first_sequence) {
    ByteWriter(keep_alive_).number(place.client_index).number(place.max_clients);
}

Bytes SealedFraming::seal_next(PacketType type, Bytes body, DatagramBuffer& buffer) {
    return seal_packet(type, next_sequence_++, body, sending_, buffer);
}

Bytes SealedFraming::wrap(const Frame& frame, DatagramBuffer& buffer) {
    if (frame.kind == Frame::Kind::keep_alive) {
        return seal_next(PacketType::keep_alive, keep_alive_, buffer);
    }
    if (frame.kind == Frame::Kind::goodbye) {
        if (frame.body.empty()) return seal_next(PacketType::disconnect, {}, buffer);
        next_sequence_ = std::max(next_sequence_, first_goodbye_sequence);
    }
    return seal_next(PacketType::payload, frame.body, buffer);
}

OrDrop<Frame> SealedFraming::unwrap(Bytes datagram, DatagramBuffer& buffer) {
    const OrDrop<SealedPacket> packet = parse_packet(datagram);
    if (!packet) return dropped(packet.error());
    if (packet->type < PacketType::keep_alive) return dropped(&DropStats::unexpected);
    if (!window_.is_new(packet->sequence)) return dropped(&DropStats::replayed);
    return open_packet(*packet, receiving_, buffer).map([&](Bytes body) {
        window_.record(packet->sequence);
        if (packet->type == PacketType::keep_alive) return Frame{Frame::Kind::keep_alive, {}};
        const bool is_goodbye =
            packet->type == PacketType::disconnect || packet->sequence >= first_goodbye_sequence;
        return Frame{is_goodbye ? Frame::Kind::goodbye : Frame::Kind::packet, body};
    });
}

}  // namespace ft::transport::netcode
