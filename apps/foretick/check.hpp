#pragma once

#include <string>
#include <vector>

#include "foretick/data/load.hpp"

namespace command {

struct CheckFlags {
    std::vector<std::string> paths;
    ft::ImportOptions options;
    bool json = false;
};

/// `foretick check`. Returns the exit status.
int check(const CheckFlags& flags);

}  // namespace command
