#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "foretick/core/error.hpp"

namespace ft {

/// Where a datagram comes from or goes to.
struct Address {
    enum class Family : std::uint8_t {
        none,
        ipv4,
        ipv6,
        other,  ///< `bytes` mean whatever a user's own `Link` wants them to.
    };

    Family family = Family::none;
    std::array<std::uint8_t, 16> bytes{};  ///< In network order. IPv4 uses the first four.
    std::uint16_t port = 0;

    /// Reads `1.2.3.4:7777` or `[::1]:7777`. It looks up no names.
    [[nodiscard]] static Result<Address> parse(std::string_view text);
    [[nodiscard]] std::string to_string() const;

    friend auto operator<=>(const Address&, const Address&) = default;
};

}  // namespace ft
