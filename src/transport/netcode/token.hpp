#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "transport/netcode/crypto.hpp"

// The three tokens of netcode 1.02, and the request that carries one.
namespace ft::transport::netcode {

inline constexpr std::array<std::uint8_t, 13> version{'N', 'E', 'T', 'C', 'O', 'D', 'E',
                                                      ' ', '1', '.', '0', '2', '\0'};
inline constexpr std::size_t request_size = 1078;

/// What a token tells both the client and the server.
struct Terms {
    std::int32_t timeout_seconds = 0;
    std::vector<Address> servers;
    Key client_to_server{};
    Key server_to_client{};

    /// A negative timeout never ends, and zero leaves it to each side's options.
    [[nodiscard]] std::optional<Duration> timeout() const;
};

/// Whom the backend vouches for. It is also the whole of a challenge token.
struct Holder {
    std::uint64_t client_id = 0;
    TokenData user_data{};
};

struct PrivateToken {
    Holder holder;
    Terms terms;
};

/// A private token as it travels.
struct SealedToken {
    std::uint64_t protocol_id = 0;
    std::uint64_t expires = 0;
    Nonce nonce{};
    std::array<std::uint8_t, 1024> bytes{};
};

/// A connect token, parsed.
struct Token {
    std::uint64_t created = 0;
    SealedToken sealed;
    Terms terms;
};

/// Draws fresh keys. The options are not checked.
Token issue_token(const Key& key, const TokenOptions& options, std::uint64_t unix_seconds,
                  const Environment& environment);

/// Fills `into.bytes`, binding them to its other members.
void seal_token(SealedToken& into, const PrivateToken& token, const Key& key);
std::optional<PrivateToken> open_token(const SealedToken& sealed, const Key& key);

ConnectToken write_token(const Token& token);

/// The zeros at the end may be left off.
std::optional<Token> read_token(Bytes bytes);

Bytes write_request(const SealedToken& sealed, MutableBytes buffer);
std::optional<SealedToken> read_request(Bytes datagram);

/// The body of challenge and response packets: a counter, and the token that is sealed under it.
using Challenge = std::array<std::uint8_t, 8 + 300>;

Challenge seal_challenge(const Holder& holder, std::uint64_t counter, const Key& key);
std::optional<Holder> open_challenge(Bytes challenge, const Key& key);

}  // namespace ft::transport::netcode
