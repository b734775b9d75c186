#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <thread>

#include <glm/gtc/quaternion.hpp>

#include "foretick/foretick.hpp"
#include "foretick/platform/tbb.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t client_count = 64;

struct Stick {
    float turn = 0;
};

struct Body {
    glm::vec2 position{0};
    float heading = 0;
    glm::quat rotation{1, 0, 0, 0};
    int health = 100;
    std::map<int, int> items;
};

struct Shout {
    int line = 0;
};

void walk(Actor actor, float turn) {
    Body& body = actor.edit<Body>();
    body.heading += turn;
    body.position += glm::vec2(std::cos(body.heading), std::sin(body.heading)) / 2.0F;
    body.rotation = glm::angleAxis(body.heading, glm::vec3(0.6F, 0, 0.8F));
}

Game busy_game() {
    Game game({.name = "busy", .tick_rate = 30});
    game.input<Stick>().field("turn", &Stick::turn, unit_range);
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-500, 500, 0.01})
        .field("heading", &Body::heading, Angle{.bits = 10})
        .field("rotation", &Body::rotation, Rotation{})
        .field("health", &Body::health, Range{0, 100}, when::owner || when::in_group)
        .field("items", &Body::items, Keyed{16});
    game.rpc<Shout>("Shout", {.to = To::all}).field("line", &Shout::line);
    game.actor<Body>("Hero", {.relevant_within = 40})
        .on_input([](Actor hero, const Stick& stick, Step& /*step*/) { walk(hero, stick.turn); });
    ClassOptions options{.relevant_within = 40, .grace = 100ms};
    options.priority_scale = [](Actor bee, Player /*viewer*/) { return bee.get<Body>().heading; };
    game.actor<Body>("Bee", options)
        .on_tick([](Actor bee, Step& /*step*/) { walk(bee, 0.05F); })
        .on_call([](Actor /*bee*/, const Shout& /*shout*/) {});
    game.actor<Body>("Spark", {.lifespan = 300ms, .optional = true});
    return game;
}

Body somewhere(Random& random) {
    return {.position = {random.between(-60, 60), random.between(-60, 60)}};
}

void stir(World& world, Random& random) {
    for (const Actor actor : world.actors<Body>()) {
        if (actor.class_name() != "Bee" || !random.chance(0.03)) continue;
        actor.edit<Body>().health = static_cast<int>(random.below(101));
        actor.edit<Body>().items[static_cast<int>(random.below(8))] = actor.get<Body>().health;
        EXPECT_TRUE(actor.call(Shout{1}));
        if (random.chance(0.2)) actor.destroy();
    }
    world.spawn(random.chance(0.5) ? "Bee" : "Spark", somewhere(random));
}

/// All that each client was sent, encrypted. Some links are too narrow for all of it.
std::vector<std::vector<std::uint8_t>> play(const ParallelFor& parallel_for) {
    TestBedOptions options;
    options.server.listen.max_clients = client_count;
    options.server.parallel_for = parallel_for;
    TestBed bed(busy_game(), options);
    Random random(3);
    bed.server().on_join(
        [&](Player player) { player.control(bed.world().spawn("Hero", somewhere(random))); });
    for (int i = 0; i < 100; ++i) bed.world().spawn("Bee", somewhere(random));

    std::vector<std::vector<std::uint8_t>> sent(client_count);
    std::vector<Client*> clients;
    for (std::vector<std::uint8_t>& bytes : sent) {
        Client& client = *clients.emplace_back(&bed.add_client());
        const Faults link{.latency = 10ms + clients.size() * 1ms,
                          .loss = 0.05,
                          .bits_per_second = clients.size() % 4 == 0 ? 60'000.0 : 0};
        bed.link(client).set_faults(link, link);
        bed.tap(client, [&](Bytes more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
        client.sample<Stick>([] { return Stick{0.1F}; });
    }
    for (int tick = 0; tick < 150; ++tick) {
        stir(bed.world(), random);
        if (tick == 120) clients[5]->disconnect();
        bed.run_ticks(1);
    }
    EXPECT_EQ(std::ranges::count_if(clients, &Client::playing), client_count - 1);
    return sent;
}

TEST(Threads, AnyNumberOfThemSendTheSameBytes) {
    const auto alone = play({});
    for (const std::size_t threads : {1, 2, 4}) {
        std::atomic<std::size_t> jobs = 0;
        // Each thread takes its jobs from the last to the first.
        const auto parallel_for = [&](std::size_t count,
                                      const std::function<void(std::size_t)>& job) {
            std::vector<std::thread> pool;
            pool.reserve(threads);
            for (std::size_t first = 0; first < threads; ++first) {
                pool.emplace_back([&, first] {
                    for (std::size_t i = first; i < count; i += threads) job(count - 1 - i);
                });
            }
            for (std::thread& each : pool) each.join();
            jobs += count;
        };
        EXPECT_TRUE(play(parallel_for) == alone) << threads << " threads";
        EXPECT_GT(jobs, 1000U);
    }
}

// Not among `Threads`, since ThreadSanitizer cannot see how oneTBB synchronises.
TEST(OneTbb, SendsTheSameBytes) { EXPECT_TRUE(play(tbb_parallel_for(2)) == play({})); }

TEST(OneTbb, RunsEachJobOnceWithAnyLimit) {
    for (const int threads : {-1, 0, 1, 1000}) {
        std::vector<int> runs(50);
        tbb_parallel_for(threads)(runs.size(), [&](std::size_t job) { ++runs[job]; });
        EXPECT_EQ(runs, std::vector<int>(50, 1));
    }
}

}  // namespace
}  // namespace ft
