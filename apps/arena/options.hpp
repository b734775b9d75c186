#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <foretick/transport/sim_network.hpp>

namespace arena {

/// With neither `listen` nor `connect`, the server and the bots share this process.
struct Options {
    std::optional<std::string> listen;
    std::optional<std::string> connect;
    ft::Duration length{};
    ft::Duration timeout{};
    int bots = 0;
    ft::Faults faults;  ///< For each direction of each bot's link.
    std::uint64_t seed = 1;
    bool json = false;
};

/// Nothing if the command line asked for help, which has then been printed.
ft::Result<std::optional<Options>> parse_options(int argc, char** argv);

}  // namespace arena
