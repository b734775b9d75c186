#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "transport/connection.hpp"

namespace ft {

/// The client's end of the transport: one attempt, and the connection that it leads to.
class Dialer {
public:
    /// `addresses` are those of one server, such as its IPv6 and its IPv4 one; the first to answer
    /// wins. A token in `options` brings its own. Timeouts run from the first `receive`.
    static Result<std::unique_ptr<Dialer>> create(std::unique_ptr<Link> link,
                                                  std::vector<Address> addresses,
                                                  const DialOptions& options,
                                                  Environment environment);

    /// Runs the handshake and timeouts. Call it until it gives nothing. A packet is valid until the
    /// next call.
    std::optional<Packet> receive(Time now);

    /// Null before the handshake is done. It stays readable after the end.
    [[nodiscard]] Connection* connection();
    [[nodiscard]] const std::optional<Disconnect>& ended() const;

    bool send(Bytes payload, Time now);
    void flush(Time now);

    /// Tells the server why and flushes the link.
    void disconnect(const Disconnect& why, Time now);

    [[nodiscard]] const DropStats& drops() const;
};

}  // namespace ft
