// The bytes that it takes to replicate tumbling, colliding rigid bodies.

#include <fmt/format.h>

#include <foretick/foretick.hpp>

#include "../program.hpp"
#include "pit.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int tick_rate = 30;
constexpr std::size_t body_count = 250;
constexpr int client_count = 18;
constexpr int warm_up_ticks = 90;
constexpr int measured_ticks = 300;

struct Placing {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};
};

struct Outcome {
    double bytes_per_update = 0;
    double impacts_per_second = 0;  ///< For one body.
    double spin = 0;                ///< The mean, in radians a second.
    bool verified = false;
};

ft::Game pit_game() {
    ft::Game game({.name = "bodies", .tick_rate = tick_rate});
    game.component<Placing>("Placing")
        .location("position", &Placing::position, ft::Fixed{-256, 256, 0.01})
        .rotation("rotation", &Placing::rotation, ft::Rotation{0.001});
    game.actor<Placing>("Ball");
    return game;
}

/// With the crowd benchmark's links: round trips of 30 to 200 ms, and 1% loss each way.
std::vector<ft::Player> join_clients(ft::TestBed& bed) {
    std::vector<ft::Player> players;
    for (int c = 0; c < client_count; ++c) {
        const ft::Client& client = bed.add_client();
        const ft::Faults faults{.latency = 15ms + 5ms * c, .loss = 0.01};
        bed.link(client).set_faults(faults, faults);
        if (bed.run_until([&] { return client.playing(); })) players.push_back(bed.player(client));
    }
    return players;
}

Outcome play(ft::MotionStream stream, bool tumbling) {
    ft::TestBedOptions options{.encrypted = false, .updates_per_tick = 4};
    options.server.motion_stream = stream;
    ft::TestBed bed(pit_game(), options);
    const std::vector<ft::Player> players = join_clients(bed);
    Pit pit(body_count);
    std::vector<ft::Actor> actors(body_count);
    for (ft::Actor& actor : actors) actor = bed.world().spawn("Ball");

    const auto run = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            pit.step(1.0 / tick_rate);
            for (std::size_t i = 0; i < body_count; ++i) {
                actors[i].edit<Placing>().position = pit.balls()[i].position;
                if (tumbling) actors[i].edit<Placing>().rotation = pit.balls()[i].rotation;
            }
            bed.run_ticks(1);
        }
        double bytes = 0;
        for (const ft::Player player : players)
            bytes += static_cast<double>(bed.server().stats(player).connection.bytes_sent);
        return bytes;
    };
    const double bytes_before = run(warm_up_ticks);
    const std::size_t impacts_before = pit.impacts();
    const double updates = body_count * measured_ticks;
    Outcome outcome{(run(measured_ticks) - bytes_before) / updates / client_count};
    outcome.impacts_per_second =
        static_cast<double>(pit.impacts() - impacts_before) / updates * tick_rate;
    for (const Pit::Ball& ball : pit.balls()) outcome.spin += glm::length(ball.spin) / body_count;
    bed.run(3s);
    outcome.verified = players.size() == client_count && bed.converged();
    return outcome;
}

}  // namespace

int main(int argc, char** argv) {
    BenchmarkApp app("bodies", "Measures the bytes that 250 tumbling, colliding bodies take.");
    CLI11_PARSE(app, argc, argv);

    const Outcome whole = play(ft::MotionStream::on, true);
    const Outcome positions = play(ft::MotionStream::on, false);
    const Outcome records = play(ft::MotionStream::off, true);
    const bool verified = whole.verified && positions.verified && records.verified;
    if (app.json) {
        const nlohmann::ordered_json line{
            {"bytes_update", rounded(whole.bytes_per_update)},
            {"bytes_update_position_only", rounded(positions.bytes_per_update)},
            {"bytes_update_stream_off", rounded(records.bytes_per_update)},
            {"impacts_body_second", rounded(whole.impacts_per_second)},
            {"spin_radians_second", rounded(whole.spin)},
            {"verified", verified}};
        fmt::print("{}\n", line.dump());
    } else {
        fmt::print(
            "bodies: {:.2f} bytes an update ({:.2f} without rotation, {:.2f} without the motion "
            "stream), at {:.1f} impacts and {:.1f} radians a second, clients' copies {}\n",
            whole.bytes_per_update, positions.bytes_per_update, records.bytes_per_update,
            whole.impacts_per_second, whole.spin, verified ? "right" : "WRONG");
    }
    return verified ? 0 : 1;
}
