#include "crowd.hpp"

#include <algorithm>
#include <ctime>
#include <set>

namespace {

using namespace std::chrono_literals;

constexpr int tick_rate = 30;
constexpr int client_updates_per_tick = 4;
constexpr int most_joining_ticks = 10 * tick_rate;
constexpr int settling_ticks = 3 * tick_rate;
constexpr double step = 0.01;

struct Body {
    glm::dvec2 position{0};
    double height = 0;
    double yaw = 0;
};

struct Status {
    std::uint8_t health = 100;
    std::uint8_t team = 0;
};

ft::Game crowd_game(const Workload& workload) {
    ft::Game game({.name = "crowd", .tick_rate = tick_rate});
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{0, workload.shape.side, step})
        .field("height", &Body::height, ft::Fixed{0, 100, step})
        .field("yaw", &Body::yaw, ft::Angle{.bits = 8});
    game.component<Status>("Status").field("health", &Status::health).field("team", &Status::team);
    game.actor<Body, Status>("Person", {.relevant_within = workload.radius, .grace = 0s});
    return game;
}

double cpu_milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

class Crowd {
public:
    Crowd(const Workload& workload, ft::Server server)
        : workload_(workload), simulation_(workload.shape), server_(std::move(server)) {
        for (const Simulation::Person& person : simulation_.people()) {
            const Status status{.team = static_cast<std::uint8_t>(actors_.size() % 4)};
            actors_.push_back(server_.world().spawn(
                "Person", Body{person.position, person.height, person.heading}, status));
        }
    }

    /// Client c has a round trip of 30 + 170 c / 99 ms, and loses 1% each way.
    ft::Result<> connect(const ft::Game& game, ft::SimNetwork& network) {
        for (std::size_t c = 0; c < workload_.clients; ++c) {
            const ft::Faults faults{.latency = ft::from_seconds(
                                        (0.030 + 0.170 * static_cast<double>(c % 100) / 99) / 2),
                                    .loss = 0.01};
            auto client = ft::Client::create(
                game, std::make_unique<ft::FaultyLink>(network.add_link(), faults, c + 1),
                {server_.address()}, {}, ft::system_environment());
            if (!client) return tl::unexpected(client.error());
            clients_.push_back(std::move(*client));
        }
        for (int i = 0;
             i < most_joining_ticks && !std::ranges::all_of(clients_, &ft::Client::playing); ++i)
            tick(false);
        if (!std::ranges::all_of(clients_, &ft::Client::playing))
            return ft::failure(ft::ErrorCode::disconnected, "a client did not join");
        for (std::size_t c = 0; c < clients_.size(); ++c) player(c).view_from(actors_[watched(c)]);
        return {};
    }

    Figures measure() {
        for (int i = 0; i < workload_.warm_up_ticks; ++i) tick(true);
        const double bytes_before =
            total([](const ft::PlayerStats& stats) { return stats.connection.bytes_sent; });
        double cpu = 0;
        double updates = 0;
        for (int i = 0; i < workload_.ticks; ++i) {
            cpu += tick(true);
            updates += static_cast<double>(count_updates());
        }
        const double bytes =
            total([](const ft::PlayerStats& stats) { return stats.connection.bytes_sent; }) -
            bytes_before;
        const double memory = total([](const ft::PlayerStats& stats) { return stats.memory; });
        for (int i = 0; i < settling_ticks; ++i) tick(false);
        const auto clients = static_cast<double>(clients_.size());
        return {.cpu_ms = cpu / workload_.ticks,
                .bytes_per_update = bytes / updates,
                .updates_per_client_tick = updates / workload_.ticks / clients,
                .kb_per_client = memory / clients / 1024,
                .checksum = simulation_.checksum(),
                .verified = verify()};
    }

private:
    /// Returns the server's CPU time, in milliseconds.
    double tick(bool simulate) {
        if (simulate) simulation_.step();
        const double start = cpu_milliseconds();
        if (simulate) write_changes();
        server_.update(now_);
        const double spent = cpu_milliseconds() - start;

        const ft::Duration length = server_.next_tick_time() - now_;
        for (int i = 1; i <= client_updates_per_tick; ++i) {
            for (ft::Client& client : clients_)
                client.update(now_ + length * i / client_updates_per_tick);
        }
        now_ += length;
        return spent;
    }

