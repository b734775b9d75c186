#pragma once

#include <cstddef>

/// What a file may hold at most. docs/limits.md states each of them.
namespace ft::detail::data {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_rows = 1'000'000;
inline constexpr std::size_t max_columns = 16'384;
inline constexpr std::size_t max_cells = 20'000'000;
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_title_rows = 100;
inline constexpr std::size_t max_import_depth = 64;
inline constexpr std::size_t max_folder_entries = 2'000'000;
inline constexpr std::size_t max_findings = 1000;  ///< Of each severity, for each file.

inline constexpr std::size_t max_toml_bytes = std::size_t{32} << 20;
inline constexpr std::size_t max_syntax_errors = 20;  ///< Each costs one more parse of the file.
inline constexpr double max_written_seconds = 365 * 86'400;

}  // namespace ft::detail::data
