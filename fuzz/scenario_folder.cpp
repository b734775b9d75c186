// By itself, since a path among a file's flags keeps checkouts from sharing its compiled object.

#include "files.hpp"

namespace ft::fuzz {

std::filesystem::path scenario_folder() { return FORETICK_SOURCE_DIR "/tests/scenarios"; }

}  // namespace ft::fuzz
