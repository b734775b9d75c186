#pragma once

#include <vector>

#include "foretick/session/server.hpp"
#include "session/history_keeper.hpp"

namespace ft::detail {

class Seat;
class ServerHistory;

/// One seat's history. It is a part of the server's, which must outlive it.
class SeatHistory : public HistoryKeeper {
public:
    /// A seat that is new brings its greeting with it.
    enum class Start : std::uint8_t { with_connection, now };

    SeatHistory(ServerHistory& whole, Seat& seat, Start start);
    ~SeatHistory();

    /// Keeps it for `catch_up`: counting runs the game's codecs, and so is not for the workers.
    void note_sent(Bytes payload);
    void catch_up();
    Reading read(Time now, Duration time);

private:
    ServerHistory& whole_;
    Seat& seat_;
    PlayerStats last_;
    Buffer payloads_;  // End to end.
    std::vector<std::size_t> payload_sizes_;
};

/// The history of a whole server: that of its seats together, with the costs of those who have
/// left.
class ServerHistory {
public:
    explicit ServerHistory(const WorldState& world) : world_(world) {}

    /// Gives the seat a history of its own.
    void add(Seat& seat, SeatHistory::Start start);
    /// After reading packets, and after sending them.
    void update(Time now);
    [[nodiscard]] History copy() const;

private:
    friend class SeatHistory;

    [[nodiscard]] std::vector<KeyLife> newest_keys() const;

    const WorldState& world_;
    std::vector<SeatHistory*> seats_;
    ReadingClock clock_;
    Newest<Reading> readings_{max_history_readings};
    CostTable sent_to_departed_;
    CostTable received_from_departed_;
};

}  // namespace ft::detail
