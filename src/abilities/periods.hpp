#pragma once

#include "foretick/abilities/detail/state.hpp"

// An effect's periods are counted from one tick, so that they pass without a change to send.

namespace ft::detail::abilities {

/// How many of its periods have come by that tick, since they were last restarted.
inline std::uint32_t periods_by(const EffectState& effect, Tick tick) {
    if (tick < effect.first_period || effect.period <= 0) return 0;
    return static_cast<std::uint32_t>((tick - effect.first_period) / effect.period + 1);
}

/// `no_tick` if it has no period.
inline Tick period_after(const EffectState& effect, Tick tick) {
    return effect.first_period + std::int64_t{periods_by(effect, tick)} * effect.period;
}

}  // namespace ft::detail::abilities
