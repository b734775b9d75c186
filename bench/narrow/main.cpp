// The narrow benchmark: joining a large world, and playing in one, over a link that is too small.

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "../figure.hpp"
#include "../program.hpp"
#include "narrow.hpp"

namespace {

/// The worst value of one figure over the seeds.
template <class Run>
Figure worst(std::string_view key, const std::vector<Run>& runs, double Run::* member, Bound bound,
             double target) {
    const auto badness = [&](const Run& run) {
        const double excess = run.*member - target;
        if (bound == Bound::exactly) return std::abs(excess);
        return bound == Bound::under ? excess : -excess;
    };
    return {key, std::ranges::max(runs, {}, badness).*member, bound, target};
}

ft::Result<std::vector<Figure>> measure(unsigned seeds) {
    std::vector<JoinFigures> joins;
    std::vector<SqueezeFigures> squeezes;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const ft::Result<JoinFigures> join = measure_join(seed);
        if (!join) return tl::unexpected(join.error());
        joins.push_back(*join);
        const ft::Result<SqueezeFigures> squeeze = measure_squeeze(seed);
        if (!squeeze) return tl::unexpected(squeeze.error());
        squeezes.push_back(*squeeze);
    }
    using enum Bound;
    return std::vector{worst("join_s", joins, &JoinFigures::seconds, under, 3),
                       worst("join_dropped", joins, &JoinFigures::dropped, under, 0.05),
                       worst("nearest_first", joins, &JoinFigures::nearest_first, over, 0.95),
                       worst("progress_rises", joins, &JoinFigures::progress_rises, over, 20),
                       worst("progress_falls", joins, &JoinFigures::progress_falls, exactly, 0),
                       worst("queue_ms", squeezes, &SqueezeFigures::queue_ms, under, 100),
                       worst("link_used", squeezes, &SqueezeFigures::link_used, over, 0.8),
                       worst("rate_error", squeezes, &SqueezeFigures::rate_error, under, 0.1),
                       worst("own_updates", squeezes, &SqueezeFigures::own_updates, exactly, 1)};
}

void print_json(const std::vector<Figure>& figures, unsigned seeds) {
    nlohmann::ordered_json line{{"seeds", seeds}};
    for (const Figure& figure : figures) line[std::string(figure.key)] = rounded(figure.value);
    fmt::print("{}\n", line.dump());
}

void print_text(const std::vector<Figure>& figures, unsigned seeds) {
    fmt::print("narrow: the worst of {} seeds\n", seeds);
    for (const Figure& figure : figures)
        fmt::print("  {:<16}{:>9.4f}   target: {}\n", figure.key, figure.value, figure.goal());
}

}  // namespace

int main(int argc, char** argv) {
    unsigned seeds = 20;
    BenchmarkApp app("narrow", "Measures joining and playing over a link that is too small.");
    app.add_option("--seeds", seeds, "How many runs of each case")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    CLI11_PARSE(app, argc, argv);

    const ft::Result<std::vector<Figure>> figures = measure(seeds);
    if (!figures) {
        fmt::print(stderr, "narrow: {}\n", figures.error().message);
        return 1;
    }
    const int status = judge("narrow", *figures);
    app.json ? print_json(*figures, seeds) : print_text(*figures, seeds);
    return status;
}
