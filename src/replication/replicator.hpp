#pragma once

#include <memory>
#include <vector>

#include "replication/relevancy.hpp"
#include "replication/scheduler.hpp"

namespace ft::detail {

/// How moving numbers are coded. All three leave clients with the same values.
enum class MotionCoding : std::uint8_t { records, portable_stream, vector_stream };

/// The server's half of replication: after each tick, it sends every viewer what it should know.
class Replicator {
public:
    Replicator(WorldState& world, MotionCoding coding, ParallelFor parallel_for);
    Replicator(const Replicator&) = delete;
    Replicator& operator=(const Replicator&) = delete;
    ~Replicator();

    /// The player and the outlet must outlive the viewer.
    Viewer& add_viewer(ViewerIndex index, PlayerRecord& player, Outlet& outlet);
    void remove_viewer(ViewerIndex index);

    /// Sends what has happened since the world was last retired. Different outlets may be used at
    /// once, by the workers.
    void replicate();
    [[nodiscard]] const Workers& workers() const { return workers_; }

    /// Null for an actor that has not been replicated.
    [[nodiscard]] Mirror* mirror_of(const ActorRecord* actor);

    [[nodiscard]] Presence presence(ViewerIndex index, const ActorRecord& actor);

    [[nodiscard]] std::size_t memory(const Viewer& viewer) const {
        return viewer.memory() + relevancy_.memory(viewer);
    }

private:
    struct Grave {
        const ClassLayout* layout;
        ActorId id;
    };

    void follow_level();
    void make_room();
    void note_edits();
    void prefetch_edits(std::size_t next);
    void note_edit(ActorRecord& actor);
    void send_calls();
    void close_departed();
    void prefetch_after(std::size_t index, std::size_t end, void (Viewer::*rest)() const) const;
    void send_packets();

    WorldState& world_;
    Workers workers_;
    Viewers viewers_;
    Mirrors mirrors_;
    Relevancy relevancy_;
    std::vector<Scheduler> schedulers_;  // For each share of the viewers.
    TickContext context_;
    LevelVisit level_;
    std::vector<Grave> graves_;  // The current level's actors that have been destroyed.
    std::vector<ViewerIndex> newcomers_;
    std::vector<ActorRecord*> torn_off_;
};

}  // namespace ft::detail
