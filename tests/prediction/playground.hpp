#pragma once

#include <gmock/gmock.h>

#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "foretick/session/test_bed.hpp"

// The game that the prediction tests play, which writes down what its code is asked to do.

namespace ft {

inline void PrintTo(Tick tick, std::ostream* out) { *out << "tick " << tick.number; }

namespace playground {

using namespace std::chrono_literals;

inline constexpr Verdict vetoed{7};
inline constexpr Verdict out_of_mana{8};
inline constexpr int full_mana = 1000;
inline constexpr std::size_t bytes_in_a_hold = 600;

struct Input {
    glm::vec2 move{0};
};

struct Pedal {
    int gear = 0;
};

struct Body {
    glm::vec2 position{0};
    float heading = 0;
    float speed = 6;
};

struct Purse {
    int mana = full_mana;
    int coins = 0;           // Unpredicted. Each cast adds one.
    std::int64_t ticks = 0;  // Local: it counts the runs of on_input.
    ActorId target;          // Each cast moves it, which no client may do.
};

struct Cargo {
    std::vector<std::uint8_t> hold = std::vector<std::uint8_t>(bytes_in_a_hold, 1);
    int loads = 0;
};

struct Bolt {
    int cast = 0;
};

struct Cast {
    int id = 0;
    int cost = 1;
    int bolts = 0;
    std::string words;
};

/// One run of a `Cast`.
struct Casting {
    int id;
    Tick tick;
    Tick stamp;
    glm::vec2 move;
    bool resimulating;
    std::vector<PredictionKey> keys;  // Its own, an inner, an innermost, its own, a second inner.
};

/// One machine's notes.
struct Diary {
    std::set<int> vetoes;  // Casts that this machine rejects, after they have made their changes.
    std::vector<Casting> castings;
    std::map<Tick, glm::vec2> moves;  // A hero's input, as the tick last ran.
    std::vector<Tick> resimulated;
    int bolts_begun = 0;
    std::vector<EndReason> bolt_ends;

    /// The ids of the casts, in order, without resimulations.
    [[nodiscard]] std::vector<int> ids() const;
};

/// Its classes are Hero, Cart (driven by a `Pedal`), Wagon (with `Cargo`), Bolt, Crate and Sign,
/// which is a dumb proxy.
Game game(int tick_rate = 60);

/// A server and one client, which is given a hero when it joins and holds `input`.
class Scene {
public:
    explicit Scene(const TestBedOptions& options = {.link = {.latency = 50ms}}, int tick_rate = 60);

    /// Runs until the client has been steering its hero for a second.
    void warm_up();

    /// Lets go of the input, mends the link, and expects the client to end up as the server.
    void expect_convergence();

    /// Loses everything that the client sends, or that it is sent, until `mend`.
    void cut_uplink();
    void cut_downlink();
    void mend();

    /// Runs until the client has run one more tick.
    void run_client_tick();

    [[nodiscard]] Actor pawn() const { return client.world().find(hero.id()); }
    [[nodiscard]] std::uint64_t corrections() const { return client.stats().corrections; }
    [[nodiscard]] std::vector<std::string> problems() const;

    Diary on_server;
    Diary on_client;
    Input input;
    Faults link;
    TestBed bed;
    Client& client;
    Actor hero;  // The server's.
};

}  // namespace playground
}  // namespace ft
