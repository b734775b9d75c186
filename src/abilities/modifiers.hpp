#pragma once

#include "abilities/operation.hpp"

// The arithmetic of modifiers.

namespace ft::detail::abilities {

/// The magnitude of one stack of an effect's modifier. Nothing if it does not count now.
std::optional<double> magnitude_of(const Operation& operation, const EffectState& effect,
                                   std::size_t modifier);

double with_stacks(Op op, double magnitude, std::int32_t stacks);

/// What one modifier alone makes of a value.
double modified(double value, Op op, double magnitude);

/// What the lasting modifiers make of this base, before the bounds.
double aggregate(const Operation& operation, Id attribute, double base);

}  // namespace ft::detail::abilities
