#pragma once

#include "abilities/operation.hpp"

// Cues and montages: what the simulation puts on show. A `Stage` here is the operation's state, or
// that of the actor's local-only abilities.

namespace ft::detail::abilities {

/// `audience` is that of the effect. The tag's own applies too.
void emit_cue(Operation& operation, const CueEvent& cue, Id audience = audience::everyone);
void add_cue(Operation& operation, Stage& stage, CueState cue, const CueData& data);
void drop_cues(Operation& operation, Stage& stage, std::uint32_t keeper);
/// False after reporting that it cannot travel.
bool is_sound(const Operation& operation, const CueData& data);

/// Copies the state's stage to a separate avatar, which is then seen, or concealed, with it.
void dress_avatar(const Operation& operation);

/// A montage against the rules and the tick rate.
class Playback {
public:
    Playback(const Rulebook& book, const MontageState& state, int tick_rate);

    [[nodiscard]] Montage at(Tick tick) const;
    /// When it next reaches a marker or the end of a section.
    [[nodiscard]] Tick next_stop() const;
    /// Null if the end of the section comes first.
    [[nodiscard]] const MontageRule::Marker* next_marker() const;

    /// The state once it has passed its next stop.
    [[nodiscard]] MontageState passed() const;
    /// The state if it goes on from `position` on `tick`.
    [[nodiscard]] MontageState moved(double position, Tick tick) const;

private:
    [[nodiscard]] Tick tick_of(double position) const;

    const MontageRule& rule_;
    MontageState state_;
    double tick_rate_;
    const MontageRule::Section* section_ = nullptr;
    double section_end_;
};

}  // namespace ft::detail::abilities
