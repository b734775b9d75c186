#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "foretick/core/detail/format.hpp"

namespace ft::detail {

/// A format's layout on the wire, in words. Two formats with one signature read each other's bytes.
std::string signature(const Format& format);

/// A value for a person to read, cut if it is long.
std::string to_text(const Format& format, const void* value);

/// The first mistake in a format, after the path to it, or nothing.
std::string find_mistake(const Format& format);

/// FNV-1a. It guards against accidents, not against attackers.
std::uint32_t hash_text(std::string_view text);

}  // namespace ft::detail
