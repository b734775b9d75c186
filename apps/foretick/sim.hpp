#pragma once

#include <string>

#include "foretick/data/scenario.hpp"
#include "new_file.hpp"

namespace command {

struct SimFlags {
    std::string path;
    ft::ScenarioOptions options;
    NewFile page;
    bool json = false;
    bool quiet = false;
};

/// `foretick sim`. Returns the exit status.
int sim(const SimFlags& flags);

}  // namespace command
