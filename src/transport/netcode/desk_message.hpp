#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "foretick/transport/status.hpp"
#include "transport/netcode/crypto.hpp"

// How a client without a backend gets a token from the server's own desk, in two round trips. Each
// message has a fixed size, and each request is padded to that of its reply.
namespace ft::transport::netcode {

/// What a desk says to a client. The numbers travel.
enum class Verdict : std::uint8_t {
    welcome,
    different_game,
    token_required,
    wrong_server_key,
    wrong_password,
};

/// For any verdict but `welcome`.
DisconnectReason reason_for(Verdict verdict);

/// The client's key is drawn for one attempt, so it also names that attempt.
struct Hello {
    std::uint64_t protocol_id = 0;
    Key client_key{};
    Key pinned_key{};  ///< Or zeros. It only lets the server name a refusal; the client checks.
};

/// Answers a hello, or an application whose cookie is stale.
struct Offer {
    Verdict verdict{};
    Key client_key{};
    Key server_key{};
    Key cookie{};  ///< Bringing it back proves that the client receives at its address.
};

/// The box holds `password_digest`.
struct Application {
    Hello hello;
    Key cookie{};
    Nonce nonce{};
    std::array<std::uint8_t, sizeof(Key) + tag_size> box{};
};

/// A connect token that lists one IPv4 address is all zeros after this many bytes.
inline constexpr std::size_t short_token_size = 1164;

/// The box holds a verdict, then a short token or zeros.
struct Answer {
    using Text = std::array<std::uint8_t, sizeof(Verdict) + short_token_size>;

    Nonce nonce{};
    std::array<std::uint8_t, sizeof(Text) + tag_size> box{};
};

using DeskMessage = std::variant<Hello, Offer, Application, Answer>;

Bytes write_desk_message(const DeskMessage& message, MutableBytes buffer);
std::optional<DeskMessage> read_desk_message(Bytes datagram);

/// Bound to the server's key, so that an impostor cannot pass it on to the real server.
Key password_digest(std::string_view password, const Key& server_key);

}  // namespace ft::transport::netcode
