#pragma once

#include <array>
#include <chrono>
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

using Key = std::array<std::uint8_t, 32>;
using UserData = std::array<std::uint8_t, 256>;
using ConnectToken = std::array<std::uint8_t, 2048>;

/// What encryption needs from the machine. `system_environment()` gives the real one.
struct Environment {
    std::function<void(std::span<std::uint8_t>)> entropy;
    std::function<std::uint64_t()> unix_seconds;
};

inline constexpr std::uint64_t default_protocol_id = 0x6b63'6974'6572'6f46;  // "Foretick"

/// Whom a server lets in.
struct ListenOptions {
    std::uint32_t max_clients = 64;
    Duration timeout = std::chrono::seconds(10);
    std::uint64_t protocol_id = default_protocol_id;
    std::string password;
    std::optional<Key> secret_key;
    std::optional<Key> backend_key;
    std::vector<Address> public_addresses;
    std::chrono::seconds max_token_lifetime{30};
};

/// How a client gets in.
struct DialOptions {
    Duration timeout = std::chrono::seconds(5);
    std::uint64_t protocol_id = default_protocol_id;
    std::string password;
    std::optional<Key> server_key;
    std::optional<ConnectToken> token;
};

/// Who is at the other end of a connection.
struct Peer {
    Address address;
    std::uint64_t identity = 0;
    UserData user_data{};
};

}  // namespace ft
