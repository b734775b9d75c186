#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/core/error.hpp"
#include "foretick/transport/address.hpp"

namespace ft {

/// What a user wrote as `host:port`.
struct HostPort {
    std::string host;  ///< May be empty.
    std::uint16_t port = 0;
    std::vector<Address> addresses;  ///< Empty if there is no host, or it needs a look-up.

    [[nodiscard]] static Result<HostPort> parse(std::string_view text);
};

/// An IPv4 address as an IPv6 socket knows it, `::ffff:1.2.3.4`. Any other stays as it is.
[[nodiscard]] Address mapped(const Address& address);

/// The reverse of `mapped`.
[[nodiscard]] Address unmapped(const Address& address);

}  // namespace ft
