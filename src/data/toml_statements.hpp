#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "data/findings.hpp"

namespace ft::detail::data {

/// A table's header, or a key with all the lines of its value.
struct Statement {
    std::size_t begin = 0;
    std::size_t end = 0;
    Line line = 0;
    std::size_t depth = 0;  ///< Of its brackets and dotted keys together.
};

/// It looks only at brackets, strings and comments, so the text need not be good TOML.
std::vector<Statement> statements_of(std::string_view text);

}  // namespace ft::detail::data
