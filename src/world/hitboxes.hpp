#pragma once

#include <cstddef>
#include <string>

#include "world/class_layout.hpp"

namespace ft::detail {

inline constexpr std::size_t max_hitboxes = 64;

/// The first mistake in a class's hitboxes, or nothing.
std::string check_hitboxes(const ClassLayout& layout);

/// The message for a hitbox whose shape is not valid, to follow the name of its class.
std::string invalid_shape(const HitboxInfo& hitbox);

}  // namespace ft::detail
