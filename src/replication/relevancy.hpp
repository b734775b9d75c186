#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/recycling.hpp"
#include "core/workers.hpp"
#include "foretick/replication/presence.hpp"
#include "replication/mirrors.hpp"
#include "replication/proximity.hpp"
#include "world/poses.hpp"

namespace ft::detail {

/// Decides which viewer has which actor, and which of its fields.
///
/// One function judges a pair from scratch. Everything else here only finds the pairs whose answer
/// may have changed, so that a world at rest costs nothing.
class Relevancy {
public:
    Relevancy(WorldState& world, Mirrors& mirrors, const Viewers& viewers, const Workers& workers);

    /// For all of the world's actors.
    void make_room() { proximity_.make_room(world_.actors.size(), 0); }
    void add(const Viewer& viewer);
    void remove(const Viewer& viewer);

    /// Takes in an actor that was edited, or that has been called and so must be there for viewers.
    void note(Mirror& mirror) {
        const ActorRecord& actor = *mirror.actor;
        const ClassLayout& layout = *mirror.layout;
        if ((actor.touched & 1) != 0 || mirror.pristine || !only_moves_[layout.index])
            return note_in_full(mirror);
        if (layout.options().relevant_within > 0)
            proximity_.move_body(actor.index, local_position(layout, actor.block), layout.index);
    }
    void prefetch_for_note(const ActorRecord& actor) const {
        proximity_.prefetch_body(actor.index);
    }

    /// Opens slots, conceals actors and settles conditions. It comes before observers are told, so
    /// that nothing of this tick reaches a viewer that may no longer see it.
    void update();

    /// Closes the slots whose grace has run out, and those of actors that are sent once. It comes
    /// after the changes and the calls, which may have to go with the ending.
    void close_finished();

    /// Closes every slot of an actor that has ended or was torn off.
    void close_all(Mirror& mirror, Ending ending);

    /// The viewer has had its one chance at this actor.
    void spend(Viewer& viewer, Mirror& mirror, Ending ending);

    /// Judges a pair, and changes nothing. It leaves `present` to the caller.
    [[nodiscard]] Presence explain(Viewer& viewer, Mirror& mirror);

    [[nodiscard]] std::size_t memory(const Viewer& viewer) const;

private:
    using Cause = Presence::Cause;
    /// Why a viewer should not have an actor. Nothing if it should.
    using Objection = std::optional<Cause>;

    struct Interest {
        bool everything = true;  ///< Whether every actor must be judged again.
        BitSet watched;          ///< Actors whose tests of the viewer run on every tick.
        /// Actors in their grace period, and when it ends.
        Recycling<std::map<std::uint32_t, Tick>> leaving;
        Tick next_leaving = never;  ///< None of those ends earlier.
        std::vector<std::uint32_t> sent_once;
        std::vector<Viewpoint> earlier_viewpoints;  ///< Those of the tick before.
    };

    /// One viewer and one actor being judged.
    struct Pair {
        Viewer& viewer;
        Mirror& mirror;
        bool watch = false;

        std::uint64_t evaluate(const ConditionSet& conditions, const Mirror& subject, Facts facts);
    };

    void note_in_full(Mirror& mirror);
    void locate(const ActorRecord& actor);
    void look(Viewer& viewer);
    void prefetch_crossings(std::size_t viewer) const;
    void update(Viewer& viewer);
    void review_crossings(Viewer& viewer, std::size_t viewpoint);
    void review_everything(Viewer& viewer);
    void review(Viewer& viewer, Mirror& mirror, std::size_t depth = 0);
    Objection judge(Pair& pair, bool has_slot);
    Objection irrelevance(Pair& pair);
    Objection concealment(Pair& pair, const Mirror& subject, std::size_t depth = 0);
    void allow_fields(Pair& pair, SlotIndex slot);
    void close(Viewer& viewer, Mirror& mirror, Ending ending);
    void note_dependents(const ActorRecord& actor);
    void leave(Viewer& viewer, Mirror& mirror);
    [[nodiscard]] double distance(const Viewer& viewer, const ActorRecord& actor) const;
    [[nodiscard]] Mirror* leader_of(const ActorRecord& actor) const;

    WorldState& world_;
    Mirrors& mirrors_;
    const Viewers& viewers_;
    const Workers& workers_;
    Proximity proximity_;
    /// For each class, whether an edit of a component can do no more here than move the actor.
    std::vector<std::uint8_t> only_moves_;
    BitSet riding_;                       // Actors with a base, which move without being edited.
    std::vector<Interest> interests_;     // For each viewer.
    std::vector<std::uint32_t> changed_;  // Actors to judge again for every viewer.
    BitSet far_reaching_;                 // Actors that may be relevant from any distance.
    BitSet gathered_;
    std::vector<std::uint32_t> due_;
};

}  // namespace ft::detail
