#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "transport/conduct.hpp"
#include "transport/connection.hpp"
#include "transport/handshake.hpp"
#include "transport/silence.hpp"

namespace ft::transport {

/// Keep-alives and the steps of a handshake are sent this often.
inline constexpr Duration repeat_interval = std::chrono::milliseconds(100);

/// One end of an established connection, on a client or a server and on any kind of link.
class Line {
public:
    enum class Side : std::uint8_t { server, client };

    /// At most one of these is set.
    struct Reading {
        std::optional<Packet> packet;
        bool for_gate = false;
    };

    Line(Port& port, Route route, Side side, Duration timeout, Time now);

    /// Takes a datagram from the peer. It may end the line, as may `watch`.
    Reading read(Bytes datagram, DropStats& drops, Time now);
    void watch(Time now);

    /// False if the line has ended or no sequence is free.
    bool send(Bytes payload, Time now);

    /// Sends what it kept while the port was holding.
    void release(Time now);

    /// Sends what the connection still wants, or else a keep-alive if one is due.
    void flush(Time now);

    /// Tells the peer why, unless the line has already ended.
    void close(const Disconnect& why, Time now);

    [[nodiscard]] const Peer& peer() const { return peer_; }
    [[nodiscard]] Connection& connection() { return connection_; }
    [[nodiscard]] const std::optional<Disconnect>& ended() const { return ended_; }

private:
    std::optional<Packet> read_packet(Bytes bytes, DropStats& drops, Time now);
    void announce_and_send(const Frame& frame, Time now);
    void send_frame(const Frame& frame, Time now);

    Port* port_;
    std::unique_ptr<Framing> framing_;
    Side side_;
    bool peer_is_connected_;
    Silence silence_;
    std::optional<Conduct> conduct_;  // On a server.
    Allowance own_packets_;           // On a client: those without a payload.
    Time keep_alive_due_;
    std::optional<Disconnect> ended_;
    Peer peer_;
    std::vector<std::uint8_t> held_;  // Datagrams, end to end.
    std::vector<std::size_t> held_sizes_;
    Connection connection_;
};

}  // namespace ft::transport
