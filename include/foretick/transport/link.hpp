#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "foretick/core/bytes.hpp"
#include "foretick/core/time.hpp"
#include "foretick/transport/address.hpp"

namespace ft {

/// No datagram that Foretick sends is larger, and larger ones that arrive are dropped.
inline constexpr std::size_t max_datagram_size = 1232;

/// One that has arrived.
struct Datagram {
    Address from;
    Bytes bytes;  ///< Valid until the next `receive` on the same link.
};

/// Carries datagrams, and may lose, repeat or reorder them. Implement it to run Foretick over
/// anything other than UDP. No call may block.
class Link {
public:
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    virtual ~Link() = default;

    /// May hold the datagram until `flush`. What cannot be sent is lost.
    virtual void send(const Address& to, Bytes bytes, Time now) = 0;
    virtual std::optional<Datagram> receive(Time now) = 0;
    virtual void flush(Time /*now*/) {}
    [[nodiscard]] virtual Address address() const = 0;

    /// Whether the carrier itself encrypts and authenticates. Foretick then does neither.
    [[nodiscard]] virtual bool secure() const { return false; }

    /// On a secure link, who is at `peer`: an account number, for instance.
    [[nodiscard]] virtual std::uint64_t identity(const Address& /*peer*/) const { return 0; }
};

}  // namespace ft
