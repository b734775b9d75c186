#include "foretick/world/concealment.hpp"

#include <algorithm>

#include "world/sight.hpp"

namespace ft {

using namespace detail;

bool is_concealed(Actor actor, Player from) {
    ActorRecord* record = living(actor);
    PlayerRecord* viewer = Access::record(from);
    return record != nullptr && viewer != nullptr && concealed_from(*record, *viewer);
}

bool has_concealment(const World& world) {
    return std::ranges::any_of(Access::state(world).catalog->classes,
                               [](const ClassLayout& it) { return !it.visible.always_true(); });
}

}  // namespace ft
