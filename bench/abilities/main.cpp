// The abilities benchmark: what many actors with effects cost a server.

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "../numbered.hpp"
#include "../report.hpp"
#include "foretick/abilities/describe.hpp"
#include "foretick/platform/environment.hpp"
#include "foretick/session/server.hpp"
#include "foretick/transport/sim_network.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int tick_rate = 60;
constexpr int busy_actors = 10'000;
constexpr int idle_actors = 90'000;
constexpr int attributes = 20;
constexpr int effects = 10;
constexpr int rounds = 15;
constexpr int seconds_in_a_round = 2;

/// Each effect modifies two attributes and grants a tag. Effect 0 has the period.
ft::Game describe() {
    ft::Rules rules;
    for (int i = 0; i < attributes; ++i)
        rules.attributes.push_back(
            {.name = numbered("Stat", i), .base = 100, .min = 0, .max = 1e6});
    for (int i = 0; i <= effects; ++i) {
        const int first = 2 * i % attributes;
        rules.tags.emplace_back(numbered("State.Buff", i));
        rules.effects.push_back({.name = numbered("Buff", i),
                                 .duration = 1h,
                                 .modifiers = {{numbered("Stat", first), ft::Op::add, 1},
                                               {numbered("Stat", first + 1), ft::Op::add, 0.5}},
                                 .grants = {numbered("State.Buff", i)}});
    }
    rules.effects.front().period = 1s;
    ft::Game game({.name = "abilities", .tick_rate = tick_rate});
    ft::describe_abilities(game).rules(std::move(rules));
    game.actor<ft::Abilities>("Unit");
    return game;
}

double heap_kb() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1024;
}

/// A server and its actors.
class Field {
public:
    Field(ft::Server server, int idle) : server_(std::move(server)) {
        server_.world().on_problem([this](const ft::Error& problem) { problem_ = problem; });
        const double empty = heap_kb();
        for (int tick = 0; tick < tick_rate; ++tick) {
            for (int i = tick; i < busy_actors; i += tick_rate) busy_.push_back(spawn(0));
            for (int i = tick; i < idle; i += tick_rate) spawn(1);
            run_ticks(1);
        }
        run_ticks(tick_rate);
        kb_per_actor = (heap_kb() - empty) / (busy_actors + idle);
    }

    /// Adds the mean CPU time of a tick to `tick_ms`. Fails unless every period has executed.
    ft::Result<> time_round() {
        const double before = total();
        const std::clock_t start = std::clock();
        run_ticks(std::int64_t{seconds_in_a_round} * tick_rate);
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        tick_ms.push_back(1000 * seconds / (seconds_in_a_round * tick_rate));
        if (problem_) return tl::unexpected(*problem_);
        if (total() - before == seconds_in_a_round * busy_actors) return {};
        return ft::failure(ft::ErrorCode::out_of_range, "not every period executed once");
    }

    double kb_per_actor = 0;
    std::vector<double> tick_ms;

private:
    void run_ticks(std::int64_t count) {
        for (; count > 0; --count) server_.update(server_.next_tick_time());
    }

    ft::Actor spawn(int first_effect) {
        const ft::Actor actor = server_.world().spawn("Unit");
        for (int i = 0; i < effects; ++i)
            ft::abilities(actor).apply(numbered("Buff", first_effect + i));
        return actor;
    }

    [[nodiscard]] double total() const {
        double sum = 0;
        for (const ft::Actor& actor : busy_) sum += ft::abilities(actor).base("Stat0");
        return sum;
    }

    ft::Server server_;
    std::optional<ft::Error> problem_;
    std::vector<ft::Actor> busy_;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// With a link, the server also keeps the copy that it would send to clients.
ft::Result<ft::Server> open_server(std::unique_ptr<ft::Link> link = nullptr) {
    return ft::Server::create(describe(), std::move(link), {}, ft::system_environment());
}

ft::Result<std::vector<Figure>> measure() {
    ft::SimNetwork network;
    std::array servers{open_server(), open_server(), open_server(network.add_link())};
    for (const ft::Result<ft::Server>& server : servers) {
        if (!server) return tl::unexpected(server.error());
    }
    Field busy(std::move(*servers[0]), 0);
    Field crowded(std::move(*servers[1]), idle_actors);
    Field replicating(std::move(*servers[2]), 0);
    std::vector<double> ratios;
    for (int round = 0; round < rounds; ++round) {
        for (Field* field : {&busy, &crowded, &replicating}) {
            if (const ft::Result<> timed = field->time_round(); !timed)
                return tl::unexpected(timed.error());
        }
        ratios.push_back(crowded.tick_ms.back() / busy.tick_ms.back());
    }
    return std::vector<Figure>{{"tick_ms", median(busy.tick_ms), Bound::under, 0.25},
                               {"kb_per_actor", busy.kb_per_actor, Bound::under, 4},
                               {"idle_ratio", median(ratios), Bound::under, 1.2},
                               {"replicating_tick_ms", median(replicating.tick_ms)},
                               {"replicating_kb_per_actor", replicating.kb_per_actor}};
}

}  // namespace

int main(int argc, char** argv) {
    BenchmarkApp app("abilities", "Measures what 10,000 actors with effects cost a server.");
    CLI11_PARSE(app, argc, argv);
    const ft::Result<std::vector<Figure>> figures = measure();
    if (!figures) {
        fmt::print(stderr, "abilities: {}\n", figures.error().message);
        return 1;
    }
    return report("abilities", *figures, app.json);
}
