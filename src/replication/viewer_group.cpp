#include <fmt/format.h>

#include "replication/viewer.hpp"

// A viewer's prediction group for the tick.

namespace ft::detail {
namespace {

/// An actor that would make the group too large is sent as it is to any viewer, from the next tick.
void stop_predicting(ActorRecord& actor) {
    actor.world->report(
        ErrorCode::over_limit,
        fmt::format("a {} is no longer predicted: a prediction group holds at most {} bytes",
                    actor.layout->name(), max_group_bytes));
    actor.world->facade.after({}, [self = handle(actor)](Step& /*step*/) {
        self.set_remote_role(Role::simulated_proxy);
        if (self) self.world().find(self.owner()).release(self);
    });
}

}  // namespace

void Viewer::prepare_group() {
    const std::vector<ActorRecord*>& members = player_.predicted;
    if (members.empty() && !group_.in_use() && acknowledgements.front() == 0) return;
    const bool has_events = !player_.world->catalog->events.empty();
    group_.begin(has_events ? std::optional(keyed_events_) : std::nullopt, acknowledgements);
    for (ActorRecord* actor : members) {
        const Mirror& mirror = mirrors_[actor->index];
        const Observer* observer = mirror.observer(index_);
        if (observer == nullptr) continue;
        const FieldMask allowed = slots_[observer->slot].allowed;
        if (!group_.add(*actor, allowed, mirror.large)) stop_predicting(*actor);
    }
    group_due_ = group_.finish(now());
}

}  // namespace ft::detail
