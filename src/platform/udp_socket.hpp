#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "foretick/core/error.hpp"
#include "foretick/platform/udp.hpp"
#include "platform/host_port.hpp"

namespace ft {

/// One byte more than is allowed, so that the caller can tell that a datagram was too large.
inline constexpr std::size_t max_received_size = max_datagram_size + 1;

/// `peer` as a socket bound to `local` knows it, or nothing if that socket cannot send there.
[[nodiscard]] inline std::optional<Address> as_seen_from(const Address& local,
                                                         const Address& peer) {
    const Address address = local.family == Address::Family::ipv6 ? mapped(peer) : unmapped(peer);
    if (address.family != local.family) return std::nullopt;
    return address;
}

/// `open_udp` as it is on systems without batches. It exists everywhere, so that it is tested.
[[nodiscard]] Result<std::unique_ptr<Link>> open_portable_udp(std::string_view local,
                                                              const UdpOptions& options = {});

#ifdef __linux__
/// Takes over a bound, non-blocking socket, and moves many datagrams with each system call.
[[nodiscard]] std::unique_ptr<Link> make_batched_link(int socket, const Address& local);
#endif

}  // namespace ft
