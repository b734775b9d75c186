#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "foretick/core/time.hpp"

namespace ft {

/// Why a connection was refused or ended.
enum class DisconnectReason : std::uint8_t {
    left,  ///< The client chose to.
    server_stopped,
    kicked,
    timed_out,
    no_answer,  ///< No server answered the handshake.
    server_full,
    wrong_password,
    wrong_server_key,
    token_required,  ///< The server admits only clients with a token from its backend.
    bad_token,
    token_expired,
    different_game,  ///< The two sides were built from different descriptions.
    refused,         ///< By the game's own rule of admission.
    replaced,        ///< The player came back on another connection.
    too_slow,        ///< The client could not keep up with what it is sent, or ran out of memory.
    protocol_error,  ///< The peer sent something that no Foretick peer would.
};

/// The enumerator's own name, such as `server_full`.
[[nodiscard]] std::string_view to_string(DisconnectReason reason);

/// How a connection was refused or ended.
struct Disconnect {
    DisconnectReason reason{};
    std::string detail{};  ///< May be empty. At most 256 bytes, with no control characters.

    /// One line for a person.
    [[nodiscard]] std::string message() const;
};

/// One connection, as one of its ends sees it. Bytes are plaintext, Foretick's headers included.
struct ConnectionStats {
    Duration round_trip{};  ///< Smoothed, and zero until measured. It includes waits to be read.
    Duration jitter{};      ///< The mean deviation of the round trip.
    double loss = 0;        ///< The recent share of sent packets that were lost.
    double bandwidth = 0;   ///< What congestion control allows, in bytes a second.
    std::uint64_t packets_sent = 0;
    std::uint64_t packets_received = 0;
    std::uint64_t packets_lost = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
};

/// Datagrams that were dropped unread, by cause.
struct DropStats {
    std::uint64_t oversized = 0;
    std::uint64_t malformed = 0;    ///< Garbage, cut short, or of an unknown kind.
    std::uint64_t unauthentic = 0;  ///< It did not open with the key.
    std::uint64_t replayed = 0;     ///< Seen before, or too old to tell.
    std::uint64_t unexpected = 0;   ///< From a stranger, or at the wrong stage.
    std::uint64_t refused = 0;      ///< A well-formed request that a rule or a rate limit stopped.

    [[nodiscard]] std::uint64_t total() const {
        return oversized + malformed + unauthentic + replayed + unexpected + refused;
    }
};

}  // namespace ft
