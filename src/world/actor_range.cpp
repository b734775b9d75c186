#include "foretick/world/detail/actor_range.hpp"

#include "world/sight.hpp"
#include "world/tick.hpp"

namespace ft::detail {

ActorRange::ActorRange(WorldState& world, std::span<const TypeKey> types, Scope scope) {
    first_.world_ = &world;
    first_.types_ = types;
    first_.scope_ = scope;
    first_.end_ = world.actors.size();
    first_.skip_others();
}

ActorRange::Iterator ActorRange::end() const {
    Iterator last = first_;
    last.at_ = last.end_;
    return last;
}

std::size_t ActorRange::count() const {
    return static_cast<std::size_t>(std::distance(begin(), end()));
}

Actor ActorRange::Iterator::operator*() const {
    return Access::actor(*world_->actors[at_], scope_ == Scope::drawn);
}

ActorRange::Iterator& ActorRange::Iterator::operator++() {
    ++at_;
    skip_others();
    return *this;
}

void ActorRange::Iterator::skip_others() {
    for (; at_ < end_; ++at_) {
        ActorRecord& actor = *world_->actors[at_];
        const auto present = [&](TypeKey type) {
            const std::uint32_t index = actor.layout->component_index(type);
            return index != 0 && !actor.header().absent[index];
        };
        const bool in_scope = actor.alive() && (scope_ != Scope::simulated || is_simulated(actor));
        if (!in_scope || !std::ranges::all_of(types_, present)) continue;
        if (scope_ != Scope::drawn || !hidden_from_host(actor)) return;
    }
}

}  // namespace ft::detail
