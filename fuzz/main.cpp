// libFuzzer's entry points. `fuzz` lists the targets, and `fuzz TARGET FOLDER [FLAGS]` adds that
// target's seeds to the folder and fuzzes from there. Given a file instead, it runs only that.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "targets.hpp"

namespace {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): libFuzzer passes no context.
const ft::fuzz::Target* chosen = nullptr;

void write_seeds(const fs::path& folder) {
    fs::create_directories(folder);
    int number = 0;
    for (const ft::fuzz::Blob& seed : chosen->seeds())
        std::ofstream(folder / fmt::format("seed-{}", ++number), std::ios::binary)
            << std::string(seed.begin(), seed.end());
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
    const std::span arguments(*values, static_cast<std::size_t>(*count));
    for (const ft::fuzz::Target& target : ft::fuzz::targets()) {
        if (arguments.size() > 2 && target.name == arguments[1]) chosen = &target;
    }
    if (chosen == nullptr) {
        for (const ft::fuzz::Target& target : ft::fuzz::targets()) fmt::print("{}\n", target.name);
        std::exit(arguments.size() == 1 ? 0 : 2);  // NOLINT(concurrency-mt-unsafe): one thread.
    }
    if (!fs::is_regular_file(arguments[2])) write_seeds(arguments[2]);

    // libFuzzer would take the name for a folder.
    static std::string longest = fmt::format("-max_len={}", chosen->longest_input);
    arguments[1] = longest.data();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
