#include "foretick/prediction/view.hpp"

#include "world/state.hpp"

namespace ft {

Actor View::find(ActorId id) const {
    detail::ActorRecord* actor = detail::find_actor(*world_, id);
    return actor != nullptr ? detail::Access::actor(*actor, true) : Actor{};
}

}  // namespace ft
