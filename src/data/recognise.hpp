#pragma once

#include <optional>
#include <string_view>

#include "data/source_file.hpp"

namespace ft::detail::data {

/// Whether the text starts as TOML does. It may still have errors.
bool looks_like_toml(std::string_view text);

/// Reads any of Unreal's files. Otherwise it gives nothing, and an error says why.
std::optional<Content> read_unreal_file(std::string_view text, SourceFile& file);

}  // namespace ft::detail::data
