#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/scenario_script.hpp"
#include "data/toml_fields.hpp"

namespace ft::detail::data {

struct Import {
    Name path;
    ImportOptions options;
};

struct RuleFile {
    std::vector<Import> imports{};
    Rules rules{};
    std::optional<Script> script{};
    bool is_whole = true;  ///< If not, some names may be defined in what could not be parsed.
};

/// All that could be read, with the rest among the file's findings.
RuleFile read_rule_file(std::string text, const Reading& reading);

/// From a file's top level. Nothing if it has none of a scenario's tables.
std::optional<Script> read_script(Keys& keys, const Where& file);

}  // namespace ft::detail::data
