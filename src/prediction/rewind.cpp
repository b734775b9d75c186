#include "foretick/prediction/rewind.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include "prediction/hit_geometry.hpp"
#include "prediction/pose_history.hpp"

namespace ft {

using namespace detail;

namespace {

/// One shooter's view of the actors, for the length of one question.
class Sight {
public:
    Sight(PoseHistory& history, const Actor& shooter, double moment)
        : history_(history),
          world_(history.world()),
          player_(living(shooter) != nullptr ? living(shooter)->predictor : nullptr),
          moment_(moment) {}

    /// It holds until the next call.
    std::optional<Sighting> find(ActorRecord& actor) { return find(actor, present_); }

    [[nodiscard]] Pose pose(const Sighting& sighting) {
        Pose pose = local_pose(sighting);
        Sighting link = sighting;
        for (std::size_t depth = 1; link.before->base && depth < max_chain_length; ++depth) {
            const Pose as_recorded =
                between(link.before->base_pose, link.after->base_pose, link.share);
            ActorRecord* base = find_actor(world_, link.before->base);
            const auto below = base != nullptr ? find(*base, present_base_) : std::nullopt;
            if (!below) return as_recorded * pose;
            link = *below;
            pose = local_pose(link) * pose;
        }
        return pose;
    }

    /// The cheap test, by the sphere around all of the actor's hitboxes.
    [[nodiscard]] bool may_touch(const Sighting& sighting, const Probe& probe) {
        const Stance& before = *sighting.before;
        const Stance& after = *sighting.after;
        const glm::dvec3 centre =
            before.base ? pose(sighting).position
                        : glm::mix(before.local.position, after.local.position, sighting.share);
        return probe.reaches(centre, std::max(before.reach, after.reach));
    }

private:
    static Pose local_pose(const Sighting& sighting) {
        return between(sighting.before->local, sighting.after->local, sighting.share);
    }

    /// Whether the shooter's machine runs this actor itself, or does not get it at all.
    [[nodiscard]] bool seen_as_it_is(const ActorRecord& actor) const {
        if (world_.side == Side::client) return actor.role >= Role::autonomous_proxy;
        return moment_ >= now() || actor.header().remote_role == Role::none ||
               (player_ != nullptr && actor.predictor == player_);
    }

    std::optional<Sighting> find(ActorRecord& actor, Stance& present) {
        if (world_.rewound.contains(actor.index) && !seen_as_it_is(actor))
            return history_.find(actor, moment_);
        if (history_.is_current(actor)) return history_.find(actor, now());
        if (!history_.read(actor, now(), false, present)) return std::nullopt;
        return Sighting{&present, &present};
    }

    [[nodiscard]] double now() const { return static_cast<double>(world_.tick.number); }

