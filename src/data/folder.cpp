#include "data/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <system_error>

#include "data/source_file.hpp"
#include "data/strings.hpp"
#include "data/text.hpp"

namespace ft::detail::data {
namespace {

namespace fs = std::filesystem;

bool is_among(std::string_view text, std::initializer_list<std::string_view> list) {
    return std::ranges::find(list, text) != list.end();
}

/// These hold copies of the project's files, which would declare everything twice.
bool is_generated(const fs::path& folder) {
    return is_among(fold_case(utf8_of(folder.filename())),
                    {"saved", "intermediate", "binaries", "deriveddatacache"});
}

bool could_be_data(const fs::path& file) {
    const bool is_something_else =
        utf8_of(file).ends_with('~') ||
        is_among(extension_of(file), {".uasset", ".umap", ".bak", ".old", ".orig", ".tmp", ".log",
                                      ".md", ".h", ".hpp", ".c", ".cpp", ".cs", ".py", ".toml"});
    return !is_something_else && (is_named_as_data(file) || starts_as_text(file));
}

}  // namespace

std::vector<fs::path> candidates_in(const fs::path& folder, Findings& findings,
                                    std::size_t most_entries) {
    std::vector<fs::path> files;
    std::vector<fs::path> folders{folder};
    std::size_t entries = 0;
    while (!folders.empty()) {
        const fs::path current = std::move(folders.back());
        folders.pop_back();
        std::error_code error;
        for (fs::directory_iterator entry(current, error), end; entry != end;
             entry.increment(error)) {
            if (++entries > most_entries) {
                findings.error(
                    0, fmt::format("the folder is past the limit of {} entries", most_entries));
                return {};
            }
            const fs::path& path = entry->path();
            if (utf8_of(path.filename()).starts_with('.')) continue;
            std::error_code ignored;
            if (is_directory(entry->symlink_status(ignored)) && !is_generated(path))
                folders.push_back(path);
            if (entry->is_regular_file(ignored) && could_be_data(path)) files.push_back(path);
        }
        if (error)
            findings.warning(
                0, fmt::format("cannot search {}: {}", utf8_of(current), error.message()));
    }
    std::ranges::sort(files);
    return files;
}

bool is_named_as_data(const fs::path& file) {
    return is_among(extension_of(file), {".ini", ".csv", ".tsv", ".json"});
}

std::string extension_of(const fs::path& file) { return fold_case(utf8_of(file.extension())); }

}  // namespace ft::detail::data
