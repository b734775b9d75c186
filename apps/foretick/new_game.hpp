#pragma once

#include <filesystem>

namespace command {

/// `foretick new`: writes examples/starter into a folder, under that folder's name.
int new_game(const std::filesystem::path& folder);

}  // namespace command
