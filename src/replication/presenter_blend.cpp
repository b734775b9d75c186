#include <algorithm>

#include "replication/presenter.hpp"
#include "world/tick.hpp"

// The presenter's interpolation between what is shown and the samples that are waiting.

namespace ft::detail {
namespace {

/// Whether the sample teleports the actor or changes its base.
bool cuts(const Sample& next, const ActorRecord& actor) {
    const ClassLayout& layout = *actor.layout;
    const FieldMask fields =
        next.head.fields & (field_bit(0) | (layout.placing & ~layout.blending));
    if (fields == 0 || layout.location.empty()) return false;
    Value after = actor.block;
    each_bit(fields, [&](std::uint32_t index) {
        for (const Leaf& leaf : layout.fields[index].leaves)
            restore(leaf.number, after.at(leaf.offset), &next.lanes[leaf.lane]);
    });
    return is_cut(layout, actor.block, after);
}

void blend_towards(const Sample& next, ActorRecord& actor, double share) {
    const ClassLayout& layout = *actor.layout;
    const FieldMask fields =
        next.head.fields & layout.blending & ~(cuts(next, actor) ? layout.placing : 0);
    each_bit(fields, [&](std::uint32_t index) {
        for (const Leaf& leaf : layout.fields[index].leaves) {
            if (!is_continuous(leaf.number)) continue;
            void* drawn = drawn_copy(actor).at(leaf.offset);
            restore(leaf.number, drawn, &next.lanes[leaf.lane]);
            blend(leaf.number, drawn, actor.block.at(leaf.offset), 1 - share);
        }
    });
}

}  // namespace

void Presenter::blend(double drawn) {
    const std::uint64_t frame = ++world_.frame;
    for (std::size_t i = 0; i < receiver_.samples_.size(); ++i) {
        const Sample& next = receiver_.samples_[i];
        if (!next.replica || std::exchange(next.replica->blended_frame, frame) == frame) continue;
        ActorRecord* actor = living(next.replica->actor);
        if (actor == nullptr || actor->role != Role::simulated_proxy || carries_on(*actor))
            continue;
        if (next.replica->whole_at < actor->predicted_until) continue;

        // Starting no earlier than the sample's arrival spares an actor that had been still a jump.
        const double from =
            std::max(static_cast<double>(next.replica->shown_at.number), next.known_from);
        const double span = static_cast<double>(next.tick.number) - from;
        if (span > 0 && drawn > from) blend_towards(next, *actor, (drawn - from) / span);
    }
}

}  // namespace ft::detail
