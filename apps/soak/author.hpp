#pragma once

#include <cstdint>
#include <string>

#include "dice.hpp"
#include "foretick/abilities/rules.hpp"

namespace soak {

/// Of abilities, of effects and of tags.
inline constexpr std::uint32_t kinds = 5;
/// What each purse starts with.
inline constexpr double funds = 100'000;

inline std::string numbered(const char* stem, std::uint32_t number) {
    return stem + std::to_string(number);
}

/// "Ability n" costs 1 of "Purse n" and plays "Cast.n" as it starts, and "Pay" costs 1 of "Coins"
/// and does nothing. All else is left to chance. With `predicted`, nothing waits for the server.
ft::Rules write_rules(Dice dice, bool predicted);

}  // namespace soak