    void write_changes() {
        const std::vector<Simulation::Person>& people = simulation_.people();
        for (std::size_t i = 0; i < people.size(); i += workload_.shape.moving_every) {
            Body& body = actors_[i].edit<Body>();
            body.position = people[i].position;
            body.yaw = people[i].heading;
        }
        for (const std::size_t i : simulation_.hurt())
            actors_[i].edit<Status>().health = people[i].health;
    }

    [[nodiscard]] std::size_t watched(std::size_t client) const {
        return client * workload_.shape.moving_every;
    }

    [[nodiscard]] ft::Player player(std::size_t client) const {
        return server_.world().find(clients_[client].world().local_player());
    }

    [[nodiscard]] double total(const auto& figure) const {
        double sum = 0;
        for (std::size_t c = 0; c < clients_.size(); ++c)
            sum += static_cast<double>(figure(server_.stats(player(c))));
        return sum;
    }

    [[nodiscard]] bool relevant(std::size_t client, std::size_t person) const {
        const glm::dvec2 d =
            simulation_.people()[person].position - simulation_.people()[watched(client)].position;
        return workload_.radius == 0 ||
               d.x * d.x + d.y * d.y <= workload_.radius * workload_.radius;
    }

    /// The pairs of a client and a relevant actor that changed on this tick.
    [[nodiscard]] std::size_t count_updates() const {
        std::set<std::size_t> changed(simulation_.hurt().begin(), simulation_.hurt().end());
        for (std::size_t i = 0; i < actors_.size(); i += workload_.shape.moving_every)
            changed.insert(i);
        std::size_t count = 0;
        for (const std::size_t person : changed) {
            for (std::size_t c = 0; c < clients_.size(); ++c) count += relevant(c, person) ? 1 : 0;
        }
        return count;
    }

    [[nodiscard]] bool matches(ft::Actor copy, std::size_t index) const {
        const Simulation::Person& person = simulation_.people()[index];
        const Body& body = copy.get<Body>();
        const double miss = std::max({std::abs(body.position.x - person.position.x),
                                      std::abs(body.position.y - person.position.y),
                                      std::abs(body.height - person.height)});
        const double turned =
            std::abs(std::remainder(body.yaw - person.heading, 2 * std::numbers::pi));
        constexpr double rounding = 0.5 + 1e-6;
        return miss <= rounding * step && turned <= rounding * 2 * std::numbers::pi / 256 &&
               copy.get<Status>().health == person.health && copy.get<Status>().team == index % 4;
    }

    /// Every client has exactly the relevant actors, as the simulation has them.
    [[nodiscard]] bool verify() const {
        for (std::size_t c = 0; c < clients_.size(); ++c) {
            const ft::World& world = clients_[c].world();
            std::size_t expected = 0;
            for (std::size_t i = 0; i < actors_.size(); ++i) {
                if (!relevant(c, i)) continue;
                ++expected;
                const ft::Actor copy = world.find(actors_[i].id());
                if (!copy || !matches(copy, i)) return false;
            }
            if (world.actors().count() != expected) return false;
        }
        return true;
    }

    Workload workload_;
    Simulation simulation_;
    ft::Server server_;
    std::vector<ft::Client> clients_;
    std::vector<ft::Actor> actors_;
    ft::Time now_;
};

}  // namespace

ft::Result<Figures> measure(const Workload& workload) {
    const ft::Game game = crowd_game(workload);
    ft::SimNetwork network(true);  // Secure links skip the encryption, which is not measured.
    const ft::ServerOptions options{
        .listen = {.max_clients = static_cast<std::uint32_t>(workload.clients)},
        .motion_stream = workload.stream};
    auto server = ft::Server::create(game, network.add_link(), options, ft::system_environment());
    if (!server) return tl::unexpected(server.error());
    Crowd crowd(workload, std::move(*server));
    return crowd.connect(game, network).map([&] { return crowd.measure(); });
}
