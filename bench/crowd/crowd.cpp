#include "crowd.hpp"

#include <algorithm>
#include <set>

#include "stage.hpp"

// The crowd is played twice. The first run has real clients, and gives the bytes and the check of
// their copies. A hundred clients in one process push the server out of every cache, though, which
// no real client does. So the time is that of a second run, in which a fresh server is fed the
// first one's arrivals, and must send the very same bytes.

namespace {

constexpr int client_updates_per_tick = 4;
constexpr int most_joining_ticks = 10 * tick_rate;
constexpr int settling_ticks = 3 * tick_rate;

/// What the second run needs of the first.
struct Script {
    Tape tape;
    int joining_ticks = 0;
    std::vector<ft::PlayerId> players;
    std::uint64_t digest = 0;
};

class LiveRun {
public:
    LiveRun(const Workload& workload, Stage& stage, Script& script)
        : workload_(workload), stage_(stage), script_(script) {}

    /// Client c has a round trip of 30 + 170 c / 99 ms, and loses 1% each way.
    ft::Result<> connect(ft::SimNetwork& network) {
        const ft::Game game = crowd_game(workload_);
        for (std::size_t c = 0; c < workload_.clients; ++c) {
            const double round_trip = 0.030 + 0.170 * static_cast<double>(c % 100) / 99;
            const ft::Faults faults{.latency = ft::from_seconds(round_trip / 2), .loss = 0.01};
            auto client = ft::Client::create(
                game, std::make_unique<ft::FaultyLink>(network.add_link(), faults, c + 1),
                {stage_.server().address()}, {}, ft::system_environment());
            if (!client) return tl::unexpected(client.error());
            clients_.push_back(std::move(*client));
        }
        for (; !std::ranges::all_of(clients_, &ft::Client::playing); ++script_.joining_ticks) {
            if (script_.joining_ticks == most_joining_ticks)
                return ft::failure(ft::ErrorCode::disconnected, "a client did not join");
            tick(false);
        }
        for (const ft::Client& client : clients_)
            script_.players.push_back(client.world().local_player());
        stage_.seat_players(script_.players);
        return {};
    }

    Figures measure() {
        const auto bytes_sent = [](const ft::PlayerStats& stats) {
            return stats.connection.bytes_sent;
        };
        for (int i = 0; i < workload_.warm_up_ticks; ++i) tick(true);
        const double bytes_before = total(bytes_sent);
        double cpu = 0;
        double updates = 0;
        for (int i = 0; i < workload_.ticks; ++i) {
            cpu += tick(true);
            updates += static_cast<double>(count_updates());
        }
        const auto clients = static_cast<double>(clients_.size());
        Figures figures{
            .cpu_ms_beside_clients = cpu / workload_.ticks,
            .bytes_per_update = (total(bytes_sent) - bytes_before) / updates,
            .updates_per_client_tick = updates / workload_.ticks / clients,
            .kb_per_client =
                total([](const ft::PlayerStats& stats) { return stats.memory; }) / clients / 1024,
            .checksum = stage_.simulation().checksum()};
        script_.digest = stage_.digest();
        for (int i = 0; i < settling_ticks; ++i) tick(false);
        figures.verified = verify();
        return figures;
    }

private:
    double tick(bool simulate) {
        const ft::Time start = stage_.server().next_tick_time();
        const double spent = stage_.tick(simulate);
        const ft::Duration length = stage_.server().next_tick_time() - start;
        for (ft::Client& client : clients_) {
            for (int i = 0; i < client_updates_per_tick; ++i)
                client.update(start + length * i / (client_updates_per_tick - 1));
        }
        return spent;
    }

    [[nodiscard]] double total(const auto& figure) const {
        const ft::Server& server = stage_.server();
        double sum = 0;
        for (const ft::PlayerId player : script_.players)
            sum += static_cast<double>(figure(server.stats(server.world().find(player))));
        return sum;
    }

