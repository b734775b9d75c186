#include "prediction/commands.hpp"

namespace ft {

using namespace detail;

namespace {

Window dependent_window(WorldState& world) {
    return {world.window.next_dependent(), 0, world.window.foreseen};
}

/// It uses up a dependent key on either side, so that what follows has the same keys on both.
Window server_window(WorldState& world, const Actor& acting) {
    world.window.next_dependent();
    const bool governs = world.side == Side::server || acting.role() == Role::authority;
    return {governs ? world.commands->new_server_key() : PredictionKey{}, 0, false};
}

/// A key means something only to one player, and two players' keys may be equal.
Window answering_window(WorldState& world, const Actor& acting) {
    const ActorRecord* actor = Access::record(acting);
    const ActorRecord* outer = world.acting != nullptr ? world.acting : actor;
    const bool same_player =
        actor != nullptr &&
        (outer == actor || (world.side == Side::client ? outer->role == actor->role
                                                       : actor->predictor != nullptr &&
                                                             outer->predictor == actor->predictor));
    return world.window.key && same_player ? dependent_window(world) : server_window(world, acting);
}

}  // namespace

ScopedPredictionWindow::ScopedPredictionWindow(Step& step, const Window& window, Actor acting)
    : step_(step),
      key_(window.key),
      outer_key_(step.key()),
      outer_dependents_(Access::state(step).window.dependents),
      outer_foreseen_(Access::state(step).window.foreseen),
      outer_acting_(Access::state(step).acting) {
    Access::state(step).window = window;
    if (ActorRecord* actor = Access::record(acting)) Access::state(step).acting = actor;
    Access::state(step).commands->side_effects().open_window();
}

ScopedPredictionWindow::ScopedPredictionWindow(Step& step, PredictionKey key, Actor acting)
    : ScopedPredictionWindow(step, Window{key}, acting) {}

ScopedPredictionWindow::ScopedPredictionWindow(Step& step)
    : ScopedPredictionWindow(step, dependent_window(Access::state(step)), {}) {}

ScopedPredictionWindow::ScopedPredictionWindow(Step& step, Actor acting)
    : ScopedPredictionWindow(step, answering_window(Access::state(step), acting), acting) {}

ScopedPredictionWindow::ScopedPredictionWindow(Step& step, NewServerKey /*tag*/, Actor acting)
    : ScopedPredictionWindow(step, server_window(Access::state(step), acting), acting) {}

ScopedPredictionWindow::~ScopedPredictionWindow() {
    WorldState& world = Access::state(step_);
    world.window = {outer_key_, outer_dependents_, outer_foreseen_};
    world.acting = outer_acting_;
    world.commands->side_effects().close_window();
    world.commands->close(*this);
}

}  // namespace ft
