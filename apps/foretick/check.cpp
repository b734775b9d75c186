#include "check.hpp"

#include <fmt/format.h>

#include <algorithm>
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
    return counts.empty() ? "no rules of its own" : fmt::format("{}", fmt::join(counts, ", "));
}

int show(const ft::LoadedRules& loaded, const CheckFlags& flags) {
    print(loaded.warnings);
    print(loaded.errors);
    if (!loaded.ok()) return exit_bad_input;
    for (const ft::LoadedFile& file : loaded.files)
        fmt::print(flags.json ? stderr : stdout, "{}: {} with {}\n", printable(file.path),
                   to_string(file.kind), counts_of(file));
    if (flags.json) fmt::print("{}\n", to_json(loaded));
    return 0;
}

}  // namespace

/// Files make one set of rules, but a scenario stands alone, as it does when it is run.
int check(const CheckFlags& flags) {
    std::vector<std::filesystem::path> paths(flags.paths.begin(), flags.paths.end());
    const ft::LoadedRules together = ft::load_rules(paths, flags.options);
    if (paths.size() == 1) return show(together, flags);
    int status = 0;
    for (const ft::LoadedFile& file : together.files) {
        if (file.kind == ft::FileKind::scenario && std::erase(paths, file.path) > 0)
            status = std::max(status, show(ft::load_rules({file.path}, flags.options), flags));
    }
    if (paths.size() == flags.paths.size()) return show(together, flags);
    if (paths.empty()) return status;
    return std::max(status, show(ft::load_rules(paths, flags.options), flags));
}

}  // namespace command
