#pragma once

#include <map>
#include <vector>

#include "replication/mirrors.hpp"
#include "replication/proximity.hpp"

namespace ft::detail {

/// Decides which viewer has which actor, and which of its fields.
///
/// One function judges a pair from scratch. Everything else here only finds the pairs whose answer
/// may have changed, so that a world at rest costs nothing.
class Relevancy {
public:
    Relevancy(WorldState& world, Mirrors& mirrors, const Viewers& viewers);

    void add(const Viewer& viewer);
    void remove(const Viewer& viewer);

    /// Takes in an actor that was edited, or that has been called and so must be there for viewers.
    void note(Mirror& mirror);

    /// Opens slots, conceals actors and settles conditions. It comes before the tick's capture, so
    /// that nothing of this tick reaches a viewer that may no longer see it.
    void update();

    /// Closes the slots whose grace has run out, and those of actors that are sent once. It comes
    /// after the capture and the calls, which may have to go with the ending.
    void close_finished();

    /// Closes every slot of an actor that has ended or was torn off.
    void close_all(Mirror& mirror, Ending ending);

    /// The viewer has had its one chance at this actor.
    void spend(Viewer& viewer, Mirror& mirror, Ending ending);

    [[nodiscard]] std::size_t memory(const Viewer& viewer) const;

private:
    enum class Judgement : std::uint8_t { relevant, irrelevant, concealed };

    struct Interest {
        bool everything = true;  ///< Whether every actor must be judged again.
        BitSet watched;          ///< Actors whose tests of the viewer run on every tick.
        std::map<std::uint32_t, Tick> leaving;  ///< Actors in their grace period, and when it ends.
        std::vector<std::uint32_t> sent_once;
    };

    /// One viewer and one actor being judged.
    struct Pair {
        Viewer& viewer;
        Mirror& mirror;
        bool watch = false;

        std::uint64_t evaluate(const ConditionSet& conditions, const Mirror& subject, Facts facts);
    };

    void locate(const ActorRecord& actor);
    void update_viewpoints(Viewer& viewer);
    void update(Viewer& viewer);
    void review(Viewer& viewer, Mirror& mirror, std::size_t depth = 0);
    Judgement judge(Pair& pair, bool has_slot);
    bool wanted(Pair& pair);
    bool concealed(Pair& pair, const Mirror& subject, std::size_t depth = 0);
    void allow_fields(Pair& pair, SlotIndex slot);
    void close(Viewer& viewer, Mirror& mirror, Ending ending);
    void note_dependents(const ActorRecord& actor);
    void leave(Viewer& viewer, Mirror& mirror);
    [[nodiscard]] Mirror* leader_of(const ActorRecord& actor) const;

    WorldState& world_;
    Mirrors& mirrors_;
    const Viewers& viewers_;
    Proximity proximity_;
    BitSet riding_;                       // Actors with a base, which move without being edited.
    std::vector<Interest> interests_;     // For each viewer.
    std::vector<std::uint32_t> changed_;  // Actors to judge again for every viewer.
    std::vector<Viewpoint> viewpoints_;
    std::vector<std::uint32_t> due_;
};

}  // namespace ft::detail
