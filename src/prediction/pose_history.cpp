#include "prediction/pose_history.hpp"

#include <algorithm>

#include "prediction/hit_geometry.hpp"
#include "world/hitboxes.hpp"
#include "world/poses.hpp"

namespace ft::detail {
namespace {

bool is_blended(const ActorRecord& actor) { return &shown_block(actor, true) != &actor.block; }

std::optional<HitShape> pose_hitbox(ActorRecord& actor, const HitboxInfo& hitbox, double moment,
                                    bool drawn) {
    // One that steps must be read from a whole tick, which is all that the server has.
    const std::optional<HitShape> shape =
        hitbox.pose(Access::actor(actor, drawn && hitbox.animated), moment);
    if (!shape || shape->valid()) return shape;
    actor.world->report(ErrorCode::bad_argument,
                        "class " + actor.layout->name() + invalid_shape(hitbox));
    return std::nullopt;
}

}  // namespace

PoseHistory::PoseHistory(WorldState& world, Duration max_age)
    : world_(world), max_age_(to_seconds(max_age) * world.catalog->options().tick_rate) {
    world.pose_history = this;
    for (const ClassLayout& layout : world.catalog->classes) {
        in_use_ |= layout.info->rewound;
        ClassFacts& facts = classes_.emplace_back();
        for (const HitboxInfo& hitbox : layout.info->hitboxes) {
            facts.animated |= hitbox.animated;
            if (!hitbox.pose)
                facts.fixed_reach = std::max(facts.fixed_reach, reach_of(hitbox.shape));
        }
    }
}

void PoseHistory::note_edits() {
    if (!in_use_) return;
    for (ActorRecord* actor : world_.touched) {
        if (world_.rewound.contains(actor->index)) due_.insert(actor->index);
        // A shooter needs no hitboxes, but the history of what it stands on.
        if (actor->layout->base &&
            (actor->predictor != nullptr || actor->role == Role::autonomous_proxy))
            follow(*actor);
    }
    for (const ActorRecord* actor : world_.ended) {
        world_.rewound.erase(actor->index);
        due_.erase(actor->index);
        if (actor->index < tracks_.size()) tracks_[actor->index].entries.clear();
    }
}

void PoseHistory::follow(ActorRecord& actor) {
    if (world_.rewound.contains(actor.index) || actor.layout->location.empty()) return;
    world_.rewound.insert(actor.index);
    due_.insert(actor.index);
}

void PoseHistory::record(double moment) {
    note_edits();
    if (!in_use_ || moment == recorded_at_) return;
    if (moment < recorded_at_) {
        // A client's clock has gone back after a stall.
        for (Track& track : tracks_) track.entries.clear();
        due_ = world_.rewound;
    }
    if (world_.side == Side::client) {
        world_.rewound.each([&](std::uint32_t index) {
            if (is_blended(*world_.actors[index])) due_.insert(index);
        });
    }
    due_.each([&](std::uint32_t index) {
        ActorRecord& actor = *world_.actors[index];
        if (!actor.alive()) return;
        add_entry(actor, moment);
        due_.set(index, classes_[actor.layout->index].animated || is_blended(actor));
    });
    recorded_at_ = moment;
}

void PoseHistory::add_entry(ActorRecord& actor, double moment) {
    if (actor.index >= tracks_.size()) tracks_.resize(actor.index + 1);
    Track& track = tracks_[actor.index];
    Ring<Entry>& entries = track.entries;
    while (entries.size() > 1 && entries[1].at <= moment - max_age_) entries.pop();

    Entry& entry = entries.push();
    entry.placed = read(actor, moment, world_.side == Side::client, entry.stance);
    const Entry* last = entries.size() > 1 ? &entries[entries.size() - 2] : nullptr;
    const bool teleported =
        std::exchange(track.teleports, actor.header().teleports) != actor.header().teleports;
    const bool cut = last == nullptr || !entry.placed || teleported ||
                     last->stance.base != entry.stance.base ||
                     actor.header().remote_role == Role::dumb_proxy;
    entry.from = cut ? moment : *recorded_at_;
    entry.at = moment;
    if (ActorRecord* base = find_actor(world_, entry.stance.base)) follow(*base);
}

bool PoseHistory::read(ActorRecord& actor, double moment, bool drawn, Stance& stance) const {
    const ClassLayout& layout = *actor.layout;
    if (layout.location.empty()) return false;
    const Value& block = shown_block(actor, drawn);
    stance.local = local_pose(layout, block, world_.catalog->options().up);
    stance.base = base_of(layout, block);
    if (stance.base) {
        const ActorRecord* base = find_actor(world_, stance.base);
        const std::optional<Pose> pose = base != nullptr ? pose_of(*base, drawn) : std::nullopt;
        if (!pose) return false;
        stance.base_pose = *pose;
    }
    stance.reach = classes_[layout.index].fixed_reach;
    stance.shapes.clear();
    for (const HitboxInfo& hitbox : layout.info->hitboxes) {
        if (!hitbox.pose) continue;
        if (const auto& shape =
                stance.shapes.emplace_back(pose_hitbox(actor, hitbox, moment, drawn)))
            stance.reach = std::max(stance.reach, reach_of(*shape));
    }
    return true;
}

bool PoseHistory::is_current(const ActorRecord& actor) const {
    return world_.side == Side::server && actor.touched == 0 && !due_.contains(actor.index) &&
           world_.rewound.contains(actor.index) && !actor.layout->base;
}

std::optional<Sighting> PoseHistory::find(const ActorRecord& actor, double moment) {
    if (actor.index >= tracks_.size()) return std::nullopt;
    Ring<Entry>& entries = tracks_[actor.index].entries;
    std::size_t passed = 0;
    for (std::size_t end = entries.size(); passed < end;) {
        const std::size_t middle = (passed + end) / 2;
        if (entries[middle].at <= moment) {
            passed = middle + 1;
        } else {
            end = middle;
        }
    }
    if (passed == 0 || !entries[passed - 1].placed) return std::nullopt;
    const Stance& before = entries[passed - 1].stance;
    if (passed == entries.size() || moment <= entries[passed].from)
        return Sighting{&before, &before};
    const Entry& next = entries[passed];
    return Sighting{&before, &next.stance, (moment - next.from) / (next.at - next.from)};
}

}  // namespace ft::detail
