#pragma once

#include <cstdint>
#include <string_view>

namespace ft {

/// Of the library.
inline constexpr std::string_view version = "0.1.0";

/// Of what clients and servers send. They play together only if theirs are equal.
inline constexpr std::uint32_t wire_version = 1;

/// Of the replays that this library writes. It opens those of this version and every earlier one.
inline constexpr std::uint32_t replay_version = 1;

}  // namespace ft
