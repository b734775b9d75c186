#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "foretick/core/bytes.hpp"

namespace ft::fuzz {

using Blob = std::vector<std::uint8_t>;

/// Something that reads bytes from outside. docs/fuzzing.md describes each.
struct Target {
    std::string_view name;
    /// Returns whether the library took the input without complaint. A finding ends the program.
    bool (*run)(Bytes input);
    /// Inputs that the library takes.
    std::vector<Blob> (*seeds)();
    std::size_t longest_input;
};

Target handshake_target();
Target server_target();
Target client_target();
Target replay_target();
Target rules_target();
Target unreal_target();

std::span<const Target> targets();

}  // namespace ft::fuzz
