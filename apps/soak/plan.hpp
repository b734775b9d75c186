#pragma once

#include <cstdint>
#include <string>

#include "dice.hpp"
#include "foretick/session/client.hpp"
#include "foretick/session/server.hpp"

namespace soak {

enum class Climate : std::uint8_t {
    calm,    ///< Only latency, and nothing touches what clients predict.
    narrow,  ///< Little bandwidth, but no loss.
    rough,
    savage,  ///< Every fault, at its worst.
};

/// The settings that hold for the whole of one seed.
struct Plan {
    explicit Plan(Dice dice);

    [[nodiscard]] ft::ServerOptions server_options(Dice& dice) const;
    [[nodiscard]] ft::ClientOptions client_options(Dice& dice) const;
    [[nodiscard]] std::string summary() const;

    [[nodiscard]] bool calm() const { return climate == Climate::calm; }
    [[nodiscard]] bool stormy() const { return climate >= Climate::rough; }
    [[nodiscard]] ft::Duration tick_length() const { return ft::Duration(1s) / tick_rate; }
    [[nodiscard]] bool sends_on(ft::Tick tick) const { return tick.number % send_interval == 0; }

    Climate climate;
    int tick_rate;
    int send_interval;  ///< In ticks.
    std::uint32_t clients;
    ft::Duration length;
    ft::Duration timeout;
    bool encrypted;
    bool presses;        ///< Whether the input has one. If not, it says which tick it is for.
    bool heartbeat;      ///< Whether the server changes every prediction group on every tick.
    bool between_ticks;  ///< Whether the server's code runs there, or in `Phase::server`.
    double long_blobs;   ///< The share of them that take several packets.
};

}  // namespace soak
