#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "foretick/world/actor.hpp"

namespace ft {

struct FieldText {
    std::string_view name;  ///< With its component, such as `Body.position`. It lasts as the world.
    std::string value;      ///< One line. Long strings and lists are cut after about 200 bytes.
};

/// Every replicated field of the components that the actor has, in the order of their description.
[[nodiscard]] std::vector<FieldText> fields_as_text(Actor actor);

}  // namespace ft
