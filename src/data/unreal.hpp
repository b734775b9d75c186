#pragma once

#include <optional>
#include <string_view>

#include "data/source_file.hpp"
#include "data/table.hpp"

/// The readers of Unreal's files. Each gives nothing if the file is not of its kind, and otherwise
/// all that it could read, with the rest among the file's findings.
namespace ft::detail::data {

std::optional<Content> read_tag_list(std::string_view text, SourceFile& file);
std::optional<Content> read_tag_table(const Table& table, SourceFile& file);
std::optional<Content> read_attribute_table(const Table& table, SourceFile& file);
std::optional<Content> read_curve_table(const Table& table, SourceFile& file);

}  // namespace ft::detail::data
