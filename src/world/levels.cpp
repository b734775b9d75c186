#include "world/levels.hpp"

#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

void carry(const ActorRecord* actor, BitSet& carried) {
    if (actor == nullptr || actor->placement) return;
    carried.insert(actor->index);
    for (const ActorRecord* below : actor->dependents) {
        if (below->header().parent == actor->id) carry(below, carried);
    }
}

void leave_level(WorldState& world, std::span<const Actor> chosen) {
    BitSet carried;
    for (const Actor& actor : chosen) carry(living(actor), carried);
    for (const PlayerRecord& player : world.players) carry(living(player.state), carried);
    carry(living(world.game_state), carried);

    std::vector<ActorRecord*> leaving;
    for (const auto& actor : world.actors) {
        const bool ours = actor->role == Role::authority || actor->placement;
        if (actor->alive() && ours && !carried.contains(actor->index))
            leaving.push_back(actor.get());
    }
    for (ActorRecord* actor : leaving) end_actor(*actor, EndReason::level_change);
}

void assign_placed(ActorRecord& actor, const PlacedInfo& placed) {
    assign_initial(actor, placed.initial);
    actor.placement = placed.placement;
    if (placed.placement == Placement::fixed) actor.header().remote_role = Role::none;
}

}  // namespace

const LevelInfo* current_level(const WorldState& world) {
    return world.level.serial == 0 ? nullptr
                                   : &world.catalog->description.levels[world.level.index];
}

Value placed_state(const ActorRecord& actor) {
    ActorRecord fresh{.layout = actor.layout, .block = actor.layout->defaults};
    assign_placed(fresh, current_level(*actor.world)->actors[actor.id.index]);
    return std::move(fresh.block);
}

void forget_secrets(ActorRecord& actor) {
    actor.layout->copy_fields(actor.layout->resetting, actor.block, placed_state(actor));
    actor.header().owner = PlayerId::none;
    touch(actor, 0);
}

void enter_level(WorldState& world, LevelVisit visit, std::span<const Actor> carried) {
    leave_level(world, carried);
    world.level = visit;
    std::vector<ActorRecord*> arrivals;
    std::uint32_t ordinal = 0;
    for (const PlacedInfo& placed : current_level(world)->actors) {
        const ClassLayout& layout = *world.catalog->find_class(placed.class_name);
        ActorRecord* actor =
            allocate_actor(world, layout, Role::authority, placed_id(visit, ordinal++));
        if (actor == nullptr) break;
        assign_placed(*actor, placed);
        if (world.side == Side::client && placed.placement != Placement::fixed)
            take_proxy_role(*actor);
        arrivals.push_back(actor);
    }
    // Only now, so that each can find the others.
    for (ActorRecord* actor : arrivals) {
        if (actor->alive()) begin_actor(*actor);
    }
}

}  // namespace ft::detail
