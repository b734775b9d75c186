// The whole cost of a server's tick, and of a client's.

#include <fmt/format.h>

#include "../program.hpp"
#include "match.hpp"

namespace {

void print_json(const Costs& costs) {
    const nlohmann::ordered_json line{{"server_ms", rounded(costs.server())},
                                      {"game_ms", rounded(costs.game)},
                                      {"replication_ms", rounded(costs.replication)},
                                      {"encryption_ms", rounded(costs.encryption)},
                                      {"sockets_ms", rounded(costs.sockets)},
                                      {"client_ms", rounded(costs.client)},
                                      {"kbit_client", rounded(costs.kbit_per_client)},
                                      {"activations_client_second", rounded(costs.activations)},
                                      {"corrections_client_second", rounded(costs.corrections)}};
    fmt::print("{}\n", line.dump());
}

void print_text(const Costs& costs) {
    fmt::print(
        "server: {:.2f} ms a tick: game {:.2f}, replication {:.2f}, encryption {:.2f}, sockets "
        "{:.2f}\n",
        costs.server(), costs.game, costs.replication, costs.encryption, costs.sockets);
    fmt::print(
        "client: {:.3f} ms a tick, {:.0f} kbit/s, {:.2f} activations and {:.2f} corrections a "
        "second\n",
        costs.client, costs.kbit_per_client, costs.activations, costs.corrections);
}

}  // namespace

int main(int argc, char** argv) {
    MatchOptions options;
    BenchmarkApp app("server", "Splits the tick of a server whose players move and use abilities.");
    app.add_option("--clients", options.clients, "How many play")
        ->check(CLI::Range(1, 500))
        ->capture_default_str();
    app.add_option("--seconds", options.seconds, "How much play to measure")
        ->check(CLI::Range(1, 3600))
        ->capture_default_str();
    CLI11_PARSE(app, argc, argv);

    const ft::Result<Costs> costs = play_match(options);
    if (!costs) {
        fmt::print(stderr, "server: {}\n", costs.error().message);
        return 1;
    }
    app.json ? print_json(*costs) : print_text(*costs);
    return 0;
}
