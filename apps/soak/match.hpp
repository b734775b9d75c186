#pragma once

#include <deque>
#include <optional>

#include "herd.hpp"
#include "party.hpp"

namespace soak {

/// One server, from its start to its stop or crash.
class Match {
public:
    /// `everybody` is all the clients so far, some of which will come to this server.
    Match(const Stage& stage, Line& line, const ft::Time& now, std::deque<Guest>& everybody,
          Dice dice);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;
    ~Match();

    void advance(ft::Duration elapsed);
    void heal();
    /// The game's systems, in `Phase::server` and at the end of the tick.
    void begin_tick();
    void end_tick();

    /// The first thing that keeps the server and its clients from being at rest and in agreement.
    [[nodiscard]] std::optional<Failure> unsettled() const;
    [[nodiscard]] const std::vector<Guest*>& guests() const { return guests_; }

private:
    void play();
    void seat(ft::Player player);
    void unseat(ft::Player player);
    void check_bytes(const ft::Address& to, ft::Bytes datagram);
    void check_memory();
    [[nodiscard]] Guest& guest_at(const ft::Address& address) const;
    [[nodiscard]] std::optional<Failure> unsettled(const Guest& guest) const;

    const Stage& stage_;
    Line& line_;
    std::deque<Guest>& everybody_;
    Dice dice_;
    Machine machine_;
    Mint mint_;
    std::vector<Guest*> guests_;  // Those that are seated.
    std::optional<ft::Server> server_;
    Herd herd_;
    Party party_;
    ft::Tick played_;
    bool healed_ = false;
};

}  // namespace soak