    [[nodiscard]] bool relevant(std::size_t client, std::size_t person) const {
        const std::vector<Simulation::Person>& people = stage_.simulation().people();
        const glm::dvec2 d =
            people[person].position - people[client * workload_.shape.moving_every].position;
        return workload_.radius == 0 ||
               d.x * d.x + d.y * d.y <= workload_.radius * workload_.radius;
    }

    /// The pairs of a client and a relevant actor that changed on this tick.
    [[nodiscard]] std::size_t count_updates() const {
        std::set<std::size_t> changed(stage_.simulation().hurt().begin(),
                                      stage_.simulation().hurt().end());
        for (std::size_t i = 0; i < workload_.shape.actors; i += workload_.shape.moving_every)
            changed.insert(i);
        std::size_t count = 0;
        for (const std::size_t person : changed) {
            for (std::size_t c = 0; c < clients_.size(); ++c) count += relevant(c, person) ? 1 : 0;
        }
        return count;
    }

    [[nodiscard]] bool matches(ft::Actor copy, std::size_t index) const {
        constexpr double rounding = 0.5 + 1e-6;
        constexpr double turn = 2 * std::numbers::pi;
        const Simulation::Person& person = stage_.simulation().people()[index];
        const Body& body = copy.get<Body>();
        const glm::dvec2 off = body.position - person.position;
        return std::max({std::abs(off.x), std::abs(off.y),
                         std::abs(body.height - person.height)}) <= rounding * position_step &&
               std::abs(std::remainder(body.yaw - person.heading, turn)) <= rounding * turn / 256 &&
               copy.get<Status>().health == person.health && copy.get<Status>().team == index % 4;
    }

    /// Every client has exactly the relevant actors, as the simulation has them.
    [[nodiscard]] bool verify() const {
        for (std::size_t c = 0; c < clients_.size(); ++c) {
            const ft::World& world = clients_[c].world();
            std::size_t expected = 0;
            for (std::size_t i = 0; i < workload_.shape.actors; ++i) {
                if (!relevant(c, i)) continue;
                ++expected;
                const ft::Actor copy = world.find(stage_.id_of(i));
                if (!copy || !matches(copy, i)) return false;
            }
            if (world.actors().count() != expected) return false;
        }
        return true;
    }

    const Workload& workload_;
    Stage& stage_;
    Script& script_;
    std::vector<ft::Client> clients_;
};

ft::Result<Figures> play_live(const Workload& workload, Script& script) {
    ft::SimNetwork network(true);
    auto stage =
        Stage::create(workload, std::make_unique<TapeLink>(script.tape, network.add_link()));
    if (!stage) return tl::unexpected(stage.error());
    LiveRun run(workload, *stage, script);
    return run.connect(network).map([&] { return run.measure(); });
}

/// The server's mean CPU time for a tick.
ft::Result<double> play_again(const Workload& workload, Script& script) {
    auto stage = Stage::create(workload, std::make_unique<TapeLink>(script.tape, nullptr));
    if (!stage) return tl::unexpected(stage.error());
    for (int i = 0; i < script.joining_ticks; ++i) stage->tick(false);
    stage->seat_players(script.players);
    for (int i = 0; i < workload.warm_up_ticks; ++i) stage->tick(true);
    double cpu = 0;
    for (int i = 0; i < workload.ticks; ++i) cpu += stage->tick(true);
    if (stage->digest() != script.digest)
        return ft::failure(ft::ErrorCode::malformed,
                           "the second run sent other bytes than the first");
    return cpu / workload.ticks;
}

}  // namespace

ft::Result<Figures> measure(const Workload& workload) {
    Script script;
    ft::Result<Figures> figures = play_live(workload, script);
    if (!figures) return figures;
    std::vector<double> times;
    while (std::ssize(times) < workload.timed_runs) {
        const ft::Result<double> time = play_again(workload, script);
        if (!time) return tl::unexpected(time.error());
        times.push_back(*time);
    }
    std::ranges::sort(times);
    figures->cpu_ms = times[times.size() / 2];
    return figures;
}
