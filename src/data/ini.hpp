#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "data/findings.hpp"

namespace ft::detail::data {

/// A line of an Unreal ini file that is no comment and no section's name.
struct IniEntry {
    Line line = 0;
    std::string_view section;
    char prefix = 0;  ///< One of `+-.!`, for an array.
    std::string_view key;
    std::optional<std::string_view> value;  ///< None if the line has no `=`.
};

class IniEntries {
public:
    explicit IniEntries(std::string_view text) : rest_(text) {}

    std::optional<IniEntry> next();

private:
    std::string_view rest_;
    std::string_view section_;
    Line line_ = 0;
};

/// By their names in lower case. Empty values are left out, as they are the default.
using IniMembers = std::map<std::string, std::string>;

/// Reads a value such as `(Tag="A.B",DevComment="")`. A nested struct or list stays text.
std::optional<IniMembers> members_of(const IniEntry& entry, Findings& findings);

}  // namespace ft::detail::data
