#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "new_file.hpp"

namespace command {

struct InspectFlags {
    std::string path;
    std::optional<std::int64_t> tick;
    NewFile page;
    bool json = false;
};

/// Prints a replay's summary, or its state at a tick. Returns the exit status.
int inspect(const InspectFlags& flags);

}  // namespace command
