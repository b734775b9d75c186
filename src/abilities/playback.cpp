#include <cmath>

#include "abilities/stage.hpp"

namespace ft::detail::abilities {

Playback::Playback(const Rulebook& book, const MontageState& state, int tick_rate)
    : rule_(book.montages[state.rule]),
      state_(state),
      tick_rate_(tick_rate),
      section_end_(state.length) {
    for (const MontageRule::Section& section : rule_.sections) {
        if (section.start <= state.position) section_ = &section;
        if (section.start > state.position) section_end_ = std::min(section_end_, section.start);
    }
}

Montage Playback::at(Tick tick) const {
    const double played = static_cast<double>(std::max<std::int64_t>(0, tick - state_.since));
    return {rule_.name.text, section_ != nullptr ? std::string_view(section_->name.text) : "",
            std::min(section_end_, state_.position + played * state_.rate / tick_rate_),
            state_.rate};
}

Tick Playback::tick_of(double position) const {
    constexpr double furthest = 0x1p40;
    if (!(state_.rate > 0)) return no_tick;
    const double ticks = std::round((position - state_.position) / state_.rate * tick_rate_);
    return ticks < furthest ? state_.since + static_cast<std::int64_t>(std::max(0.0, ticks))
                            : no_tick;
}

const MontageRule::Marker* Playback::next_marker() const {
    if (state_.next_marker >= rule_.markers.size()) return nullptr;
    const MontageRule::Marker& marker = rule_.markers[state_.next_marker];
    const bool at_the_very_end = marker.at == section_end_ && section_end_ == state_.length;
    return marker.at < section_end_ || at_the_very_end ? &marker : nullptr;
}

Tick Playback::next_stop() const {
    if (state_.serial == 0) return no_tick;
    if (const MontageRule::Marker* marker = next_marker()) return tick_of(marker->at);
    // A section lasts a tick at least, so that one which loops cannot do so without end.
    return std::max(tick_of(section_end_), state_.since + 1);
}

MontageState Playback::passed() const {
    if (next_marker() != nullptr) {
        MontageState next = state_;
        ++next.next_marker;
        return next;
    }
    if (section_ != nullptr && section_->next)
        return moved(rule_.sections[section_->next.id].start, next_stop());
    const bool over = section_end_ >= state_.length || (section_ != nullptr && section_->last);
    return over ? MontageState{} : moved(section_end_, next_stop());
}

MontageState Playback::moved(double position, Tick tick) const {
    MontageState next = state_;
    next.position = position;
    next.since = tick;
    next.next_marker = static_cast<std::uint8_t>(
        std::ranges::lower_bound(rule_.markers, position, {}, &MontageRule::Marker::at) -
        rule_.markers.begin());
    return next;
}

}  // namespace ft::detail::abilities
