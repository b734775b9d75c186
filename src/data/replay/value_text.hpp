#pragma once

#include <memory>
#include <optional>
#include <string>

#include "data/replay/schema.hpp"

// Recorded values for a person to read, without their game.

namespace ft::detail::abilities {
struct Runtime;
}

namespace ft::detail::replay {

/// Texts stop growing at about this length.
inline constexpr std::size_t longest_value_text = 1000;

/// Nothing if the value is impossible. What a codec wrote shows as hexadecimal.
std::optional<std::string> value_text(const Format& format, Bytes value);

/// Reads the ability system's fields, with the names in the rules that a replay carries.
class AbilityText {
public:
    explicit AbilityText(const Opening& opening);

    /// Nothing for another field, or one that this build cannot read.
    [[nodiscard]] std::optional<std::string> of(const FieldSchema& field, Bytes value) const;

private:
    std::shared_ptr<abilities::Runtime> runtime_;  // Null without rules.
};

}  // namespace ft::detail::replay
