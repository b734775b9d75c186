#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "foretick/foretick.hpp"

// A small shooter for the tests of presses, predicted spawns and drawing.

namespace ft::shooter {

using namespace std::chrono_literals;

inline constexpr float arrow_speed = 30;

struct Input {
    float move = 0;
    bool jump = false;
    bool fire = false;
};

struct Body {
    glm::vec2 position{0};
};

struct Hero {
    int jumps = 0;
    int coins = 0;
    bool disarmed = false;  // No client is told.
    std::map<int, float> bag;
};

struct Flight {
    float wall = 1000;  // Where it ends.
};

struct Throw {
    enum class What : std::uint8_t { arrow, turret, spark } what = What::arrow;
    float wall = 1000;
};

struct Stow {
    int item = 0;
};

struct Blink {};

/// What `on_begin` and `on_end` have heard on one machine.
struct Log {
    std::vector<std::string> lines;
    float wind = 0;  // Pushes heroes, and is nowhere in the game's description.
};

Game game(int tick_rate = 60);

/// A server and one client with a hero, warmed up.
class Range {
public:
    explicit Range(const TestBedOptions& options = {.link = {.latency = 100ms}},
                   const ClientOptions& client_options = {}, int tick_rate = 60);

    /// Runs until the client has run one more tick.
    void run_client_tick();

    /// Runs for this long, and looks after every update.
    void watch(Duration duration, const std::function<void()>& look);

    [[nodiscard]] std::uint64_t corrections() const { return client.stats().corrections; }
    [[nodiscard]] float drawn_x(Actor actor) const {
        return client.view().find(actor.id()).get<Body>().position.x;
    }

    Log log;
    Input input;  // Its presses are let go once they have been read.
    TestBed bed;
    Client& client;
    Actor hero;  // The server's.
};

}  // namespace ft::shooter
