#pragma once

#include <array>
#include <functional>
#include <memory>
#include <queue>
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

    void begin_tick() { history_.advance(world_.tick); }

    /// Captures what was edited if it is due, and begins the mirror of a new actor.
    Mirror& note_edits(ActorRecord& actor) {
        Mirror& mirror = mirrors_[actor.index];
        if (mirror.actor == nullptr) quantising_.begin(mirror, actor);
        mirror.unread |= actor.touched;
        actor.dormant || actor.layout->update_interval > 1 ? capture_in_turn(mirror)
                                                           : capture(mirror);
        return mirror;
    }

    /// Captures one of the mirrors whose turn has come. Null when there are no more.
    Mirror* capture_next_waiting();

    /// Brings the mirror up to date, whatever says to wait.
    void capture(Mirror& mirror) {
        if (mirror.unread == 0) return;
        // The header stays unread for as long as it says that nobody gets the actor.
        if ((mirror.unread & 1) != 0 && mirror.actor->header().remote_role == Role::none) return;
        const Changes changes = quantising_.capture(mirror, world_.tick);
        if (changes.fields != 0 || changes.repacked) note_news(mirror, changes);
        if (mirror.history_blocks != 0)
            history_.record(mirror.history, mirror.history_blocks, mirror.lanes.data());
    }

    /// Tells observers of this tick's captures. Until then they send nothing of them, and may still
    /// lose the right to.
    void tell_observers();
    void remove(Mirror& mirror);

    [[nodiscard]] const MotionHistory& history() const { return history_; }

private:
    static constexpr std::uint32_t cooling_groups = 16;

    using Turn = std::pair<Tick, std::uint32_t>;
    struct News {
        std::uint32_t actor;
        Changes changes;
    };

    void capture_in_turn(Mirror& mirror);
    void note_news(Mirror& mirror, const Changes& changes);
    void tell_news();
    void show_restricted(Mirror& mirror);
    bool show_restricted(Mirror& mirror, const RestrictedItems& list);
    void cool_one_group();
    void fit_history(Mirror& mirror);
    void release_history(Mirror& mirror);

    WorldState& world_;
    const Viewers& viewers_;
    Quantising quantising_;
    MotionHistory history_;
    std::vector<Mirror> mirrors_;  // At the index of the actor's record.
    std::vector<News> news_;
    BitWriter scratch_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> waiting_;
    /// Those with a history, by the remainder and then the quotient of their index.
    std::array<BitSet, cooling_groups> with_history_;
    std::uint32_t next_to_cool_ = 0;
    BitSet with_restricted_;
};

}  // namespace ft::detail
