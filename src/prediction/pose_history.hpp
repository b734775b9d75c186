#pragma once

#include <optional>
#include <vector>

#include "core/ring.hpp"
#include "foretick/world/hit_shape.hpp"
#include "world/state.hpp"

namespace ft::detail {

/// Where an actor is on its base, and how the game has posed it.
struct Stance {
    Pose local;
    ActorId base;
    Pose base_pose;  ///< For a base that has no history of its own at that moment.
    /// For each of the class's posed hitboxes. Nothing for one that is switched off.
    std::vector<std::optional<HitShape>> shapes;
    double reach = 0;  ///< The radius around the actor that holds all of its hitboxes.
};

/// An actor at one moment: some way from one stance to the next.
struct Sighting {
    const Stance* before = nullptr;
    const Stance* after = nullptr;
    double share = 0;
};

/// The recent stances of the actors in `WorldState::rewound`. A server records each tick that it
/// sends, and a client what it draws. An actor has a new entry only when it may have changed.
class PoseHistory {
public:
    /// Views may be up to `max_age` old.
    PoseHistory(WorldState& world, Duration max_age);
    PoseHistory(const PoseHistory&) = delete;
    PoseHistory& operator=(const PoseHistory&) = delete;
    ~PoseHistory() = default;

    /// Whether the game has anything to rewind. If not, nothing is recorded.
    [[nodiscard]] bool in_use() const { return in_use_; }
    /// In ticks.
    [[nodiscard]] double max_age() const { return max_age_; }
    [[nodiscard]] WorldState& world() const { return world_; }

    /// Must come before every `retire`.
    void note_edits();

    /// The actors as they are, or as a client's drawn copies show them. An earlier moment than
    /// the last starts the history afresh.
    void record(double moment);

    /// It holds until the next `record`. Nothing if the actor's history begins after the moment.
    [[nodiscard]] std::optional<Sighting> find(const ActorRecord& actor, double moment);

    /// Whether the actor's newest entry is how it is now.
    [[nodiscard]] bool is_current(const ActorRecord& actor) const;

    /// False if the actor is nowhere. Animations are posed for `moment`.
    bool read(ActorRecord& actor, double moment, bool drawn, Stance& stance) const;

private:
    struct Entry {
        double from = 0;  // When the actor began to move here. A cut has no time in between.
        double at = 0;
        bool placed = false;
        Stance stance;
    };

    struct Track {
        Ring<Entry> entries;
        std::uint8_t teleports = 0;
    };

    struct ClassFacts {
        double fixed_reach = 0;
        bool animated = false;
    };

    void add_entry(ActorRecord& actor, double moment);
    void follow(ActorRecord& actor);

    WorldState& world_;
    double max_age_;
    bool in_use_ = false;
    std::vector<ClassFacts> classes_;
    std::vector<Track> tracks_;  // At the index of the actor's record.
    BitSet due_;
    std::optional<double> recorded_at_;
};

}  // namespace ft::detail
