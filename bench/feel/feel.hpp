#pragma once

#include <cstdint>

#include "foretick/core/error.hpp"
#include "foretick/transport/sim_network.hpp"

/// What eight players went through, from joining to the end.
struct PlayFigures {
    double corrections = 0;             ///< Of all players together.
    double corrections_per_minute = 0;  ///< The mean over players.
    double shots = 0;
    double hit_rate = 0;
    double bytes_up_per_s = 0;  ///< Of the client that sent the most.
    double lead_ms = 0;
};

struct Play {
    ft::Faults link;
    bool compensated = true;
};

ft::Result<PlayFigures> measure_play(const Play& play, ft::Duration length, std::uint64_t seed);

/// What came of holding the trigger of a weapon with a cooldown of 0.5 s.
struct FireFigures {
    double shots = 0;       ///< Counted on the server.
    double rejections = 0;  ///< Of shots that the client predicted.
};

ft::Result<FireFigures> measure_fire(const ft::Faults& link, ft::Duration length,
                                     std::uint64_t seed);

enum class Subject : std::uint8_t { mover, hero };

/// The median time, in microseconds, of a whole `Client::update` that resimulates 16 ticks.
ft::Result<double> measure_replay(Subject subject, const ft::Faults& link, std::uint64_t seed);
