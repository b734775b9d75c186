#pragma once

#include <string_view>

#include "data/strings.hpp"

/// The headings that Unreal writes above its tables' columns.
namespace ft::detail::data::heading {

inline constexpr std::string_view corner = "---";
inline constexpr std::string_view tag = "Tag";
inline constexpr std::string_view comment = "DevComment";
inline constexpr std::string_view base = "BaseValue";
inline constexpr std::string_view min = "MinValue";
inline constexpr std::string_view max = "MaxValue";

/// Whether it is a usual heading for the rows' names. A file may use any other.
inline bool is_for_names(std::string_view text) {
    return text == corner || is_word(text, "Name") || is_word(text, "RowName");
}

}  // namespace ft::detail::data::heading
