#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "data/findings.hpp"

namespace ft::detail::data {

/// A regular file's bytes. One past `max_file_bytes` is refused unread.
std::optional<std::string> read_bytes(const std::filesystem::path& file, Findings& findings);

/// Whether the file's first bytes could be text. It saves reading large assets.
bool starts_as_text(const std::filesystem::path& file);

/// UTF-8 with no byte-order mark, no NUL, and only `\n` for line ends. The bytes may be UTF-8,
/// UTF-16 or UTF-32, marked or not. Lines that are none of them are taken as Windows-1252, with a
/// warning.
std::optional<std::string> decode_text(std::string_view bytes, Findings& findings);

}  // namespace ft::detail::data
