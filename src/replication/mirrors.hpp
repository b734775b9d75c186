#pragma once

#include <memory>
#include <set>
#include <vector>

#include "replication/viewer.hpp"

namespace ft::detail {

/// Null where there is none.
using Viewers = std::vector<std::unique_ptr<Viewer>>;

/// The mirrors of all actors, and when each is brought up to date: on every tick with an edit,
/// unless its class's update rate or its dormancy says to wait.
class Mirrors {
public:
    Mirrors(WorldState& world, const Viewers& viewers, bool may_heat)
        : world_(world), viewers_(viewers), quantising_(world, may_heat) {}

    [[nodiscard]] std::vector<Mirror>& all() { return mirrors_; }
    Mirror& operator[](const ActorRecord& actor) { return mirrors_[actor.index]; }

    /// Takes in what was edited, and begins the mirror of a new actor.
    Mirror& note_edits(ActorRecord& actor);

    /// Has the next `capture` bring this mirror up to date, whatever else says to wait.
    void hurry(Mirror& mirror);

    /// For a mirror without observers, which a capture cannot tell too much. Returns whether it
    /// changed.
    bool capture_early(Mirror& mirror);

    /// Brings the mirrors that are due up to date, and tells their observers.
    void capture();
    void remove(Mirror& mirror);

    [[nodiscard]] const MotionHistory& history() const { return history_; }

private:
    void capture(Mirror& mirror);
    void tell_observers(const Mirror& mirror, const Changes& changes);
    void show_restricted(Mirror& mirror);
    bool show_restricted(Mirror& mirror, const RestrictedItems& list);
    void record_history();
    void release_history(Mirror& mirror);

    WorldState& world_;
    const Viewers& viewers_;
    Quantising quantising_;
    MotionHistory history_;
    std::vector<Mirror> mirrors_;  // At the index of the actor's record.
    std::vector<std::uint32_t> due_;
    std::set<std::pair<Tick, std::uint32_t>> waiting_;
    BitSet with_history_;
    BitSet with_restricted_;
    std::int64_t captures_ = 0;
};

}  // namespace ft::detail
