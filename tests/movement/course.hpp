#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "foretick/movement/mover.hpp"
#include "foretick/movement/solid_world.hpp"
#include "foretick/session/test_bed.hpp"

namespace course {

/// Tests speak in metres east, north and up from the middle of the course, whatever the game does.
using Metres = glm::dvec3;

inline constexpr double tick_seconds = 1.0 / 60;
/// The gap that a mover keeps from surfaces.
inline constexpr double skin = 0.001;

struct Setting {
    std::string name;
    ft::Axis up;
    double metre;
    Metres origin;
};

void PrintTo(const Setting& setting, std::ostream* out);
const std::vector<Setting>& settings();

struct Keys {
    double east = 0;
    double north = 0;
    bool jump = false;
    bool sprint = false;
    bool crouch = false;
    bool act = false;  ///< Runs `Course::action` first.
};

/// A platform follows its velocity and spin, and a car does so while its driver holds `east`.
struct Deck {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 velocity{0};
    glm::dvec3 spin{0};  ///< In radians a second, about its own direction.
};

testing::AssertionResult near(Metres found, Metres expected, double tolerance = 1e-6);

/// A server, and a client at a round trip of 200 ms who plays a hero. Every test ends by checking
/// that the two agree, and that the client was not corrected.
class Course : public testing::TestWithParam<Setting> {
protected:
    Course();
    void TearDown() override;

    [[nodiscard]] static glm::dvec3 direction(Metres way);
    [[nodiscard]] static glm::dvec3 offset(Metres by);
    [[nodiscard]] static glm::dvec3 place(Metres at);
    [[nodiscard]] static Metres metres(glm::dvec3 vector);
    [[nodiscard]] static Metres where(ft::Actor actor);

    [[nodiscard]] static ft::Solid box(Metres from, Metres to);
    /// Rises to the east or the west.
    [[nodiscard]] static ft::Solid ramp(Metres foot, Metres top);
    [[nodiscard]] static ft::Solid ground() { return box({-100, -100, -1}, {100, 100, 0}); }

    /// Joins, and lets the hero come to rest. Without solids no machine has any collision.
    void start(const std::vector<ft::Solid>& solids, Metres at = {0, 0, 0}, ft::Mover mover = {});
    ft::Client& join(ft::Actor pawn);
    /// Its solid is 8 m square and 0.3 m thick below its position, with a post to the east.
    ft::Actor spawn_deck(const std::string& class_name, Metres at);

    /// Holds the keys until the client has predicted exactly this many more ticks.
    void play(const Keys& keys, int ticks = 1);
    /// Rests until the client has heard of all that the server did, and excuses its corrections.
    void catch_up();

    [[nodiscard]] const ft::Mover& mover() const { return client->pawn().get<ft::Mover>(); }
    [[nodiscard]] Metres position() const { return where(client->pawn()); }
    [[nodiscard]] Metres velocity() const { return metres(mover().velocity); }
    [[nodiscard]] std::uint64_t corrections() const;

    ft::TestBed bed;
    std::deque<ft::SolidWorld> solid_worlds;
    ft::Client* client = nullptr;
    ft::Actor hero;  ///< The server's.
    std::function<void(ft::Actor, ft::Step&)> action;
    std::vector<ft::Moved> moves;  ///< As the client first predicted them, since the start.

private:
    ft::Game describe();
    void furnish(ft::World& world);

    std::vector<ft::Solid> solids_;
    Keys keys_;
    std::uint64_t excused_ = 0;
};

}  // namespace course
