#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "transport/connection.hpp"
#include "transport/handshake.hpp"
#include "transport/line.hpp"

namespace ft {

/// The client's end of the transport: one attempt, and the connection that it leads to.
class Dialer {
public:
    /// `receive` gives nothing at least once in this many datagrams, so a loop over it ends.
    static constexpr int max_datagrams_per_round = 1024;

    /// A longer pause between calls of `receive` is this machine's stall, and not the route's
    /// delay.
    static constexpr Duration stall = std::chrono::milliseconds(250);

    /// `addresses` are those of one server, such as its IPv6 and its IPv4 one; the first to answer
    /// wins. A token in `options` brings its own. Timeouts run from the first `receive`.
    static Result<std::unique_ptr<Dialer>> create(std::unique_ptr<Link> link,
                                                  std::vector<Address> addresses,
                                                  const ConnectOptions& options,
                                                  Environment environment);

    /// Runs the handshake and timeouts. Call it until it gives nothing. A packet is valid until the
    /// next call.
    std::optional<Packet> receive(Time now);

    /// Null before the handshake is done. It stays readable after the end.
    [[nodiscard]] Connection* connection() { return line_ ? &line_->connection() : nullptr; }
    [[nodiscard]] const std::optional<Disconnect>& ended() const {
        return line_ ? line_->ended() : failure_;
    }

    /// Sends one packet. False if there is no connection, or it had no sequence free.
    bool send(Bytes payload, Time now) { return line_ && line_->send(payload, now); }

    /// Sends the handshake's next step, or the packets that the connection still wants and any
    /// keep-alive, and flushes the link.
    void flush(Time now);

    /// Tells the server why and flushes the link.
    void disconnect(const Disconnect& why, Time now);

    [[nodiscard]] const DropStats& drops() const { return drops_; }

private:
    Dialer(std::unique_ptr<Link> link, Duration timeout);

    std::optional<Packet> read(const Datagram& datagram, Time now);
    void follow(transport::Caller::Outcome outcome, Time now);
    void give_up(const Disconnect& why, Time now);

    transport::Port port_;
    Duration timeout_;
    DropStats drops_;
    int read_this_round_ = 0;
    Time received_at_;

    // Exactly one of these three is set.
    std::unique_ptr<transport::Caller> caller_;
    std::unique_ptr<transport::Line> line_;
    std::optional<Disconnect> failure_;

    std::optional<transport::Silence> handshake_silence_;
    Time ask_due_ = Time::min();
};

}  // namespace ft
