#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

#include "foretick/abilities/name.hpp"

namespace ft {

/// One of the two actors of an effect. Rule files call the instigator `source`. An effect without
/// one takes its target.
enum class Party : std::uint8_t { instigator, target };

/// A number that a rule works out: `coefficient × (pre + x) + post`, where `x` is an attribute, a
/// value from the caller, the result of code, or else the level if there is a curve and zero if
/// there is none. A curve is read at `x`, and takes its place. A time is in seconds.
struct Magnitude {
    Magnitude() = default;
    // NOLINTBEGIN(google-explicit-constructor): a number or a time is a magnitude.
    Magnitude(double constant) : post(constant) {}
    template <class Count, class Unit>
    Magnitude(std::chrono::duration<Count, Unit> time)
        : post(std::chrono::duration<double>(time).count()) {}
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] bool constant() const { return !attribute && !caller && !code && !curve; }

    /// The same, but it follows its attribute or its code for as long as the effect lasts.
    [[nodiscard]] Magnitude live() const;
    friend Magnitude operator*(Magnitude magnitude, double factor);
    friend Magnitude operator+(Magnitude magnitude, double term);

    Name attribute{};
    Name caller{};
    Name code{};
    Name curve{};
    Party of = Party::instigator;
    bool base = false;     ///< Reads the attribute's base rather than its current value.
    bool snapshot = true;  ///< Is worked out once, when the effect is applied.
    bool inverse = false;  ///< Divides the coefficient by `pre + x`, as for an attack speed.
    double coefficient = 1;
    double pre = 0;
    double post = 0;
};

/// The four sources of `x`. Scale the result with `*`, and shift it with `+`.
[[nodiscard]] Magnitude from_attribute(Name attribute, Party of = Party::instigator);
[[nodiscard]] Magnitude from_caller(Name value);
[[nodiscard]] Magnitude from_code(Name code);
[[nodiscard]] Magnitude from_curve(Name curve);

/// The duration of an infinite effect.
inline constexpr double forever = std::numeric_limits<double>::infinity();

/// A magnitude under a name: a cost in an attribute, a shared cooldown, a value for `from_caller`.
struct Amount {
    Name name{};
    Magnitude value{};
};

}  // namespace ft
