#pragma once

#include <vector>

#include "prediction/history.hpp"
#include "prediction/inputs.hpp"

namespace ft::detail {

/// What the game's `outside_state` functions saved on each recent tick.
class OutsideHistory {
public:
    explicit OutsideHistory(WorldState& world) : world_(world) {
        std::size_t end = 0;
        for (const OutsideStateInfo& info : infos()) {
            parts_.push_back(
                {info.type, (end + info.type.align - 1) / info.type.align * info.type.align});
            end = parts_.back().offset + info.type.size;
        }
        if (!parts_.empty())
            frames_.resize(static_cast<std::size_t>(world.catalog->ticks(max_history)) + 1);
    }

    void save(Tick tick) {
        if (parts_.empty()) return;
        Frame& frame = frame_for(tick);
        if (!frame.state) frame.state = Value(parts_);
        frame.tick = tick;
        for (std::size_t i = 0; i < parts_.size(); ++i)
            infos()[i].save(world_.facade, frame.state.at(parts_[i].offset));
    }

    /// For a tick that was never saved, the present state has to do.
    void restore(Tick tick) {
        if (parts_.empty()) return;
        if (frame_for(tick).tick != tick) save(tick);
        for (std::size_t i = 0; i < parts_.size(); ++i)
            infos()[i].restore(world_.facade, frame_for(tick).state.at(parts_[i].offset));
    }

private:
    struct Frame {
        Tick tick = never;
        Value state;
    };

    [[nodiscard]] const std::vector<OutsideStateInfo>& infos() const {
        return world_.catalog->description.outside_states;
    }
    Frame& frame_for(Tick tick) {
        return frames_[static_cast<std::size_t>(tick.number) % frames_.size()];
    }

    WorldState& world_;
    std::vector<ValuePart> parts_;
    std::vector<Frame> frames_;
};

}  // namespace ft::detail
