#include "world/ownership.hpp"

#include <fmt/format.h>

#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

using Chain = ActorId Header::*;

std::size_t height(const ActorRecord& actor, Chain chain) {
    std::size_t most = 0;
    for (const ActorRecord* below : actor.dependents) {
        if (below->header().*chain == actor.id) most = std::max(most, height(*below, chain));
    }
    return most + 1;
}

bool can_link(ActorRecord& actor, ActorRecord* target, Chain chain) {
    std::size_t length = height(actor, chain);
    // A client's proxies may be from different ticks, and so form a loop of their own.
    for (; target != nullptr && target != &actor && length <= max_chain_length; ++length) {
        target = find_actor(*actor.world, target->header().*chain);
    }
    if (target == nullptr && length <= max_chain_length) return true;
    const std::string fault =
        target == &actor ? "a loop" : fmt::format("longer than {}", max_chain_length);
    actor.world->report(
        ErrorCode::over_limit,
        fmt::format("a chain of {} through {} would be {}",
                    chain == &Header::parent ? "parents" : "owners", actor.layout->name(), fault));
    return false;
}

bool depends_on(const ActorRecord& actor, const ActorRecord& target) {
    return actor.header().parent == target.id || actor.header().owning_actor == target.id;
}

bool relink(ActorRecord& actor, ActorRecord* target, Chain chain) {
    if (target != nullptr && !can_link(actor, target, chain)) return false;
    ActorRecord* old = find_actor(*actor.world, std::exchange(actor.header().*chain, {}));
    if (old != nullptr && !depends_on(actor, *old)) std::erase(old->dependents, &actor);
    if (target != nullptr) {
        if (!depends_on(actor, *target)) target->dependents.push_back(&actor);
        actor.header().*chain = target->id;
    }
    touch(actor, 0);
    return true;
}

/// A key means something only to one connection. The next one numbers its own keys alike, and would
/// take this actor for a spawn that it has just predicted.
void disown_key(ActorRecord& actor) {
    constexpr std::uint64_t all_but_the_origin = ~std::uint64_t{0} >> 2;
    actor.unconfirmed_since.reset();
    if (actor.world->side == Side::server) actor.spawn_key.current &= all_but_the_origin;
}

void pass_down_owner(ActorRecord& actor, PlayerId owner) {
    if (actor.header().owner == owner) return;
    if (std::exchange(actor.header().owner, owner) != PlayerId::none) disown_key(actor);
    set_controller(actor, nullptr);
    for (ActorRecord* below : actor.dependents) {
        if (below->header().owning_actor == actor.id) pass_down_owner(*below, owner);
    }
}

PlayerRecord* rightful_predictor(const ActorRecord& actor) {
    const Header& header = actor.header();
    const bool replicates = actor.alive() && !actor.torn_off && header.remote_role != Role::none &&
                            !actor.layout->options().send_once;
    const bool wanted = actor.controller != nullptr ||
                        header.remote_role == Role::autonomous_proxy || actor.unconfirmed_since;
    PlayerRecord* owner = replicates && wanted ? find_player(*actor.world, header.owner) : nullptr;
    return owner != nullptr && !owner->local ? owner : nullptr;
}

}  // namespace

PlayerRecord& add_player(WorldState& world, bool local) {
    const auto vacant = std::ranges::find(world.players, PlayerId::none, &PlayerRecord::id);
    PlayerRecord& player = vacant != world.players.end() ? *vacant : world.players.emplace_back();
    player = {.world = &world, .id = PlayerId{++world.players_so_far}, .local = local};
    world.players_by_id[player.id] = &player;
    if (local) world.local_player = player.id;
    return player;
}

void spawn_state(PlayerRecord& player) {
    WorldState& world = *player.world;
    const ClassLayout* layout = world.catalog->find_class(world.catalog->options().player_state);
    ActorRecord* state =
        layout != nullptr ? allocate_actor(world, *layout, Role::authority) : nullptr;
    if (state == nullptr) return;
    player.state = handle(*state);
    set_owner(*state, &player);
    begin_actor(*state);
}

