#include "world/poses.hpp"

#include <cmath>
#include <numbers>

#include "core/scalar.hpp"

namespace ft::detail {
namespace {

glm::dquat rotation_of(const Leaf& leaf, const Value& block, Axis up) {
    const Quantiser& number = leaf.number;
    const auto part = [&](std::size_t i) {
        return load_real(number.scalar, block.at(leaf.offset + number.parts[i]));
    };
    if (number.kind == Quantiser::Kind::rotation) return {part(3), part(0), part(1), part(2)};
    const double turns = part(0) / (number.step * static_cast<double>(number.top + 1));
    glm::dvec3 axis{0};
    axis[static_cast<glm::length_t>(up)] = std::sin(turns * std::numbers::pi);
    return {std::cos(turns * std::numbers::pi), axis.x, axis.y, axis.z};
}

}  // namespace

void set_local_position(const ClassLayout& layout, Value& block, glm::dvec3 position) {
    glm::length_t axis = 0;
    for (const Leaf& leaf : layout.location)
        store_real(leaf.number.scalar, block.at(leaf.offset), position[axis++]);
}

Pose local_pose(const ClassLayout& layout, const Value& block, Axis up) {
    Pose pose{local_position(layout, block)};
    if (layout.rotation) pose.rotation = rotation_of(*layout.rotation, block, up);
    return pose;
}

ActorId base_of(const ClassLayout& layout, const Value& block) {
    return layout.base ? load<ActorId>(block.at(layout.base->offset)) : ActorId{};
}

Spot spot_of(const ClassLayout& layout, const Value& block) {
    return {local_position(layout, block), base_of(layout, block),
            static_cast<const Header*>(block.at())->teleports};
}

bool is_cut(const ClassLayout& layout, const Value& before, const Value& after) {
    return !spot_of(layout, before).leads_to(spot_of(layout, after));
}

Value& drawn_copy(ActorRecord& actor) {
    if (std::exchange(actor.drawn_frame, actor.world->frame) != actor.world->frame || !actor.drawn)
        actor.drawn = actor.block;
    return actor.drawn;
}

void shift_drawn(ActorRecord& actor, glm::dvec3 offset) {
    Value& drawn = drawn_copy(actor);
    set_local_position(*actor.layout, drawn, local_position(*actor.layout, drawn) + offset);
}

void draw_between(ActorRecord& actor, const Value& before, double share, FieldMask fields) {
    const ClassLayout& layout = *actor.layout;
    each_bit(fields & layout.blending &
                 (is_cut(layout, before, actor.block) ? ~layout.placing : ~FieldMask{0}),
             [&](std::uint32_t index) {
                 for (const Leaf& leaf : layout.fields[index].leaves) {
                     if (is_continuous(leaf.number))
                         blend(leaf.number, drawn_copy(actor).at(leaf.offset),
                               before.at(leaf.offset), 1 - share);
                 }
             });
}

std::optional<Pose> pose_of(const ActorRecord& actor, bool drawn) {
    const Axis up = actor.world->catalog->options().up;
    const ActorRecord* link = &actor;
    Pose pose;
    for (std::size_t depth = 0; depth < max_chain_length; ++depth) {
        if (link == nullptr || link->layout->location.empty()) break;
        const Value& block = shown_block(*link, drawn);
        const Pose local = local_pose(*link->layout, block, up);
        pose = depth == 0 ? local : local * pose;
        const ActorId base = base_of(*link->layout, block);
        if (!base) return pose;
        link = find_actor(*actor.world, base);
    }
    return std::nullopt;
}

std::optional<glm::dvec3> position_of(const ActorRecord& actor, bool drawn) {
    if (actor.layout->location.empty()) return std::nullopt;
    const Value& block = shown_block(actor, drawn);
    if (!base_of(*actor.layout, block)) return local_position(*actor.layout, block);
    const std::optional<Pose> pose = pose_of(actor, drawn);
    return pose ? std::optional(pose->position) : std::nullopt;
}

}  // namespace ft::detail
