#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <foretick/transport/sim_network.hpp>

namespace arena {

struct Options {
    bool window = false;
    bool lacks_display = false;  ///< There would have been a window.
    bool lingers = false;        ///< The window stays open after the match.
    std::string name;            ///< Of the player at the window.

    std::optional<std::string> listen;
    std::optional<std::string> connect;  ///< Without it, the server is in this process.
    std::optional<std::string> rules;
    ft::Duration length{};
    ft::Duration timeout{};
    double send_rate = 0;
    int bots = 0;
    ft::Faults faults;  ///< For each direction of the link of each player here.
    std::uint64_t seed = 1;
    bool json = false;

    std::optional<std::string> record;
    std::optional<std::string> replay;
    bool overwrite = false;
    bool verify = false;

    [[nodiscard]] int players_here() const { return bots + (window ? 1 : 0); }
};

/// Nothing if the command line asked for help or for the rules, which have then been printed.
/// `has_display` is asked only if a window is wanted.
ft::Result<std::optional<Options>> parse_options(int argc, char** argv, bool (*has_display)());

}  // namespace arena
