#pragma once

#include <foretick/foretick.hpp>

struct LoadOptions {
    unsigned clients = 256;
    int seconds = 300;
    int warm_up = 60;   ///< The first seconds, after which memory must hold still.
    double churn = 2;   ///< How many players a second leave and are replaced.
    double side = 500;  ///< Of the square, in metres.
};

/// Of the server's process, from when all clients had first joined. It travels through a pipe.
struct ServerFigures {
    bool filled = false;  ///< Whether they all did.
    std::int64_t ticks = 0;
    double tick_ms_median = 0;
    double tick_ms_p99 = 0;
    double tick_ms_max = 0;
    double warm_mb = 0;
    double peak_mb = 0;  ///< After the warm-up.
    double mean_players = 0;
    int joins = 0;
    int dropped = 0;
};

struct BotFigures {
    int dropped = 0;
    double heroes_seen = 0;  ///< By one bot, at the end.
    std::uint64_t activations = 0;
};

/// Serves until the time is over, and stops.
ft::Result<ServerFigures> serve(std::unique_ptr<ft::Link> link, const LoadOptions& options);

/// Plays until the server stops.
ft::Result<BotFigures> play_bots(const ft::Address& server, const LoadOptions& options);
