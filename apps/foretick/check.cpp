#include "check.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

#include "output.hpp"

namespace command {
namespace {

std::string counts_of(const ft::LoadedFile& file) {
    std::vector<std::string> counts;
    const auto count = [&](std::size_t number, std::string_view one, std::string_view many) {
        if (number > 0) counts.push_back(fmt::format("{} {}", number, number == 1 ? one : many));
    };
    count(file.tags, "tag", "tags");
    count(file.redirects, "redirect", "redirects");
    count(file.curves, "curve", "curves");
    count(file.attributes, "attribute", "attributes");
    count(file.effects, "effect", "effects");
    count(file.abilities, "ability", "abilities");
    return counts.empty() ? "nothing" : fmt::format("{}", fmt::join(counts, ", "));
}

}  // namespace

int check(const CheckFlags& flags) {
    const ft::LoadedRules loaded =
        ft::load_rules({flags.paths.begin(), flags.paths.end()}, flags.options);
    print(loaded.warnings);
    print(loaded.errors);
    if (!loaded.ok()) return exit_bad_input;
    for (const ft::LoadedFile& file : loaded.files)
        fmt::print(flags.json ? stderr : stdout, "{}: {} with {}\n", printable(file.path),
                   to_string(file.kind), counts_of(file));
    if (flags.json) fmt::print("{}\n", to_json(loaded));
    return 0;
}

}  // namespace command
