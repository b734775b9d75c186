#pragma once

#include <string>
#include <string_view>

#include "foretick/data/replay_file.hpp"

namespace command {

/// The page of `foretick inspect --html`, for the file called `name`.
std::string inspect_page(std::string_view name, const ft::ReplayInfo& info,
                         const ft::ReplaySummary& summary);

}  // namespace command
