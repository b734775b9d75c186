// The crowd benchmark: the server's time and bytes for clients that watch a moving crowd.

#include <fmt/format.h>

#include <map>
#include <string>

#include "../program.hpp"
#include "crowd.hpp"

namespace {

struct Variant {
    Simulation::Shape shape;
    double radius;
    std::int64_t checksum;
};

/// What the command line may change of a variant. Zero leaves a number as it is.
struct Flags {
    std::string variant = "A";
    std::string stream = "on";
    Workload workload{};
};

const std::map<std::string, Variant> variants{
    {"A", {{1'000, 1000, 5, 10}, 0, 101'805'937}},
    {"B", {{10'000, 1000, 5, 100}, 100, 1'013'673'821}},
    {"C", {{50'000, 2000, 50, 100}, 150, 10'021'123'509}}};
const std::map<std::string, ft::MotionStream> streams{{"on", ft::MotionStream::on},
                                                      {"portable", ft::MotionStream::portable},
                                                      {"off", ft::MotionStream::off}};

void add_flags(BenchmarkApp& app, Flags& flags) {
    Workload& workload = flags.workload;
    const auto number = [&](const char* name, auto& value, const char* help, int least, int most) {
        app.add_option(name, value, help)->check(CLI::Range(least, most));
    };
    app.add_option("--variant", flags.variant, "The workload")
        ->check(CLI::IsMember(variants))
        ->capture_default_str();
    app.add_option("--stream", flags.stream, "The motion stream")
        ->check(CLI::IsMember(streams))
        ->capture_default_str();
    app.add_flag("--erratic", workload.shape.erratic, "Movers keep changing heading and speed");
    app.add_flag("--features", workload.features, "Also describe features that it does not use");
    number("--clients", workload.clients, "How many watch (100)", 1, 4000);
    number("--actors", workload.shape.actors, "How many are in the square", 1, 500'000);
    number("--far", workload.far_actors, "Further idle actors, out of range", 0, 500'000);
    number("--side", workload.shape.side, "Of the square, in metres", 1, 100'000);
    number("--churn", workload.churn, "Removals, and as many spawns, a second", 0, 100'000);
    number("--kbit", workload.link_kbit, "Each client's link, in kbit/s", 50, 1'000'000);
    number("--threads", workload.threads, "Also time it on this many threads", 1, 64);
    number("--ticks", workload.ticks, "How many to measure (300)", 1, 100'000);
    number("--runs", workload.timed_runs, "How many timed runs to take the median of (3)", 1, 1000);
}

ft::Result<Workload> workload_for(const Flags& flags) {
    const Variant& variant = variants.at(flags.variant);
    Workload workload = flags.workload;
    Simulation::Shape& shape = workload.shape;
    if (shape.actors == 0) shape.actors = variant.shape.actors;
    if (shape.side == 0) shape.side = variant.shape.side;
    shape.moving_every = variant.shape.moving_every;
    shape.hurt = variant.shape.hurt * shape.actors / variant.shape.actors;
    workload.radius = variant.radius;
    workload.stream = streams.at(flags.stream);
    if (workload.clients * shape.moving_every > shape.actors) {
        return ft::failure(ft::ErrorCode::bad_argument,
                           fmt::format("{} clients need at least {} --actors to watch from",
                                       workload.clients, workload.clients * shape.moving_every));
    }
    if (workload.far_actors != 0 && (variant.radius == 0 || shape.side < variant.shape.side))
        return ft::failure(ft::ErrorCode::bad_argument, "--far needs B or C, at its full --side");
    return workload;
}

/// Whether the simulation is the one whose checksum is known.
bool is_standard(const Workload& workload, const Variant& variant) {
    return workload.shape.actors == variant.shape.actors &&
           workload.shape.side == variant.shape.side && !workload.shape.erratic &&
           workload.ticks == Workload{}.ticks;
}

void print_json(const std::string& variant, const Workload& workload, const Figures& figures) {
    nlohmann::ordered_json line{{"variant", variant},
                                {"clients", workload.clients},
                                {"actors", workload.shape.actors + workload.far_actors},
                                {"cpu_ms", rounded(figures.cpu_ms)},
                                {"wall_ms", rounded(figures.wall_ms)},
                                {"cpu_ms_beside_clients", rounded(figures.cpu_ms_beside_clients)},
                                {"join_ms", rounded(figures.join_ms)},
                                {"bytes_update", rounded(figures.bytes_per_update)},
                                {"updates_client_tick", rounded(figures.updates_per_client_tick)},
                                {"kb_per_client", rounded(figures.kb_per_client)},
                                {"checksum", figures.checksum},
                                {"verified", figures.verified}};
    if (workload.threads > 1) {
        line["critical_ms"] = rounded(figures.critical_ms);
        line["threaded_wall_ms"] = rounded(figures.threaded_wall_ms);
    }
    fmt::print("{}\n", line.dump());
}

void print_text(const std::string& variant, const Workload& workload, const Figures& figures) {
    fmt::print(
        "crowd {}: {:.3f} ms a tick, {:.2f} bytes an update, {:.0f} KB a client, checksum {}, "
        "clients' copies {}\n",
        variant, figures.cpu_ms, figures.bytes_per_update, figures.kb_per_client, figures.checksum,
        figures.verified ? "right" : "WRONG");
    if (workload.threads == 1) return;
    fmt::print(
        "on {} threads: {:.3f} ms of CPU time end to end ({:.2f}x), {:.3f} ms by the clock "
        "({:.2f}x)\n",
        workload.threads, figures.critical_ms, figures.cpu_ms / figures.critical_ms,
        figures.threaded_wall_ms, figures.wall_ms / figures.threaded_wall_ms);
}

}  // namespace

int main(int argc, char** argv) {
    Flags flags;
    BenchmarkApp app("crowd", "Measures a server's time and bytes for clients that watch a crowd.");
    add_flags(app, flags);
    CLI11_PARSE(app, argc, argv);

    const ft::Result<Workload> workload = workload_for(flags);
    const ft::Result<Figures> figures = workload.and_then(measure);
    if (!figures) {
        fmt::print(stderr, "crowd: {}\n", figures.error().message);
        return 1;
    }
    (app.json ? print_json : print_text)(flags.variant, *workload, *figures);
    const Variant& variant = variants.at(flags.variant);
    const bool strayed = is_standard(*workload, variant) && figures->checksum != variant.checksum;
    if (strayed) fmt::print(stderr, "crowd: the checksum should be {}\n", variant.checksum);
    return figures->verified && !strayed ? 0 : 1;
}
