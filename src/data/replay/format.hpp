#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include "foretick/core/version.hpp"

// The constants of a replay file, which docs/replay-format.md describes. Files are kept for ever,
// so nothing here may change its number.

namespace ft::detail::replay {

/// As in PNG, its odd bytes show up a transfer that took the file for text.
inline constexpr std::array<std::uint8_t, 8> signature_bytes{0x89, 'F',  'T',  'R',
                                                             '\r', '\n', 0x1a, '\n'};

enum class BlockKind : std::uint8_t { schema, opening, ticks, checkpoint, end };

/// What an entry in a block says. It shares a number with its subject, which is mostly a slot.
enum class Op : std::uint8_t { change, tick, spawn, unset, call, end, level, correction };
inline constexpr unsigned op_bits = 3;

/// Why an actor leaves the recording. The first four are `EndReason`'s.
enum class Exit : std::uint8_t { destroyed, out_of_relevancy, rejected, level_change, torn_off };

// Reading checks each of these, and a recording stops rather than pass one.

inline constexpr std::chrono::seconds max_length = std::chrono::hours(7 * 24);
inline constexpr std::size_t max_blocks = std::size_t{1} << 20;
inline constexpr std::size_t max_block_bytes = std::size_t{32} << 20;   ///< Unpacked.
inline constexpr std::size_t max_scene_bytes = std::size_t{128} << 20;  ///< One tick, in memory.
inline constexpr std::size_t max_schema_parts = 65'536;
inline constexpr std::size_t max_schema_depth = 32;
inline constexpr std::size_t max_name_bytes = 255;

}  // namespace ft::detail::replay
