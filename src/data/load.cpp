#include "foretick/data/load.hpp"

#include <array>

#include "data/loader.hpp"

namespace ft {

std::string_view to_string(FileKind kind) {
    constexpr std::array<std::string_view, 6> names{"rule file",   "tag list",        "tag table",
                                                    "curve table", "attribute table", "scenario"};
    return names[static_cast<std::size_t>(kind)];
}

LoadedRules load_rules(const std::vector<std::filesystem::path>& paths,
                       const ImportOptions& options) {
    detail::data::Loader loader;
    for (const std::filesystem::path& path : paths) loader.load(path, options);
    return loader.finish();
}

LoadedRules load_rules_from_text(std::string_view bytes, const std::filesystem::path& name,
                                 const ImportOptions& options) {
    detail::data::Loader loader;
    loader.load_text(bytes, name, options);
    return loader.finish();
}

}  // namespace ft
