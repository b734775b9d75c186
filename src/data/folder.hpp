#pragma once

#include <filesystem>
#include <vector>

#include "data/findings.hpp"
#include "data/limits.hpp"

namespace ft::detail::data {

/// The files under a project's folder that could be Unreal's tables or lists, sorted. What the
/// editor generates, assets, sources and backups are left out, and links to folders are not
/// followed.
std::vector<std::filesystem::path> candidates_in(const std::filesystem::path& folder,
                                                 Findings& findings,
                                                 std::size_t most_entries = max_folder_entries);

/// Whether its name says that it is a table or an ini file.
bool is_named_as_data(const std::filesystem::path& file);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace ft::detail::data
