#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "foretick/transport/status.hpp"

// The seam between `Listener` and `Dialer`, which are written once, and the two ways to connect:
// netcode on an open link, and plain framing on a secure one.
namespace ft::transport {

using DatagramBuffer = std::array<std::uint8_t, max_datagram_size>;

/// A link, and the buffers that all of its connections share.
struct Port {
    std::unique_ptr<Link> link;
    DatagramBuffer incoming{};
    DatagramBuffer outgoing{};
    bool holding = false;  ///< Connections then keep their datagrams, and use none of the above.
    int tick_rate = 0;     ///< On a server, how many payloads a second each client has to send.
};

/// Why a datagram was dropped, as the counter to raise.
using Drop = std::uint64_t DropStats::*;

template <class T>
using OrDrop = tl::expected<T, Drop>;

[[nodiscard]] inline tl::unexpected<Drop> dropped(Drop why) { return tl::unexpected<Drop>(why); }

/// What one datagram of a connection says.
struct Frame {
    enum class Kind : std::uint8_t {
        packet,
        keep_alive,
        goodbye,    ///< The body is a reason and its text, or empty.
        handshake,  ///< Never sent. The peer is starting afresh, so the `Gate` must read it.
    };

    Kind kind = Kind::keep_alive;
    Bytes body;
};

/// Turns the frames of one connection into datagrams, and back.
class Framing {
public:
    virtual ~Framing() = default;

    /// Both results are valid until `buffer` or `datagram` changes.
    virtual Bytes wrap(const Frame& frame, DatagramBuffer& buffer) = 0;
    virtual OrDrop<Frame> unwrap(Bytes datagram, DatagramBuffer& buffer) = 0;
};

/// What a finished handshake leaves to either side.
struct Route {
    Peer peer;
    std::unique_ptr<Framing> framing;
    std::optional<Duration> timeout;  ///< Overrides that of the options.
};

/// The datagram was used, and calls for nothing more.
struct Handled {};

/// What a `Gate` may ask about those who are already in.
class Roster {
public:
    virtual ~Roster() = default;

    /// The place that a client from `address` would get, if there is one.
    [[nodiscard]] virtual std::optional<std::uint32_t> place_for(const Address& address) const = 0;
    /// Whether a client with this identity must be turned away, because one is connected.
    [[nodiscard]] virtual bool is_taken(std::uint64_t identity) const = 0;
};

/// A client was turned away.
struct Refusal {
    DisconnectReason reason;
    std::string_view detail;  ///< A literal.
};

/// The server's half of a handshake.
class Gate {
public:
    using Outcome = std::variant<Handled, Drop, Refusal, Route>;

    virtual ~Gate() = default;

    /// Reads a datagram that belongs to no connection, and sends any reply. It gives a `Route` only
    /// if the roster has a place.
    virtual Outcome read(const Datagram& datagram, const Roster& roster, Time now) = 0;
    [[nodiscard]] virtual Key public_key() const { return {}; }
    virtual void set_public_addresses(const std::vector<Address>& /*addresses*/) {}
};

/// The client's half of a handshake.
class Caller {
public:
    /// A new step has begun. If `next` is set, it takes over.
    struct Advanced {
        std::unique_ptr<Caller> next;
    };
    using Outcome = std::variant<Handled, Drop, Advanced, Disconnect, Route>;

    virtual ~Caller() = default;

    /// Sends this step's datagram. It is repeated until there is an answer.
    virtual void ask(Time now) = 0;
    virtual Outcome read(const Datagram& datagram) = 0;

    /// Gives up on a server that has been silent for the whole timeout.
    virtual Outcome time_out() = 0;

    /// Ends the attempt. If the server may already have admitted us, gives a way to say goodbye.
    virtual std::optional<Route> abandon() { return std::nullopt; }
};

/// For `std::visit` on the outcomes.
template <class... Cases>
struct Match : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Match(Cases...) -> Match<Cases...>;

}  // namespace ft::transport
