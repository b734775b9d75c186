#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>
#include <string>

#include <glm/gtc/quaternion.hpp>

#include "allocation/counter.hpp"
#include "foretick/foretick.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

constexpr int tick_rate = 30;
constexpr int lap_ticks = 4 * tick_rate;

struct Stick {
    glm::vec2 move{0};
    bool jump = false;
};

struct Body {
    glm::vec3 position{0};
    glm::quat rotation{1, 0, 0, 0};
    int health = 100;
};

/// Edited on every tick, though only its count changes.
struct Bag {
    int count = 0;
    std::string name = "a name that is too long to be kept in place";
    std::map<int, int> items{{1, 10}, {2, 20}};
};

double lap_angle(Tick tick, std::uint32_t offset) {
    return 2 * std::numbers::pi * static_cast<double>((tick.number + offset) % lap_ticks) /
           lap_ticks;
}

void circle(Actor actor, Step& step) {
    const auto angle = static_cast<float>(lap_angle(step.tick(), actor.id().index));
    Body& body = actor.edit<Body>();
    body.position = 8.0F * glm::vec3(std::cos(angle), std::sin(angle), 0);
    body.rotation = glm::angleAxis(angle, glm::vec3(0.6F, 0, 0.8F));
    if ((step.tick().number + actor.id().index) % 40 == 0) body.health = (body.health + 7) % 100;
    if (actor.has<Bag>()) actor.edit<Bag>().count = body.health;
}

Game steady_game(int& notifications) {
    Game game({.name = "steady", .tick_rate = tick_rate});
    game.input<Stick>().field("move", &Stick::move, unit_range).field("jump", &Stick::jump, press);
    describe_mover(game);
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-100, 100, 0.01})
        .rotation("rotation", &Body::rotation, Rotation{})
        .field("health", &Body::health, Range{0, 100})
        .on_change(&Body::health, [&](Actor /*actor*/, int /*old*/) { ++notifications; });
    game.component<Bag>("Bag")
        .field("count", &Bag::count, when::owner)
        .field("name", &Bag::name, MaxBytes{64})
        .field("items", &Bag::items, Keyed{10});
    describe_abilities(game).rules(
        {.attributes = {{.name = "Health", .base = 1000}, {.name = "Mana"}, {.name = "Armour"}},
         .effects = {{.name = "Burn",
                      .duration = 1h,
                      .period = 100ms,
                      .modifiers = {{"Health", Op::add, -1}}}}});
    game.actor<Mover, Abilities>("Hero").on_input([](Actor hero, const Stick& stick, Step& step) {
        move(hero, {.move = {stick.move, 0}, .jump = stick.jump}, step);
    });
    game.actor<Body>("Bird", {.relevant_within = 50}).on_tick(circle);
    game.actor<Body, Bag>("Mule", {.update_rate = 5}).on_tick(circle);
    return game;
}

/// Three predicted heroes among moving actors, encrypted, on links that lose and jitter.
class SteadyTick : public testing::Test {
protected:
    SteadyTick() {
        furnish(bed.world());
        bed.server().on_join([this](Player player) { player.control(bed.world().spawn("Hero")); });
        for (int i = 0; i < 100; ++i) bed.world().spawn(i % 5 == 0 ? "Mule" : "Bird");
        for (int i = 0; i < 3; ++i) {
            Client& client = *clients.emplace_back(&bed.add_client());
            furnish(client.world());
            client.sample<Stick>([&client] {
                const double angle = lap_angle(client.world().tick(), 0);
                return Stick{{std::cos(angle), std::sin(angle)}, angle == 0};
            });
        }
    }

    void furnish(World& world) {
        SolidWorld& floor = *floors.emplace_back(std::make_unique<SolidWorld>(world));
        EXPECT_TRUE(floor.set({Solid::box({-500, -500, -1}, {500, 500, 0})}));
    }

    /// Buffers grow to the most that they have had to hold, so the link starts out worse.
    std::size_t allocations_in_ten_seconds(const std::function<void()>& each_tick) {
        std::size_t before = 0;
        for (const Faults& link :
             {Faults{.latency = 150ms, .jitter = 30ms, .loss = 0.2}, usual, usual}) {
            for (const Client* client : clients) bed.link(*client).set_faults(link, link);
            before = allocations_so_far();
            for (int tick = 0; tick < 10 * tick_rate; ++tick) {
                bed.run_ticks(1);
                each_tick();
            }
        }
        return allocations_so_far() - before;
    }

    void draw() {
        for (const Client* client : clients) {
            drawn += client->pawn() ? 1 : 0;
            for (const Actor actor : client->view().actors<Body>())
                drawn += actor.location() ? 1 : 0;
        }
    }

    static constexpr Faults usual{.latency = 50ms, .jitter = 5ms, .loss = 0.02};

    int notifications = 0;
    int drawn = 0;
    TestBed bed{steady_game(notifications)};
    std::vector<Client*> clients;
    std::vector<std::unique_ptr<SolidWorld>> floors;
};

TEST_F(SteadyTick, AllocatesNothingOnTheServerOrAClient) {
    EXPECT_EQ(allocations_in_ten_seconds([this] { draw(); }), 0U);
    EXPECT_GT(drawn, 200'000);
    EXPECT_GT(notifications, 4000);
    EXPECT_TRUE(clients[0]->pawn());
    EXPECT_TRUE(bed.problems().empty());
}

TEST_F(SteadyTick, AllocatesNothingToCorrectAPrediction) {
    const auto shove = [this] {
        if (bed.world().tick().number % 20 != 0) return;
        for (const Actor hero : bed.world().actors<Mover>()) hero.edit<Mover>().velocity.z = 3;
    };
    EXPECT_EQ(allocations_in_ten_seconds(shove), 0U);
    EXPECT_GT(clients[0]->stats().corrections, 30U);
}

TEST_F(SteadyTick, AllocatesNothingOnTheServerToPatchAKeyedList) {
    bed.pause(bed.server());  // It is updated here, to be counted by itself.
    std::size_t on_the_server = 0;
    for (int tick = 0; tick < 20 * tick_rate; ++tick) {
        for (const Actor mule : bed.world().actors<Bag>()) mule.edit<Bag>().items[1] = tick % 8;
        const Time now = bed.server().next_tick_time();
        const std::size_t before = allocations_so_far();
        bed.server().update(now);
        if (tick >= 10 * tick_rate) on_the_server += allocations_so_far() - before;
        bed.run(bed.server().next_tick_time() - now);
    }
    EXPECT_EQ(on_the_server, 0U);
    EXPECT_EQ(clients[0]->world().actors<Bag>().count(), 20U);
    for (const Actor mule : clients[0]->world().actors<Bag>())
        EXPECT_LT(mule.get<Bag>().items.at(1), 8);
}

TEST_F(SteadyTick, AllocatesNothingForAPeriodicEffect) {
    bed.run(1s);
    for (const Actor hero : bed.world().actors<Mover>()) abilities(hero).apply("Burn");
    EXPECT_EQ(allocations_in_ten_seconds([this] { draw(); }), 0U);
    EXPECT_EQ(clients[0]->world().actors<Abilities>().count(), 3U);
    for (const Actor hero : clients[0]->world().actors<Abilities>())
        EXPECT_NEAR(abilities(hero).attribute("Health"), 700, 5);
}

TEST_F(SteadyTick, IsNotOneWithASpawn) {
    EXPECT_GT(allocations_in_ten_seconds([this] { bed.world().spawn("Bird").destroy(); }), 0U);
}

}  // namespace
}  // namespace ft
