#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "foretick/abilities/detail/state.hpp"

// Names that compare without case, in Latin, Greek and Cyrillic letters.

namespace ft::detail::abilities {

std::string fold_case(std::string_view name);
std::uint32_t hash_name(std::string_view name);
bool same_name(std::string_view a, std::string_view b);

/// In single quotes, cut if it is long, with control characters escaped.
std::string in_quotes(std::string_view name);

/// "; did you mean 'X'?" for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view name, std::span<const std::string> known);

template <class Number>
class BasicNameTable {
public:
    /// The next id, or the one that the name has already.
    Number add(std::string_view name);
    /// Another name for an id, in place of what it meant before.
    void alias(std::string_view name, Number id);

    [[nodiscard]] std::optional<Number> find(std::string_view name) const;
    /// Empty for an id that it never gave.
    [[nodiscard]] std::string_view operator[](std::uint32_t id) const;
    [[nodiscard]] std::span<const std::string> names() const { return names_; }
    [[nodiscard]] std::size_t size() const { return names_.size(); }

private:
    struct Caseless {
        using is_transparent = void;

        std::size_t operator()(std::string_view name) const { return hash_name(name); }
        bool operator()(std::string_view a, std::string_view b) const { return same_name(a, b); }
    };

    std::vector<std::string> names_;
    std::unordered_map<std::string, Number, Caseless, Caseless> ids_;
};

using NameTable = BasicNameTable<Id>;
/// Tables bring curves in bulk, and no actor's state holds the id of one.
using CurveNames = BasicNameTable<std::uint32_t>;

}  // namespace ft::detail::abilities
