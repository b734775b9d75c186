#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/platform/fleet.hpp"

namespace ft::fleet {

/// Where Agones says that clients can reach a server.
struct Location {
    struct Port {
        std::string name;
        std::int64_t number = 0;
        friend bool operator==(const Port&, const Port&) = default;
    };

    std::string host;  ///< An IP address or a DNS name. Empty until the server is scheduled.
    std::vector<std::string> other_hosts;
    std::vector<Port> ports;

    /// Every address that a token may name, so that its issuer may pick any. It blocks while `host`
    /// is looked up. Empty if Agones has not said yet.
    [[nodiscard]] Result<std::vector<Address>> addresses(std::string_view port_name) const;

    friend bool operator==(const Location&, const Location&) = default;
};

/// What we need of Agones's record of this server.
struct GameServer {
    std::string name;
    std::string state;
    bool deleted = false;
    std::int64_t health_period_seconds = 0;
    Location location;
    Allocation metadata;

    /// Reads the reply to a GET, or a line of the watch. Nothing if it holds no GameServer.
    [[nodiscard]] static std::optional<GameServer> parse(std::string_view json);
};

}  // namespace ft::fleet
