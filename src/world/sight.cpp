#include "world/sight.hpp"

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
        if (link->controller == &viewer) return false;
        if (!link->layout->visible.holds(*link, viewer)) return true;
        link = find_actor(*actor.world, leader_id(*link));
    }
    return false;
}

}  // namespace ft::detail
