#include "foretick/prediction/view.hpp"

#include "world/sight.hpp"

namespace ft {

Actor View::find(ActorId id) const {
    detail::ActorRecord* actor = detail::find_actor(*world_, id);
    return actor != nullptr && !detail::hidden_from_host(*actor)
               ? detail::Access::actor(*actor, true)
               : Actor{};
}

}  // namespace ft
