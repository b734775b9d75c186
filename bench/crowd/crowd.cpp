#include "crowd.hpp"

#include <algorithm>
#include <set>

#include <foretick/platform/tbb.hpp>

#include "stage.hpp"
#include "timed_threads.hpp"

// The crowd is played twice. The first run has real clients, and gives the bytes and the check of
// their copies. A hundred clients in one process push the server out of every cache, though, which
// no real client does. So the time is that of a second run, in which a fresh server is fed the
// first one's arrivals, and must send the very same bytes.

namespace {

constexpr int client_updates_per_tick = 4;
constexpr int most_joining_ticks = 10 * tick_rate;
constexpr int most_settling_seconds = 30;

/// What the second run needs of the first.
struct Script {
    Tape tape;
    int joining_ticks = 0;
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
            const ft::Faults faults{.latency = ft::from_seconds(round_trip / 2),
                                    .loss = 0.01,
                                    .bits_per_second = 1000 * workload_.link_kbit};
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
        for (int second = 0; second < most_settling_seconds && !figures.verified; ++second) {
            for (int i = 0; i < tick_rate; ++i) tick(false);
            figures.verified = verify();
        }
        return figures;
    }

private:
    double tick(bool simulate) {
        const ft::Time start = stage_.server().next_tick_time();
        const double spent = stage_.tick(simulate).cpu;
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
        for (const ft::Client& client : clients_) {
            const ft::Player player = server.world().find(client.world().local_player());
            sum += static_cast<double>(figure(server.stats(player)));
        }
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
    LiveRun run(workload, **stage, script);
    return run.connect(network).map([&] { return run.measure(); });
}

struct RunTimes {
    double cpu = 0;
    double wall = 0;
    double join = 0;
};

ft::Result<RunTimes> play_again(const Workload& workload, Script& script,
                                const Threading& threading) {
    auto created =
        Stage::create(workload, std::make_unique<TapeLink>(script.tape, nullptr), threading);
    if (!created) return tl::unexpected(created.error());
    Stage& stage = **created;
    RunTimes times;
    for (int i = -script.joining_ticks; i < workload.warm_up_ticks; ++i) {
        const double cpu = stage.tick(i >= 0).cpu;
        if (stage.seated()) times.join = std::max(times.join, cpu);
    }
    for (int i = 0; i < workload.ticks; ++i) {
        const TickTime time = stage.tick(true);
        times.cpu += time.cpu / workload.ticks;
        times.wall += time.wall / workload.ticks;
    }
    if (stage.digest() != script.digest)
        return ft::failure(ft::ErrorCode::malformed, "a timed run sent other bytes than the first");
    return times;
}

double median(std::vector<RunTimes> runs, double RunTimes::* time) {
    std::ranges::sort(runs, {}, time);
    return runs[runs.size() / 2].*time;
}

}  // namespace

ft::Result<Figures> measure(const Workload& workload) {
    Script script;
    ft::Result<Figures> figures = play_live(workload, script);
    if (!figures) return figures;

    TimedThreads threads(workload.threads);
    std::vector<Threading> ways(1);
    if (workload.threads > 1) {
        ways.push_back({std::ref(threads), [&] { return threads.critical_ms(); }});
        ways.push_back({ft::tbb_parallel_for(workload.threads)});
    }
    std::vector<std::vector<RunTimes>> runs(ways.size());
    for (std::size_t i = 0; i < workload.timed_runs * ways.size(); ++i) {
        const ft::Result<RunTimes> times = play_again(workload, script, ways[i % ways.size()]);
        if (!times) return tl::unexpected(times.error());
        runs[i % ways.size()].push_back(*times);
    }
    figures->cpu_ms = median(runs[0], &RunTimes::cpu);
    figures->wall_ms = median(runs[0], &RunTimes::wall);
    figures->join_ms = median(runs[0], &RunTimes::join);
    if (workload.threads == 1) return figures;
    figures->critical_ms = median(runs[1], &RunTimes::cpu);
    figures->threaded_wall_ms = median(runs[2], &RunTimes::wall);
    return figures;
}
