#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foretick/core/error.hpp"
#include "foretick/core/time.hpp"
#include "foretick/transport/address.hpp"

namespace ft {

/// A secret. Any 32 random bytes are a good one.
using Key = std::array<std::uint8_t, 32>;

/// What anybody may know of a server's secret key. It is a type of its own, so that the secret is
/// not built into clients by mistake.
struct PublicKey {
    std::array<std::uint8_t, 32> bytes{};

    friend bool operator==(const PublicKey&, const PublicKey&) = default;
};

/// What a backend tells a server about a client. The client can neither read nor change it.
using TokenData = std::array<std::uint8_t, 256>;

/// A netcode 1.02 connect token. It holds the connection's keys, so keep it secret. It works once.
using ConnectToken = std::array<std::uint8_t, 2048>;

/// What encryption needs from the machine. `system_environment()` gives the real one.
struct Environment {
    std::function<void(std::span<std::uint8_t>)>
        entropy{};  ///< Fills with bytes that never repeat.
    std::function<std::uint64_t()> unix_seconds{};
};

inline constexpr std::uint64_t default_protocol_id = 0x6b63'6974'6572'6f46;  // "Foretick"

/// Whom a server lets in. A secure `Link` does its own checks, so on one `password` and
/// `backend_key` are errors and `secret_key` is unused.
struct ListenOptions {
    /// From 1 to 4096. Further clients get `server_full`.
    std::uint32_t max_clients = 64;

    /// How long a client may stay silent, from 250 ms to 24 hours. A backend's token overrides it.
    Duration timeout = std::chrono::seconds(10);

    /// Any number. Clients and tokens must have the same one.
    std::uint64_t protocol_id = default_protocol_id;

    /// At most 256 bytes. Empty admits everyone. It cannot be combined with `backend_key`.
    std::string password{};

    /// The server's lasting identity, whose `public_key_of` clients may pin. By default the server
    /// draws a new one at each start.
    std::optional<Key> secret_key{};

    /// The key shared with a backend. With it, only that backend's tokens are admitted; without it,
    /// the server hands out tokens itself.
    std::optional<Key> backend_key{};

    /// A backend's token must list one of these, at most 32. By default it must list the address
    /// that the server is bound to, which then cannot be a wildcard.
    std::vector<Address> public_addresses{};

    /// The `lifetime` of the backend's tokens, from 1 second to 24 hours. A token with longer left
    /// to live is refused. So is one that expires sooner than this after the server's start,
    /// because it could have been used before a restart.
    std::chrono::seconds max_token_lifetime{30};
};

/// How a client gets in. On a secure `Link`, `password`, `server_key` and `token` are errors.
struct ConnectOptions {
    /// How long the server may stay silent, in the handshake or later, from 250 ms to 24 hours.
    /// Each address of a `token` gets this long; once connected, the token's own timeout applies.
    Duration timeout = std::chrono::seconds(5);

    /// The server's `protocol_id`. A `token` brings its own.
    std::uint64_t protocol_id = default_protocol_id;

    /// At most 256 bytes. A server without a password ignores it.
    std::string password{};

    /// Pins the server's public key. With neither this nor a `token`, the connection is encrypted
    /// but the server is not authenticated.
    std::optional<PublicKey> server_key{};

    /// From the game's backend. It cannot be combined with `password` or `server_key`.
    std::optional<ConnectToken> token{};
};

/// Who is at the other end of a connection.
struct Peer {
    Address address{};

    /// The token's client id, or what a secure link says. With neither, a random number.
    std::uint64_t identity = 0;

    /// From a backend's token, or else zeros.
    TokenData user_data{};
};

/// What a backend grants to one client.
struct TokenOptions {
    /// The server's public IPv4 or IPv6 address. A token lists only one, because servers that were
    /// listed together would share its keys.
    Address server{};

    /// Becomes `Peer::identity`. A server admits one client with each at a time.
    std::uint64_t client_id = 0;
    TokenData user_data{};

    /// How long the client has to connect, from 1 second to 24 hours. Keep it equal to the server's
    /// `max_token_lifetime`.
    std::chrono::seconds lifetime{30};

    /// How long either side may stay silent, from 1 second to 24 hours. Negative means for ever.
    std::chrono::seconds timeout{10};

    std::uint64_t protocol_id = default_protocol_id;
};

/// Makes a token for servers that have `backend_key`, or names the option that is out of range.
[[nodiscard]] Result<ConnectToken> make_token(const Key& backend_key, const TokenOptions& options,
                                              const Environment& environment);

/// The `ConnectOptions::server_key` of a server whose `ListenOptions::secret_key` is this.
[[nodiscard]] PublicKey public_key_of(const Key& secret_key);

}  // namespace ft
