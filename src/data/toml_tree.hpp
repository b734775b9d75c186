#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/findings.hpp"

namespace ft::detail::data {

/// A TOML value, with its line.
struct Node {
    enum class Kind : std::uint8_t { flag, integer, real, text, date, list, table };

    Kind kind = Kind::table;
    Line line = 0;
    std::string key{};  ///< In the table that holds it.
    std::string text{};
    std::int64_t integer = 0;  ///< Or a flag.
    double real = 0;
    std::vector<Node> items{};  ///< Of a list or a table, in the order of the file.
};

struct Tree {
    Node root{};
    bool is_whole = true;  ///< If not, statements that are not TOML have been left out.
};

Tree parse_toml(std::string text, Findings& findings);

}  // namespace ft::detail::data
