// The crowd benchmark: the server's time and bytes for 100 clients that watch a moving crowd.

#include <fmt/format.h>

#include <map>
#include <string>

#include "../program.hpp"
#include "crowd.hpp"

namespace {

struct Variant {
    Workload workload;
    std::int64_t checksum;
};

void print_json(const std::string& variant, const Figures& figures) {
    const nlohmann::ordered_json line{
        {"variant", variant},
        {"cpu_ms", rounded(figures.cpu_ms)},
        {"cpu_ms_beside_clients", rounded(figures.cpu_ms_beside_clients)},
        {"bytes_update", rounded(figures.bytes_per_update)},
        {"updates_client_tick", rounded(figures.updates_per_client_tick)},
        {"kb_per_client", rounded(figures.kb_per_client)},
        {"checksum", figures.checksum},
        {"verified", figures.verified}};
    fmt::print("{}\n", line.dump());
}

void print_text(const std::string& variant, const Figures& figures) {
    fmt::print(
        "crowd {}: {:.3f} ms a tick, {:.2f} bytes an update, {:.0f} KB a client, checksum {}, "
        "clients' copies {}\n",
        variant, figures.cpu_ms, figures.bytes_per_update, figures.kb_per_client, figures.checksum,
        figures.verified ? "right" : "WRONG");
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, Variant> variants{
        {"A", {{.shape = {1'000, 1000, 5, 10}}, 101'805'937}},
        {"B", {{.shape = {10'000, 1000, 5, 100}, .radius = 100}, 1'013'673'821}},
        {"C", {{.shape = {50'000, 2000, 50, 100}, .radius = 150}, 10'021'123'509}}};
    const std::map<std::string, ft::MotionStream> streams{{"on", ft::MotionStream::on},
                                                          {"portable", ft::MotionStream::portable},
                                                          {"off", ft::MotionStream::off}};

    std::string name = "A";
    std::string stream = "on";
    int runs = 3;
    bool features = false;
    BenchmarkApp app("crowd",
                     "Measures a server's time and bytes for 100 clients that watch a crowd.");
    app.add_option("--variant", name, "The workload")
        ->check(CLI::IsMember(variants))
        ->capture_default_str();
    app.add_option("--stream", stream, "The motion stream")
        ->check(CLI::IsMember(streams))
        ->capture_default_str();
    app.add_option("--runs", runs, "How many timed runs to take the median of")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_flag("--features", features, "Also describe features that the crowd does not use");
    CLI11_PARSE(app, argc, argv);

    Variant variant = variants.at(name);
    variant.workload.timed_runs = runs;
    variant.workload.features = features;
    variant.workload.stream = streams.at(stream);
    const ft::Result<Figures> figures = measure(variant.workload);
    if (!figures) {
        fmt::print(stderr, "crowd: {}\n", figures.error().message);
        return 1;
    }
    app.json ? print_json(name, *figures) : print_text(name, *figures);
    if (figures->checksum != variant.checksum)
        fmt::print(stderr, "crowd: the checksum should be {}\n", variant.checksum);
    return figures->verified && figures->checksum == variant.checksum ? 0 : 1;
}
