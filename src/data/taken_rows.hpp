#pragma once

#include <string>
#include <unordered_map>

#include "data/source_file.hpp"

namespace ft::detail::data {

/// The rows taken from a folder so far. In Unreal a row's name belongs to its table, so a sound
/// project may well have a table for each kind of character, all with the same names.
class TakenRows {
public:
    /// Leaves out the rows whose names an earlier file has, with a warning.
    void admit(Rules& rules, SourceFile& file);

private:
    std::unordered_map<std::string, Where> curves_;
    std::unordered_map<std::string, Where> attributes_;
};

}  // namespace ft::detail::data
