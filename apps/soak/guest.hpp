#pragma once

#include <optional>
#include <string>

#include "hero_witness.hpp"
#include "line.hpp"
#include "machine.hpp"
#include "mail.hpp"
#include "orders.hpp"
#include "thing_witness.hpp"

namespace soak {

/// One client, from its first datagram to its end: its player, and all that checks it.
class Guest {
public:
    Guest(const Stage& stage, int ordinal, ft::SimNetwork& network, const ft::Address& server,
          const ft::Time& now, std::optional<ft::RejoinSecret> rejoin, Dice dice);
    Guest(const Guest&) = delete;
    Guest& operator=(const Guest&) = delete;
    ~Guest() = default;

    /// Lets time pass, in which it may run a frame.
    void advance(ft::Duration elapsed);
    /// Ends the faults, and its play.
    void heal();
    /// Says goodbye, or crashes.
    void quit(bool politely);
    void finish();

    [[nodiscard]] bool gone() const { return !client; }
    [[nodiscard]] bool playing() const { return client && client->playing(); }
    [[nodiscard]] std::optional<Failure> unsettled() const;

    const int number;
    Line line;
    Clearance clearance;
    Keys keys;
    ThingWitness things;
    HeroWitness heroes;
    Orders orders;
    Mail letters;
    Mail replies;
    ft::Player player;          ///< On the server that has seated it, while that runs.
    ft::RejoinSecret secret{};  ///< For its successor.
    bool was_kicked = false;
    bool checks_prediction = false;  ///< The server then sends it a list on every tick.
    std::optional<ft::Client> client;

private:
    void play(ft::Duration frame);
    void check();
    void check_heartbeat();
    void check_end(const ft::Disconnect& end) const;
    [[nodiscard]] bool warmed_up() const;
    [[nodiscard]] ft::Actor card() const;

    const Stage& stage_;
    const ft::Time& now_;
    Dice dice_;
    Machine machine_;
    ft::Duration frame_;
    ft::Duration since_frame_{};
    std::optional<ft::Time> playing_since_;
    std::optional<ft::Time> healed_at_;
};

}  // namespace soak
