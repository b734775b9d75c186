#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "foretick/core/random.hpp"
#include "foretick/core/time.hpp"

namespace soak {

using namespace std::chrono_literals;

/// Never roll twice in one call's arguments or on both sides of an operator: compilers differ in
/// which they evaluate first, and a seed must mean one run. Braced lists are safe.
class Dice : public ft::Random {
public:
    using Random::Random;

    [[nodiscard]] Dice fork() { return Dice(next()); }

    ft::Duration time(ft::Duration low, ft::Duration high) {
        return ft::from_seconds(between(ft::to_seconds(low), ft::to_seconds(high)));
    }

    /// Whether something that happens once in `mean` does so within `span`.
    bool once_in(ft::Duration mean, ft::Duration span) {
        return chance(ft::to_seconds(span) / ft::to_seconds(mean));
    }

    auto& any(auto& choices) {
        return choices[below(static_cast<std::uint32_t>(std::size(choices)))];
    }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return std::data(choices)[below(static_cast<std::uint32_t>(choices.size()))];
    }
};

}  // namespace soak
