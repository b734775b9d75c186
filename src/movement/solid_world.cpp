#include "foretick/movement/solid_world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include <glm/ext/quaternion_common.hpp>

#include "foretick/world/pose.hpp"
#include "foretick/world/world.hpp"
#include "movement/hull_tree.hpp"

namespace ft {

using namespace detail::movement;

namespace {

std::string_view mistake_in(const Solid& solid, Axis up) {
    const Vector size = solid.to - solid.from;
    if (!is_finite(solid.from) || !is_finite(solid.to)) return "has a corner that is not finite";
    if (size.x == 0 || size.y == 0 || size.z == 0) return "is flat";
    if (!std::isnormal(dot(solid.rotation, solid.rotation))) return "has no valid rotation";
    if (solid.slope == up) return "is a ramp along the up axis";
    return {};
}

Result<> check_solids(const std::vector<Solid>& solids, Axis up) {
    if (solids.size() > max_solids) {
        return failure(ErrorCode::over_limit,
                       fmt::format("{} solids are more than {}", solids.size(), max_solids));
    }
    for (std::size_t i = 0; i < solids.size(); ++i) {
        if (const std::string_view mistake = mistake_in(solids[i], up); !mistake.empty())
            return failure(ErrorCode::bad_argument, fmt::format("solid {} {}", i, mistake));
    }
    return {};
}

Cylinder cylinder_of(const Collision::Body& body, const Pose& frame) {
    const Vector axis = conjugate(frame.rotation) * body.up;
    return {frame.to_local(body.feet) + axis * (body.height / 2), axis, body.radius,
            body.height / 2};
}

}  // namespace

struct SolidWorld::State {
    struct Owned {
        Actor actor;
        HullTree hulls;
    };

    /// Calls `visit(hulls, pose, actor)` for the level and for each actor but the mover.
    void each_tree(Actor mover, const auto& visit) const {
        visit(level, Pose{}, Actor{});
        for (const auto& [actor, hulls] : owned) {
            if (!actor || actor == mover) continue;
            if (const std::optional<Pose> pose = actor.pose()) visit(hulls, *pose, actor);
        }
    }

    Axis up;
    HullTree level;
    std::vector<Owned> owned;  // By id, since machines get their actors in different orders.
};

SolidWorld::SolidWorld(World& world) : state_(std::make_unique<State>()) {
    state_->up = world.options().up;
    world.set_context<Collision>(*this);
    world.set_context(*this);
}

SolidWorld::~SolidWorld() = default;

Result<> SolidWorld::set(const std::vector<Solid>& solids) {
    if (Result<> checked = check_solids(solids, state_->up); !checked) return checked;
    state_->level = HullTree(solids, state_->up);
    return {};
}

Result<> SolidWorld::set(Actor actor, const std::vector<Solid>& solids) {
    if (!actor) return failure(ErrorCode::bad_argument, "an actor that has ended has no solids");
    if (Result<> checked = check_solids(solids, state_->up); !checked) return checked;
    std::vector<State::Owned>& owned = state_->owned;
    std::erase_if(owned, [&](const State::Owned& old) { return !old.actor || old.actor == actor; });
    if (solids.empty()) return {};
    const auto later = [&](const State::Owned& other) { return other.actor.id() > actor.id(); };
    owned.insert(std::ranges::find_if(owned, later), {actor, HullTree(solids, state_->up)});
    return {};
}

std::optional<Collision::Contact> SolidWorld::sweep(const Body& body, glm::dvec3 motion) const {
    std::optional<Contact> first;
    state_->each_tree(body.actor, [&](const HullTree& hulls, const Pose& pose, Actor actor) {
        const Cylinder cylinder = cylinder_of(body, pose);
        const Vector local_motion = conjugate(pose.rotation) * motion;
        hulls.each_near(cylinder.bounds(local_motion), [&](const Hull& hull) {
            const std::optional<Contact> contact = hull.sweep(cylinder, local_motion);
            if (contact && (!first || contact->share < first->share))
                first = Contact{contact->share, pose.rotation * contact->normal, actor};
        });
    });
    return first;
}

std::optional<Collision::Overlap> SolidWorld::overlap(const Body& body) const {
    std::optional<Overlap> deepest;
    state_->each_tree(body.actor, [&](const HullTree& hulls, const Pose& pose, Actor /*actor*/) {
        const Cylinder cylinder = cylinder_of(body, pose);
        hulls.each_near(cylinder.bounds(Vector{0}), [&](const Hull& hull) {
            const std::optional<Overlap> found = hull.overlap(cylinder);
            if (found && (!deepest || found->depth > deepest->depth))
                deepest = Overlap{found->depth, pose.rotation * found->normal};
        });
    });
    return deepest;
}

}  // namespace ft
