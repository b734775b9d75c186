#include "campaign.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "run.hpp"

namespace soak {
namespace {

#ifdef FORETICK_SANITIZE
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Totals {
    void add(std::uint64_t seed, const Log& log) {
        ++seeds;
        if (log.failure) add_failure(seed, name(log.failure->check));
        for (std::size_t i = 0; i < path_count; ++i) {
            times[i] += log.reached[i];
            seeds_reaching[i] += log.reached[i] != 0 ? 1 : 0;
        }
        played += ft::to_seconds(log.played);
        lasted += ft::to_seconds(log.now);
        client_seconds += ft::to_seconds(log.clients);
        slowest_healing = std::max(slowest_healing, ft::to_seconds(log.healing));
        digest += log.digest;
    }

    void add_failure(std::uint64_t seed, std::string_view checker) {
        failed.push_back(fmt::format(R"({{"seed":{},"checker":"{}"}})", seed, checker));
    }

    [[nodiscard]] std::string json() const {
        std::vector<std::string> paths;
        paths.reserve(path_count);
        for (std::size_t i = 0; i < path_count; ++i)
            paths.push_back(fmt::format(R"("{}":{})", name(static_cast<Path>(i)), times[i]));
        const auto count = static_cast<double>(seeds);
        return fmt::format(
            R"({{"seeds":{},"failures":{},"failed":[{}],"faulty_seconds_per_seed":{:.2f},"virtual_seconds_per_seed":{:.2f},)"
            R"("mean_clients":{:.2f},"cpu_seconds_per_seed":{:.4f},"slowest_healing_seconds":{:.1f},)"
            R"("digest":"{:016x}","paths":{{{}}}}})",
            seeds, failed.size(), fmt::join(failed, ","), played / count, lasted / count,
            lasted > 0 ? client_seconds / lasted : 0, cpu_seconds() / count, slowest_healing,
            digest, fmt::join(paths, ","));
    }

    void print_paths() const {
        fmt::print("{:<24}{:>8}{:>12}\n", "rare path", "seeds", "times");
        for (std::size_t i = 0; i < path_count; ++i)
            fmt::print("{:<24}{:>8}{:>12}\n", name(static_cast<Path>(i)), seeds_reaching[i],
                       times[i]);
    }

    std::uint64_t seeds = 0;
    std::vector<std::string> failed;
    std::array<std::uint64_t, path_count> times{};
    std::array<std::uint64_t, path_count> seeds_reaching{};
    double played = 0;
    double lasted = 0;
    double client_seconds = 0;
    double slowest_healing = 0;
    std::uint64_t digest = 0;
};

std::string failure_text(std::uint64_t seed, std::string_view what) {
    return fmt::format("seed {0} failed: {1}\n  repeat it with: ./dev soak --seeds {0}..{0}{2}\n",
                       seed, what, sanitized ? " --sanitize" : "");
}

/// Written before each seed, since a crashed program can do little more than print.
std::string last_words;

void say_last_words(int /*signal*/) {
    // NOLINTBEGIN(bugprone-signal-handler): at worst, a program that is lost anyway says less.
    std::fputs(last_words.c_str(), stdout);
    std::fflush(stdout);
    // NOLINTEND(bugprone-signal-handler)
    std::_Exit(1);
}

void prepare_for_crash(std::uint64_t seed, Totals totals) {
    ++totals.seeds;
    totals.add_failure(seed, "crash");
    last_words = failure_text(seed, "[crash]") + totals.json() + "\n";
    std::signal(SIGABRT, say_last_words);
    // A sanitizer says more about the others, and then aborts.
    if (sanitized) return;
    for (const int signal : {SIGSEGV, SIGFPE, SIGILL}) std::signal(signal, say_last_words);
}

}  // namespace

bool conduct(const Campaign& campaign) {
    constexpr double progress_interval = 5;
    Totals totals;
    double next_progress = 0;
    for (std::uint64_t seed = campaign.first; totals.failed.size() < campaign.max_failures;
         ++seed) {
        if (cpu_seconds() >= next_progress) {
            next_progress = cpu_seconds() + progress_interval;
            fmt::print(stderr, "soak: at seed {} of {}..{}, with {} failed\n", seed, campaign.first,
                       campaign.last, totals.failed.size());
        }
        prepare_for_crash(seed, totals);
        const Log log = run(seed, campaign.tracing);
        totals.add(seed, log);
        if (log.failure) {
            const auto& [check, message] = *log.failure;
            fmt::print("{}", failure_text(seed, fmt::format("[{}] {}", name(check), message)));
            std::fflush(stdout);
        }
        if (seed == campaign.last) break;
    }
    totals.print_paths();
    fmt::print("{}\n", totals.json());
    return totals.failed.empty();
}

}  // namespace soak
