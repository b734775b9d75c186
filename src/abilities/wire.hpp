#pragma once

#include "abilities/details.hpp"

// How rules, state and messages travel.

namespace ft::detail::abilities {

void write_rules(const Rules& rules, BitWriter& out);
Rules read_rules(BitReader& in);

/// For each kind of item in `State`, and for the messages.
template <class T>
Codec<T> codec();

/// Why this cannot travel, or nothing.
std::string fault_in(const UserData& data);
std::string fault_in(const TargetData& target);

}  // namespace ft::detail::abilities
