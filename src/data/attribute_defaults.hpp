#pragma once

#include <string>
#include <vector>

#include "foretick/abilities/rules.hpp"

namespace ft::detail::data {

struct AttributeDefaults {
    Name group;  ///< Its `where` is that of the import.
    double level = 1;
};

/// Gives each attribute the value of its curve in the group, and declares those that are new.
std::vector<Diagnostic> apply_defaults(const std::vector<AttributeDefaults>& all, Rules& rules);

}  // namespace ft::detail::data
