#pragma once

#include <string>

#include "foretick/data/scenario.hpp"

namespace command {

struct SimFlags {
    std::string path;
    ft::ScenarioOptions options;
    bool json = false;
    bool quiet = false;
};

/// `foretick sim`. Returns the exit status.
int sim(const SimFlags& flags);

}  // namespace command
