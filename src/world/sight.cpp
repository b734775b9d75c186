#include "world/sight.hpp"

#include <algorithm>

namespace ft::detail {

ActorId leader_id(const ActorRecord& actor) {
    const Header& header = actor.header();
    if (header.parent) return header.parent;
    return actor.layout->options().relevant_with_owner ? header.owning_actor : ActorId{};
}

bool hidden_from_host(ActorRecord& actor) {
    const WorldState& world = *actor.world;
    PlayerRecord* host =
        world.side == Side::server ? find_player(world, world.local_player) : nullptr;
    return host != nullptr && (actor.layout->options().server_only || concealed_from(actor, *host));
}

bool concealed_from(ActorRecord& actor, PlayerRecord& viewer) {
    // Parents and owners together can form a loop.
    ActorRecord* link = &actor;
    for (std::size_t depth = 0; link != nullptr && depth <= 2 * max_chain_length; ++depth) {
        if (link->controller == &viewer || link->predictor == &viewer) return false;
        if (!link->layout->visible.holds(*link, viewer)) return true;
        link = find_actor(*actor.world, leader_id(*link));
    }
    return false;
}

void conceal_call(OutgoingCall& call) {
    ActorRecord* actor = Access::record(call.actor);
    if (actor == nullptr || call.kind == OutgoingCall::Kind::receipt) return;
    if (actor->layout->visible.always_true() && !leader_id(*actor)) return;
    std::vector<PlayerId> audience;
    for (PlayerRecord& player : actor->world->players) {
        if (player.id != PlayerId::none && call.is_for(player.id) &&
            !concealed_from(*actor, player))
            audience.push_back(player.id);
    }
    std::ranges::sort(audience);
    call.audience = std::move(audience);
}

}  // namespace ft::detail
