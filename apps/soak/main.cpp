// The fault simulator: see docs/soak.md.

#include <charconv>
#include <cstdio>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "campaign.hpp"

namespace {

std::optional<std::uint64_t> read_seed(std::string_view text) {
    std::uint64_t seed = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, seed);
    return error == std::errc{} && stop == end ? std::optional(seed) : std::nullopt;
}

bool read_seeds(std::string_view text, soak::Campaign& campaign) {
    const std::size_t dots = text.find("..");
    const std::optional<std::uint64_t> first = read_seed(text.substr(0, dots));
    const std::optional<std::uint64_t> last =
        dots == std::string_view::npos ? first : read_seed(text.substr(dots + 2));
    if (!first || !last || *first > *last) return false;
    campaign.first = *first;
    campaign.last = *last;
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    constexpr int usage_error = 2;
    soak::Campaign campaign;
    std::string seeds = "1..100";
    CLI::App app("Plays random games on faulty networks, and checks Foretick's guarantees.",
                 "soak");
    app.add_option("--seeds", seeds, "One seed, or A..B with both ends")->capture_default_str();
    app.add_option("--max-failures", campaign.max_failures, "Stop after this many failures")
        ->check(CLI::Range(1U, 1'000'000U))
        ->capture_default_str();
    app.add_flag("--trace", campaign.tracing, "Print all that happens, up to a failure");
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
        return std::string("soak: ") + error.what() + "\n";
    });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usage_error;
    }
    if (!read_seeds(seeds, campaign)) {
        std::fprintf(stderr,
                     "soak: --seeds takes a whole number, or A..B with A at most B, not '%s'\n",
                     seeds.c_str());
        return usage_error;
    }
    return soak::conduct(campaign) ? 0 : 1;
}
