#include "transport/line.hpp"

#include <utility>

#include "transport/goodbye.hpp"

namespace ft::transport {
namespace {

// Nobody waits for an answer to a goodbye, so only repetition gets it past loss.
constexpr int goodbye_copies = 10;
constexpr int bare_goodbye_copies = 3;
constexpr int max_packets_per_flush = 256;

}  // namespace

Line::Line(Port& port, Route route, Side side, Duration timeout, Time now)
    : port_(&port),
      framing_(std::move(route.framing)),
      side_(side),
      peer_is_connected_(side == Side::client),
      silence_(route.timeout.value_or(timeout), now),
      own_packets_(client_message_rate, now),
      keep_alive_due_(now),
      peer_(route.peer),
      connection_(now) {
    if (side == Side::server)
        conduct_.emplace(route.timeout.value_or(timeout), port.tick_rate, now);
}

Line::Reading Line::read(Bytes datagram, DropStats& drops, Time now) {
    const OrDrop<Frame> frame = framing_->unwrap(datagram, port_->incoming);
    if (!frame) {
        ++(drops.*frame.error());
        return {};
    }
    if (frame->kind == Frame::Kind::handshake) return {.for_gate = true};

    // Only now is it known to be the peer's own, so nobody can get another dropped.
    if (const auto offence = conduct_ ? conduct_->count_datagram(now) : std::nullopt) {
        close(*offence, now);
        return {};
    }
    silence_.broken(now);
    peer_is_connected_ = true;
    if (frame->kind == Frame::Kind::packet) return {.packet = read_packet(frame->body, drops, now)};
    if (frame->kind == Frame::Kind::goodbye) {
        using enum DisconnectReason;
        ended_ = read_goodbye(frame->body, side_ == Side::server ? left : kicked);
    }
    return {};
}

void Line::watch(Time now) {
    if (silence_.too_long(now)) return close({DisconnectReason::timed_out, ""}, now);
    if (const auto offence = conduct_ ? conduct_->review(connection_, now) : std::nullopt)
        close(*offence, now);
}

std::optional<Packet> Line::read_packet(Bytes bytes, DropStats& drops, Time now) {
    const auto packet = connection_.read(bytes, now);
    if (!packet) {
        close({DisconnectReason::protocol_error, packet.error().message}, now);
        return std::nullopt;
    }
    if (!*packet) ++drops.replayed;
    return *packet;
}

bool Line::send(Bytes payload, Time now) {
    if (ended_) return false;
    const Bytes packet = connection_.write(payload, now);
    if (packet.empty()) return false;
    announce_and_send({Frame::Kind::packet, packet}, now);
    return true;
}

void Line::flush(Time now) {
    if (ended_) return;
    for (int sent = 0; sent < max_packets_per_flush && connection_.wants_packet(now); ++sent) {
        if (side_ == Side::client && !own_packets_.take(now)) break;
        if (!send({}, now)) break;
    }
    if (now >= keep_alive_due_) send_frame({Frame::Kind::keep_alive, {}}, now);
}

void Line::close(const Disconnect& why, Time now) {
    if (ended_) return;
    ended_ = cleaned(why);
    const auto body = write_goodbye(why);
    for (int i = 0; i < goodbye_copies; ++i) announce_and_send({Frame::Kind::goodbye, body}, now);
    for (int i = 0; i < bare_goodbye_copies; ++i) send_frame({Frame::Kind::goodbye, {}}, now);
}

// A client reads nothing until a keep-alive has told it that it is in.
void Line::announce_and_send(const Frame& frame, Time now) {
    if (!peer_is_connected_) send_frame({Frame::Kind::keep_alive, {}}, now);
    send_frame(frame, now);
}

void Line::send_frame(const Frame& frame, Time now) {
    keep_alive_due_ = now + repeat_interval;
    if (!port_->holding)
        return port_->link->send(peer_.address, framing_->wrap(frame, port_->outgoing), now);
    DatagramBuffer buffer;
    const Bytes datagram = framing_->wrap(frame, buffer);
    held_.insert(held_.end(), datagram.begin(), datagram.end());
    held_sizes_.push_back(datagram.size());
}

void Line::release(Time now) {
    Bytes rest = held_;
    for (const std::size_t size : held_sizes_) {
        port_->link->send(peer_.address, rest.first(size), now);
        rest = rest.subspan(size);
    }
    held_.clear();
    held_sizes_.clear();
}

}  // namespace ft::transport
