#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <foretick/data/load.hpp>

namespace arena {

/// The bytes of ../rules.toml. The build puts them into the program, which so runs anywhere.
std::string_view built_in_rules();

/// Reads that file, or else the built-in rules. Each name that the game's code uses and the rules
/// lack is an error too.
ft::LoadedRules load_rules(const std::optional<std::filesystem::path>& file = {});

}  // namespace arena