    PoseHistory& history_;
    WorldState& world_;
    const PlayerRecord* player_;
    double moment_;
    Stance present_;
    Stance present_base_;
};

/// Calls `visit` with the name and the shape, in world space, of each hitbox that was on.
void each_hitbox(const ActorRecord& actor, const Sighting& sighting, const Pose& pose,
                 const auto& visit) {
    std::size_t posed = 0;
    for (const HitboxInfo& hitbox : actor.layout->info->hitboxes) {
        HitShape shape = hitbox.shape;
        if (hitbox.pose) {
            const std::optional<HitShape>& before = sighting.before->shapes[posed];
            const std::optional<HitShape>& after = sighting.after->shapes[posed++];
            if (!before) continue;
            shape = hitbox.animated && after ? between(*before, *after, sighting.share) : *before;
        }
        shape.pose = pose * shape.pose;
        visit(hitbox.name, shape);
    }
}

/// Calls `visit` with each actor whose class asks to be rewound, if it was there to be seen.
void each_rewound(WorldState& world, Sight& sight, const auto& visit) {
    world.rewound.each([&](std::uint32_t index) {
        ActorRecord& actor = *world.actors[index];
        if (!actor.alive() || !actor.layout->info->rewound) return;
        if (const std::optional<Sighting> sighting = sight.find(actor)) visit(actor, *sighting);
    });
}

bool is_hidden(const Trace& overlap, const TraceHit& hit) {
    if (!overlap.walls || hit.distance == 0) return false;
    const std::optional<TraceHit> wall = overlap.walls(overlap.from, hit.point, 0);
    return wall && wall->distance < hit.distance;
}

std::optional<TraceHit> nearest_hitbox(ActorRecord& actor, const Sighting& sighting,
                                       const Pose& pose, const Trace& trace, const Probe& probe) {
    std::optional<TraceHit> nearest;
    each_hitbox(actor, sighting, pose, [&](std::string_view name, const HitShape& shape) {
        const std::optional<Touch> touch =
            trace.to ? first_touch(shape, probe) : nearest_point(shape, trace.from);
        if (!touch || (nearest && nearest->distance <= touch->distance)) return;
        const TraceHit hit{handle(actor), name, touch->point, touch->normal, touch->distance};
        if (!trace.to && (hit.distance > trace.radius || is_hidden(trace, hit))) return;
        if (!trace.filter || trace.filter(hit)) nearest = hit;
    });
    return nearest;
}

/// A weapon or a projectile has no input of its own, and shares the view of what its player steers.
double view_of(Step& step, const Actor& shooter) {
    double view = step.view_tick(shooter);
    const ActorRecord* record = living(shooter);
    if (record == nullptr || view < static_cast<double>(step.tick().number)) return view;
    const auto share = [&](ActorRecord* other) {
        view = std::min(view, step.view_tick(handle(other)));
    };
    const WorldState& world = *record->world;
    if (record->predictor != nullptr) std::ranges::for_each(record->predictor->controlled, share);
    if (record->role == Role::autonomous_proxy)
        world.driven.each([&](std::uint32_t index) { share(world.actors[index].get()); });
    return view;
}

}  // namespace

Rewind::Rewind(Step& step, Actor shooter)
    : history_(Access::state(step).pose_history),
      shooter_(shooter),
      moment_(view_of(step, shooter)) {
    const double oldest = static_cast<double>(step.tick().number) - history_->max_age();
    if (history_->world().side == Side::client || moment_ >= oldest) return;
    moment_ = oldest;
    const ActorRecord* record = living(shooter);
    if (record != nullptr && record->predictor != nullptr && history_->max_age() > 0)
        ++record->predictor->views_clamped;
}

std::optional<TraceHit> Rewind::trace(const Trace& trace) const {
    const std::vector<TraceHit> hits = trace_all(trace);
    return hits.empty() ? std::nullopt : std::optional(hits.front());
}

std::vector<TraceHit> Rewind::trace_all(const Trace& trace) const {
    WorldState& world = history_->world();
    Probe probe = Probe::between(trace.from, trace.to.value_or(trace.from), trace.radius);
    if (!std::isfinite(probe.length + probe.radius) || probe.radius < 0) {
        world.report(ErrorCode::bad_argument, "a trace must be finite, with a radius of 0 or more");
        return {};
    }
    const std::optional<TraceHit> wall =
        trace.walls && trace.to ? trace.walls(trace.from, *trace.to, trace.radius) : std::nullopt;
    if (wall) probe.length = std::min(probe.length, std::max(0.0, wall->distance));

    std::vector<TraceHit> hits;
    Sight sight(*history_, shooter_, moment_);
    each_rewound(world, sight, [&](ActorRecord& actor, const Sighting& sighting) {
        if (!sight.may_touch(sighting, probe)) return;
        if (!trace.hits_shooter && handle(actor) == shooter_) return;
        if (const auto hit = nearest_hitbox(actor, sighting, sight.pose(sighting), trace, probe))
            hits.push_back(*hit);
    });
    // Ids are in the same order on every machine, and records are not.
    std::ranges::sort(hits, {},
                      [](const TraceHit& hit) { return std::pair(hit.distance, hit.actor.id()); });
    if (wall) hits.push_back(*wall);
    return hits;
}

std::optional<Pose> Rewind::pose(Actor actor) const {
    ActorRecord* record = living(actor);
    Sight sight(*history_, shooter_, moment_);
    const std::optional<Sighting> sighting = record != nullptr ? sight.find(*record) : std::nullopt;
    return sighting ? std::optional(sight.pose(*sighting)) : std::nullopt;
}

std::vector<PosedHitbox> Rewind::hitboxes(Actor actor) const {
    ActorRecord* record = living(actor);
    Sight sight(*history_, shooter_, moment_);
    const std::optional<Sighting> sighting = record != nullptr ? sight.find(*record) : std::nullopt;
    std::vector<PosedHitbox> hitboxes;
    if (!sighting) return hitboxes;
    each_hitbox(
        *record, *sighting, sight.pose(*sighting),
        [&](std::string_view name, const HitShape& shape) { hitboxes.push_back({name, shape}); });
    return hitboxes;
}

std::vector<Actor> Rewind::actors() const {
    std::vector<Actor> actors;
    Sight sight(*history_, shooter_, moment_);
    each_rewound(history_->world(), sight, [&](ActorRecord& actor, const Sighting& /*sighting*/) {
        actors.push_back(handle(actor));
    });
    std::ranges::sort(actors, {}, &Actor::id);
    return actors;
}

}  // namespace ft
