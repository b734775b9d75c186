#include "match.hpp"

#include <deque>

#include "battle.hpp"
#include "timed_link.hpp"

namespace {

using namespace std::chrono_literals;

constexpr ft::Faults bad_link{.latency = 50ms, .loss = 0.01};
constexpr int frames_per_tick = 2;
constexpr int warm_up_seconds = 5;

struct Guest {
    ft::Client client;
    std::unique_ptr<ft::SolidWorld> ground;
};

/// Of CPU time, in milliseconds.
struct Stretch {
    double began = 0;
    double ended = 0;
};

class Match {
public:
    Match(ft::Server server, TimedLink& link, const Stretch& game_time)
        : server_(std::move(server)), link_(link), game_time_(game_time) {
        watch(server_.world());
    }

    ft::Result<> add_client(const ft::Game& game) {
        const std::vector addresses{server_.address()};
        const std::uint64_t seed = guests_.size() + 1;
        return ft::open_udp_towards(addresses)
            .and_then([&](std::unique_ptr<ft::Link> udp) {
                return ft::Client::create(
                    game, std::make_unique<ft::FaultyLink>(std::move(udp), bad_link, seed),
                    addresses, {}, ft::system_environment());
            })
            .map([&](ft::Client client) {
                Guest& guest = guests_.emplace_back(std::move(client));
                guest.ground = lay_ground(guest.client.world());
                watch(guest.client.world());
                play_as_bot(guest.client, seed);
            });
    }

    Costs play(int seconds) {
        Costs costs;
        const double share = 1.0 / (seconds * tick_rate);
        const double each = 1.0 / seconds / static_cast<double>(guests_.size());
        count(costs, -each);
        for (int i = 0; i < seconds * tick_rate; ++i) {
            const ft::Time now = server_.next_tick_time();
            tick_server(now, costs, share);
            costs.client += tick_clients(now) * share / static_cast<double>(guests_.size());
        }
        count(costs, each);
        return costs;
    }

    /// Each client sees the server's crowd around it, and its hero where the server has it.
    ft::Result<> check() {
        battle_.paused = true;
        for (Guest& guest : guests_) guest.client.sample<Stick>([] { return Stick{}; });
        play(4);
        ft::Result<> result = problem_;
        for (const Guest& guest : guests_)
            result = result.and_then([&] { return ft::compare(server_, guest.client); });
        return result;
    }

private:
    void watch(ft::World& world) {
        world.on_problem([this](const ft::Error& error) { problem_ = tl::unexpected(error); });
    }

    void tick_server(ft::Time now, Costs& costs, double share) {
        battle_.simulate();
        const double start = cpu_ms();
        server_.update(now);
        const double whole = cpu_ms() - start;
        const double game = game_time_.ended - game_time_.began;
        const double sockets = std::exchange(link_.spent_ms, 0);
        const double encryption = link_.time_cipher();
        costs.game += game * share;
        costs.sockets += sockets * share;
        costs.encryption += encryption * share;
        costs.replication += (whole - game - sockets - encryption) * share;
    }

    double tick_clients(ft::Time now) {
        const ft::Duration frame = (server_.next_tick_time() - now) / frames_per_tick;
        const double start = cpu_ms();
        for (Guest& guest : guests_) {
            for (int i = 0; i < frames_per_tick; ++i) {
                guest.client.update(now + i * frame);
                static_cast<void>(guest.client.view());
            }
        }
        return cpu_ms() - start;
    }

    void count(Costs& costs, double weight) const {
        costs.kbit_per_client += static_cast<double>(link_.bytes_sent) * 8e-3 * weight;
        for (const Guest& guest : guests_) {
            const ft::ClientStats stats = guest.client.stats();
            costs.activations += static_cast<double>(stats.commands_accepted) * weight;
            costs.corrections += static_cast<double>(stats.corrections) * weight;
        }
    }

    ft::Server server_;
    TimedLink& link_;
    const Stretch& game_time_;
    Battle battle_{server_};
    std::deque<Guest> guests_;
    ft::Result<> problem_;
};

}  // namespace

ft::Result<Costs> play_match(const MatchOptions& options) {
    Stretch game_time;
    const ft::Game clients_game = battle_game();
    ft::Game game = battle_game([&](ft::Step& /*step*/) { game_time.began = cpu_ms(); });
    game.system(ft::Phase::movement, [&](ft::Step& /*step*/) { game_time.ended = cpu_ms(); });

    auto udp = ft::open_udp("127.0.0.1:0");
    if (!udp) return tl::unexpected(udp.error());
    auto link = std::make_unique<TimedLink>(std::move(*udp));
    TimedLink& timed = *link;
    ft::ServerOptions settings;
    settings.listen.max_clients = options.clients;
    auto server = ft::Server::create(game, std::move(link), settings, ft::system_environment());
    if (!server) return tl::unexpected(server.error());

    Match match(std::move(*server), timed, game_time);
    for (unsigned c = 0; c < options.clients; ++c) {
        if (auto added = match.add_client(clients_game); !added)
            return tl::unexpected(added.error());
    }
    match.play(warm_up_seconds);
    const Costs costs = match.play(options.seconds);
    return match.check().map([&] { return costs; });
}
