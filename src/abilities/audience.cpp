#include "abilities/audience.hpp"

namespace ft::detail::abilities {

bool sees(const Runtime& runtime, Id audience, const Actor& actor, ActorId instigator,
          Player viewer) {
    if (audience == audience::everyone) return true;
    const Actor origin = actor.world().find(instigator);
    const auto owns = [&](const Actor& it) { return it.owner() == viewer.id(); };
    const auto sides_with = [&](const Actor& it) {
        return owns(it) || (it.group() != Group::none && viewer.is_in(it.group()));
    };
    switch (audience) {
        case audience::owner: return owns(actor);
        case audience::group: return sides_with(actor);
        case audience::instigator: return owns(origin);
        case audience::instigator_group: return sides_with(origin);
        case audience::nobody: return false;
        default: break;
    }
    const auto* test = runtime.setup.audiences.find(runtime.book.audiences[audience]);
    return test != nullptr && (*test)(actor, origin, viewer);
}

bool is_predictable(const Operation& operation, Id audience, ActorId instigator) {
    if (audience == audience::everyone) return true;
    if (audience >= audience::nobody) return false;
    const Actor whose =
        needs_instigator(audience) ? operation.world.find(instigator) : operation.actor;
    if (!operation.authority) return whose.owned_here();
    // The server does not know who is predicting, but it is the instigator's player if anyone's.
    return whose && (!instigator || operation.world.find(instigator).owner() == whose.owner());
}

}  // namespace ft::detail::abilities
