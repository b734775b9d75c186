#pragma once

#include "foretick/world/world.hpp"

namespace ft {

/// What to draw in one frame. The actors that it gives read as they should be drawn: a client's own
/// as predicted, and the others a little in the past, between two of the server's ticks. It holds
/// until the next update.
class View {
public:
    View(detail::WorldState& world, double tick) : world_(&world), tick_(tick) {}

    template <class... Components>
    [[nodiscard]] detail::ActorRange actors() const {
        return {*world_, detail::type_keys<Components...>, detail::ActorRange::Scope::drawn};
    }

    [[nodiscard]] Actor find(ActorId id) const;

    /// The moment at which other actors are drawn, in ticks.
    [[nodiscard]] double tick() const { return tick_; }

private:
    detail::WorldState* world_;
    double tick_;
};

}  // namespace ft
