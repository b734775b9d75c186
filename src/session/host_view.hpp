#pragma once

#include <unordered_map>

#include "world/poses.hpp"

namespace ft::detail {

/// Lets the host of a listen server, or a single player, draw between ticks. It keeps the last two
/// states of each actor that has been edited.
class HostView {
public:
    void note_tick(const WorldState& world) {
        for (const ActorRecord* actor : world.ended) states_.erase(actor);
        moved_.clear();
        for (ActorRecord* actor : world.touched) {
            if (!actor->alive() || actor->layout->blending == 0) continue;
            States& states = states_[actor];
            std::swap(states.before, states.after);
            states.after = actor->block;
            if (states.before) moved_.push_back(handle(*actor));
        }
    }

    /// This share of the way through the last tick.
    void draw(WorldState& world, double share) const {
        ++world.frame;
        for (const Actor& moved : moved_) {
            if (ActorRecord* actor = living(moved))
                draw_between(*actor, states_.at(actor).before, share, ~FieldMask{0});
        }
    }

private:
    struct States {
        Value before;
        Value after;
    };

    std::unordered_map<const ActorRecord*, States> states_;
    std::vector<Actor> moved_;
};

}  // namespace ft::detail
