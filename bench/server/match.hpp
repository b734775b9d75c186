#pragma once

#include <foretick/core/error.hpp>

struct MatchOptions {
    unsigned clients = 100;
    int seconds = 10;
};

/// Times are CPU milliseconds for one tick.
struct Costs {
    double game = 0;
    double replication = 0;  ///< With reading inputs, acks, and all else that has no figure here.
    double encryption = 0;
    double sockets = 0;
    double client = 0;  ///< Of one client, with two frames to a tick.
    double kbit_per_client = 0;
    double activations = 0;  ///< These two are for one client and one second.
    double corrections = 0;

    [[nodiscard]] double server() const { return game + replication + encryption + sockets; }
};

/// Plays over encrypted UDP on loopback, in virtual time, at 100 ms and 1% loss each way. It fails
/// unless every client ends up with the server's world.
ft::Result<Costs> play_match(const MatchOptions& options);
