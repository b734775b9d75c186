#pragma once

#include <cstdint>
#include <span>

namespace ft {

/// A borrowed run of bytes.
using Bytes = std::span<const std::uint8_t>;

}  // namespace ft
