#pragma once

#include <cstdint>
#include <memory>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "transport/connection.hpp"

namespace ft {

/// A place on a listener, below `max_clients`. It is reused after a disconnect.
using PeerIndex = std::uint32_t;

/// The server's end of the transport: one link, many connections.
class Listener {
public:
    /// Handlers may call `send` and `disconnect`.
    class Events {
    public:
        virtual ~Events() = default;
        virtual void connected(PeerIndex index, const Peer& peer) = 0;
        virtual void received(PeerIndex index, const Packet& packet) = 0;
        virtual void disconnected(PeerIndex index, const Disconnect& why) = 0;
    };

    static Result<std::unique_ptr<Listener>> create(std::unique_ptr<Link> link,
                                                    const ListenOptions& options,
                                                    Environment environment);

    /// Reads a bounded number of datagrams, and runs handshakes and timeouts.
    void receive(Time now, Events& events);
    [[nodiscard]] Connection& connection(PeerIndex index);

    /// Sends one packet. False if the connection had no sequence free.
    bool send(PeerIndex index, Bytes payload, Time now);

    /// Sends the packets that connections still want and any keep-alives, and flushes the link.
    void flush(Time now);

    /// Tells the peer why and frees its place, with no `disconnected` event.
    void disconnect(PeerIndex index, const Disconnect& why, Time now);

    [[nodiscard]] Address address() const;
    [[nodiscard]] Key public_key() const;
    [[nodiscard]] const DropStats& drops() const;
};

}  // namespace ft
