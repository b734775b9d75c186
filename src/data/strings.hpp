#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "abilities/names.hpp"

namespace ft::detail::data {

using abilities::fold_case;
using abilities::in_quotes;

inline constexpr std::size_t npos = std::string_view::npos;

/// Whether Unicode could have a character there: it is in range, and no surrogate.
bool is_character(char32_t code);
void append_utf8(std::string& text, char32_t code);
std::size_t valid_utf8_prefix(std::string_view text);

/// The bytes of the space that `text` starts with, or 0. No-break and zero-width spaces count.
std::size_t leading_space(std::string_view text);
std::string_view trim(std::string_view text);

/// Removes the first line and its end from `rest`, and returns the line.
std::string_view take_line(std::string_view& rest);

/// Whether `text` is `word`, whatever its case, spaces and underscores: `base value` is
/// `BaseValue`.
bool is_word(std::string_view text, std::string_view word);

}  // namespace ft::detail::data
