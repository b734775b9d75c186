#pragma once

#include <cstddef>
#include <optional>

#include "foretick/core/bytes.hpp"
#include "transport/packet.hpp"

namespace ft::detail {

/// Where one viewer's bytes go.
class Outlet {
public:
    struct Sent {
        Sequence sequence;
        Sequence settled;
    };

    virtual ~Outlet() = default;

    /// The bytes that may be sent on this tick.
    virtual std::size_t allowance() = 0;

    /// Nothing if it could not be sent, and so will have no fate.
    virtual std::optional<Sent> send(Bytes payload) = 0;

    /// An outlet that has no room for a reliable message ends its connection.
    virtual void send_message(Channel channel, Bytes message) = 0;

    /// The bytes of reliable messages that have not arrived yet.
    [[nodiscard]] virtual std::size_t backlog() const = 0;
};

}  // namespace ft::detail
