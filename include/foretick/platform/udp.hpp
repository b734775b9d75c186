#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "foretick/core/error.hpp"
#include "foretick/transport/address.hpp"
#include "foretick/transport/link.hpp"

namespace ft {

/// The addresses that `example.org:7777`, `127.0.0.1:7777` or `[::1]:7777` stands for: at least
/// one, best first. Port 0 is an error. It blocks while the system looks a name up, but
/// `localhost` is always 127.0.0.1 and then ::1, with no look-up.
[[nodiscard]] Result<std::vector<Address>> resolve(std::string_view host_and_port);

/// For `open_udp`.
struct UdpOptions {
    /// The bytes of buffer to ask for each way, at least 1. A server needs this much to ride out a
    /// flood, or a long tick.
    int buffer_size = 4 << 20;
    /// Hears, before `open_udp` returns, if the system granted a smaller buffer for receiving.
    std::function<void(const Error&)> on_warning{};
};

/// Opens a UDP socket. `:7777` binds every interface, for IPv6 and IPv4 alike, or for IPv4 alone on
/// a machine without IPv6. With a host, it binds the first of that host's addresses that this
/// machine has. Port 0 picks a free port, which `address()` reports.
///
/// - IPv4 peers have IPv4 addresses, also on a socket that serves both families. Link-local IPv6
///   peers cannot be reached, because an `Address` names no interface.
/// - A datagram over `max_datagram_size` arrives cut to one byte more than that.
/// - Datagrams may wait for `flush` or the link's destruction. One that cannot be sent is lost, and
///   takes no other with it.
/// - On Linux, a socket on every interface answers each of the last 4,096 peers from the address
///   at which that peer reached it. Elsewhere the routing table chooses, so a server with several
///   addresses should bind one.
[[nodiscard]] Result<std::unique_ptr<Link>> open_udp(std::string_view local,
                                                     const UdpOptions& options = {});

/// Opens a client's link to a server that has these addresses, on any free port. If they are all
/// loopback addresses it binds only loopback, so that no other machine can reach it.
[[nodiscard]] Result<std::unique_ptr<Link>> open_udp_towards(const std::vector<Address>& server);

}  // namespace ft
