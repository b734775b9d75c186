#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "foretick/foretick.hpp"

// A game with every kind of field, class and message. Its own code copes with any values, so a
// crash is the library's.

namespace ft::fuzz {

struct Item {
    std::string name;
    std::optional<std::int16_t> count;
};

struct Thing {
    glm::vec3 place{0};
    glm::quat turn{1, 0, 0, 0};
    float heading = 0;
    int count = 0;
    std::int64_t wide = 0;
    double exact = 0;
    bool hidden = false;
    Tick moment;
    ActorId other;
    std::array<float, 2> pair{};
    std::string text;
    std::vector<Item> list;
    std::map<int, Item> items;
    std::vector<std::uint8_t> blob;
};

/// The same without a location, for an actor that has a `Mover`.
struct Pack : Thing {};

struct Badge {
    std::uint8_t rank = 0;
};

struct Steer {
    glm::vec2 move{0};
    float facing = 0;
    double exact = 0;
    bool jump = false;
};

struct Note {
    Item item;
    ActorId about;
    Tick moment;
    glm::vec3 aim{1, 0, 0};
};
struct Greeting : Note {};
struct Shoot : Note {};   ///< A command.
struct Spark : Note {};   ///< An event.
struct Shout : Note {};   ///< To the server, like the next.
struct Mutter : Note {};  ///< Unreliable, like `Rumour`.
struct News : Note {};    ///< To clients, like the next.
struct Rumour : Note {};

void describe(Struct<Item>& item);

const Game& rich_game();
std::string_view rule_file();

/// What the server and a player do on one tick. All that the game has happens within a few dozen.
void begin_match(Server& server);
void direct(World& world, Random& random);
Steer act(Actor hero, Random& random);

/// The level's walls, for one world.
std::unique_ptr<SolidWorld> build_walls(World& world);

/// Asks all that a game might in order to draw.
void look_at(const View& view);

}  // namespace ft::fuzz