void remove_player(PlayerRecord& player) {
    WorldState& world = *player.world;
    for (const Actor& actor : handle(player).controlled()) {
        if (const ActorRecord* record = living(actor); record != nullptr && !record->placement)
            actor.destroy();
    }
    player.state.destroy();
    for (const auto& actor : world.actors) {
        if (actor->alive() && actor->header().owner == player.id)
            pass_down_owner(*actor, PlayerId::none);
    }
    world.players_by_id.erase(player.id);
    player = {};
}

void set_owner(ActorRecord& actor, PlayerRecord* player) {
    relink(actor, nullptr, &Header::owning_actor);
    pass_down_owner(actor, player != nullptr ? player->id : PlayerId::none);
}

void set_owning_actor(ActorRecord& actor, ActorRecord* owner) {
    if (!relink(actor, owner, &Header::owning_actor)) return;
    pass_down_owner(actor, owner != nullptr ? owner->header().owner : PlayerId::none);
}

ActorRecord& spawner_of(ActorRecord& acting) {
    ActorRecord* owner =
        acting.spawn_key ? find_actor(*acting.world, acting.header().owning_actor) : nullptr;
    return owner != nullptr ? *owner : acting;
}

void confirm_spawns(PlayerRecord& player, Tick acknowledged) {
    for (std::size_t left = player.predicted.size(); left > 0; --left) {
        ActorRecord& actor = *player.predicted[left - 1];
        if (!actor.unconfirmed_since || *actor.unconfirmed_since > acknowledged) continue;
        actor.unconfirmed_since.reset();
        regroup(actor);
    }
}

void disown_keys(PlayerRecord& player) {
    for (const auto& actor : player.world->actors) {
        if (!actor->alive() || !actor->spawn_key || actor->header().owner != player.id) continue;
        disown_key(*actor);
        regroup(*actor);
    }
}

void set_parent(ActorRecord& actor, ActorRecord* parent) { relink(actor, parent, &Header::parent); }

void set_controller(ActorRecord& actor, PlayerRecord* player) {
    if (actor.controller != player) {
        if (actor.controller != nullptr) std::erase(actor.controller->controlled, &actor);
        if (player != nullptr) player->controlled.push_back(&actor);
        actor.controller = player;
        if (actor.input) actor.input = actor.layout->input->defaults;
        actor.world->driven.set(actor.index, player != nullptr && actor.input);
    }
    regroup(actor);
}

void regroup(ActorRecord& actor) {
    touch(actor, 0);
    PlayerRecord* predictor = rightful_predictor(actor);
    if (predictor == actor.predictor) return;
    if (actor.predictor != nullptr) std::erase(actor.predictor->predicted, &actor);
    actor.predictor = nullptr;
    if (predictor == nullptr) return;
    std::vector<ActorRecord*>& group = predictor->predicted;
    if (group.size() == max_predicted_actors) {
        actor.world->report(ErrorCode::over_limit,
                            fmt::format("a player cannot predict a {}: the limit is {} actors",
                                        actor.layout->name(), max_predicted_actors));
        return;
    }
    group.insert(std::ranges::upper_bound(group, actor.id, {}, &ActorRecord::id), &actor);
    actor.predictor = predictor;
}

std::vector<ActorRecord*> unlink(ActorRecord& actor) {
    if (actor.role == Role::authority) set_controller(actor, nullptr);
    // Its own header stays as it was, because its last calls are concealed with its parent.
    for (const Chain chain : {&Header::parent, &Header::owning_actor}) {
        if (ActorRecord* above = find_actor(*actor.world, actor.header().*chain))
            std::erase(above->dependents, &actor);
    }
    std::vector<ActorRecord*> sub_objects;
    for (ActorRecord* below : std::exchange(actor.dependents, {})) {
        const bool attached = below->header().parent == actor.id;
        const bool mortal =
            below->placement.value_or(Placement::destructible) == Placement::destructible;
        if (attached && mortal && below->layout->options().sub_object) {
            sub_objects.push_back(below);
            continue;
        }
        if (attached) set_parent(*below, nullptr);
        if (below->header().owning_actor == actor.id) set_owning_actor(*below, nullptr);
    }
    return sub_objects;
}

}  // namespace ft::detail
