#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>

#include "foretick/core/random.hpp"
#include "foretick/session/test_bed.hpp"

// A game that sends something of every kind.

namespace ft::fair {

using namespace std::chrono_literals;

inline constexpr Verdict sold_out{7};

struct Stick {
    float turn = 0;
};

struct Body {
    glm::vec2 position{0};
    float heading = 0;
    glm::quat rotation{1, 0, 0, 0};
    int health = 0;  // Ten bits.
    int idle = 0;    // Nothing changes it.
};

struct Bag {
    int coins = 0;
    std::map<int, int> items;
    std::vector<std::uint8_t> scroll;
};

struct Buy {
    int price = 0;
};
struct Shout {
    std::string words;
};
struct Wave {};
struct Bang {};

/// Heroes are steered, and buy at a price that is even, or odd on their own client only. Bees fly
/// and spin, and a Stall has a bag.
Game game();

/// A server that gives each player a hero.
struct Fair {
    explicit Fair(const TestBedOptions& options = {.link = {.latency = 50ms}});

    Client& add_client();
    /// Runs until it has been steering its hero for a second.
    Client& join();
    /// Changes things at random on all sides, for this many ticks.
    void stir(int ticks);

    TestBed bed;
    Random random;
    std::vector<Client*> clients;
};

/// Empty if there is none.
Cost find(const std::vector<Cost>& costs, CostKind kind, std::string_view class_name = {},
          std::string_view name = {});
std::uint64_t bits(const std::vector<Cost>& costs);

}  // namespace ft::fair
