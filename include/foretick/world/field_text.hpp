#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "foretick/world/actor.hpp"

namespace ft {

/// A field, for a person to read.
struct FieldText {
    std::string name;   ///< With its component, such as `Body.position`.
    std::string value;  ///< One line. Long strings and lists are cut after about 200 bytes.
};

/// Every replicated field of the components that the actor has, in the order of their description.
[[nodiscard]] std::vector<FieldText> fields_as_text(Actor actor);

}  // namespace ft
