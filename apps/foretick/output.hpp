#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "foretick/abilities/name.hpp"
#include "foretick/core/error.hpp"

namespace command {

inline constexpr int exit_bad_input = 2;

/// A user's text for one line of a terminal: control characters and invalid UTF-8 become escapes.
std::string printable(std::string_view text);

/// Prints each on the standard error.
void print(const std::vector<ft::Diagnostic>& diagnostics);

/// Prints it on the standard error, and gives the exit status for bad input.
int refuse(const ft::Error& error);

}  // namespace command
