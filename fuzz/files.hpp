#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "foretick/data/load.hpp"
#include "targets.hpp"

namespace ft::fuzz {

/// The project's scenarios, beside which an input is taken to lie.
std::filesystem::path scenario_folder();

/// Loads a file, and checks what must hold of any result. Nothing if it would import from outside
/// `scenario_folder`, which is no business of a fuzzer's.
std::optional<LoadedRules> load_and_check(Bytes bytes, const char* name,
                                          const ImportOptions& options);

}  // namespace ft::fuzz
