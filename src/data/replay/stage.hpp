#pragma once

#include <vector>

#include "data/replay/cast.hpp"
#include "data/replay/scene.hpp"

namespace ft::detail::replay {

/// Keeps a world's proxies as a scene has them. Game code runs in a client's order: `on_begin`,
/// notifications, calls, `on_end`. A function that returns false has found a value impossible.
class Stage {
public:
    Stage(WorldState& world, const Cast& cast, const Scene& scene)
        : world_(world), cast_(cast), scene_(scene) {}
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Runs the functions marked simulated, for what they do beside the recorded fields.
    bool carry_on();
    /// Takes an entry that the scene has just taken.
    bool show(const Entry& entry);
    /// Runs the game's code for the states that have been shown.
    void settle();

    /// Ends every actor.
    void clear();
    /// Shows the whole scene, after `clear`.
    bool fill();

private:
    void enter_level();
    void remove_destroyed();
    void spawn(Slot slot);
    bool write_fields(Slot slot, FieldMask fields);
    bool run(const Entry& call);
    void remove(Slot slot, Exit exit);
    [[nodiscard]] ActorRecord* actor_in(Slot slot) const;
    [[nodiscard]] ActorId translate(ActorId id) const;

    WorldState& world_;
    const Cast& cast_;
    const Scene& scene_;
    Translate translate_ = [this](ActorId id) { return translate(id); };
    std::vector<Actor> actors_;  // For each slot.
    std::vector<Actor> arrivals_;
    bool new_level_ = false;
};

}  // namespace ft::detail::replay
