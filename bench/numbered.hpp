#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

/// The name of one of many rules that are alike, such as "Stat7".
inline std::string numbered(std::string_view kind, int number) {
    return fmt::format("{}{}", kind, number);
}
