#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ft {

inline constexpr std::size_t max_name_bytes = 255;

/// A line of a file. It is empty for what was written in C++.
struct Where {
    std::shared_ptr<const std::string> file{};
    std::uint32_t line = 0;
};

/// What a rule is called, or refers to, and where that was written. Names compare without case.
struct Name {
    Name() = default;
    // NOLINTBEGIN(google-explicit-constructor): rules in C++ are written with plain text.
    Name(const char* name) : text(name) {}
    Name(std::string name, Where place = {}) : text(std::move(name)), where(std::move(place)) {}
    // NOLINTEND(google-explicit-constructor)

    explicit operator bool() const { return !text.empty(); }

    std::string text;
    Where where;
    std::uint32_t id = 0;  ///< The library's own: it numbers names when a game starts.
};

using Names = std::vector<Name>;

/// Something wrong in rules, or doubtful.
struct Diagnostic {
    Where where{};
    std::string message{};
    bool warning = false;

    /// `file:line: error: message`, on one line, with control characters escaped.
    [[nodiscard]] std::string text() const;
};

}  // namespace ft
