#include <fmt/format.h>

#include <algorithm>

#include "prediction/predictor.hpp"
#include "world/levels.hpp"
#include "world/lifecycle.hpp"
#include "world/ownership.hpp"
#include "world/witness.hpp"

// Who is in a client's prediction group: the actors that the server's group holds, and the spawns
// that the client expects it to hold soon.

namespace ft::detail {
namespace {

/// A predicted spawn that has not been matched with the server's actor.
bool is_unmatched(const ActorRecord& actor) { return source_of(actor.id) == IdSource::client; }

}  // namespace

PredictedActor* Predictor::find(ActorId id) {
    const auto member = std::ranges::find_if(members_, [&](const PredictedActor& each) {
        return each.record() != nullptr &&
               (each.record()->id == id || client_id(*each.record()) == id);
    });
    return member != members_.end() ? &*member : nullptr;
}

const GroupMember* Predictor::news_of(const PredictedActor& member) const {
    const auto news = std::ranges::find(news_, member.record()->id, &GroupMember::id);
    return news != news_.end() ? &*news : nullptr;
}

/// Forgets the members that have ended, or that the presenter has shown to be proxies again.
void Predictor::drop_departed() {
    std::erase_if(members_, [](const PredictedActor& member) {
        return member.record() == nullptr || member.record()->role != Role::autonomous_proxy;
    });
}

/// Returns whether any left while a spawn, which may have been theirs, is unmatched.
bool Predictor::release_absent() {
    bool released = false;
    bool unmatched = false;
    for (PredictedActor& member : members_) {
        ActorRecord* actor = member.record();
        if (actor == nullptr || news_of(member) != nullptr) continue;
        unmatched |= is_unmatched(*actor);
        if (is_unmatched(*actor)) continue;
        released = true;
        take_proxy_role(*actor);
        // The end of a level's actor is left to the server, because nothing could bring it back.
        if (actor->placement) revive_actor(*actor);
        member.announce();
        // One that is suspended stays so until its ending is shown, for the sake of its last calls.
        if (presenter_.has_replica(actor->id)) continue;
        actor->placement ? forget_secrets(*actor) : end_actor(*actor, EndReason::destroyed);
    }
    drop_departed();
    return released && unmatched;
}

/// False if the group is impossible.
bool Predictor::compare(Tick tick, Findings& findings) {
    const bool explains = on_correction || on_rollback || clients_witness(world_) != nullptr;
    // First, since any member may refer to a spawn.
    for (const GroupMember& news : news_) {
        if (news.spawn_key && find(news.id) == nullptr) match_spawn(news);
    }
    for (const GroupMember& news : news_) {
        PredictedActor* member = find(news.id);
        if (member != nullptr && member->record()->layout != news.layout) return false;
        if (member != nullptr && !findings.correction)
            findings.correction = member->check(&news, tick, explains, findings.reshaped);
        findings.reshaped |= member == nullptr || member->is_reshaped(news);
        if (member == nullptr) member = admit(news);
        if (member != nullptr) member->record()->predicted_until = tick;
    }
    drop_departed();
    for (const PredictedActor& member : members_) {
        if (!findings.correction && is_unmatched(*member.record()))
            findings.correction = member.check(nullptr, tick, explains, findings.reshaped);
    }
    return true;
}

void Predictor::match_spawn(const GroupMember& news) {
    const auto member = std::ranges::find_if(members_, [&](const PredictedActor& each) {
        const ActorRecord* actor = each.record();
        return actor != nullptr && is_unmatched(*actor) && actor->spawn_key == news.spawn_key &&
               actor->layout == news.layout;
    });
    if (member == members_.end() || source_of(news.id) != IdSource::server) return;
    if (ActorRecord* twin = find_even_suspended(world_, news.id))
        end_actor(*twin, EndReason::destroyed);
    const ActorId own_id = std::exchange(member->record()->id, news.id);
    for (PredictedActor& each : members_) {
        if (each.record() != nullptr) each.rename(own_id, news.id);
    }
    world_.by_id[key_of(news.id)] = member->record();
    world_.population_changed = true;
}

/// Null if it cannot join yet, like an actor of a level that is not shown. A later group brings it
/// again.
PredictedActor* Predictor::admit(const GroupMember& news) {
    ActorRecord* actor = find_even_suspended(world_, news.id);
    if (actor != nullptr && !actor->alive())
        end_actor(*std::exchange(actor, nullptr), EndReason::destroyed);
    if (actor == nullptr && source_of(news.id) == IdSource::server) {
        actor = allocate_actor(world_, *news.layout, Role::autonomous_proxy, news.id);
        arrivals_.push_back(handle(actor));
    }
    if (actor == nullptr || actor->layout != news.layout || actor->role == Role::authority)
        return nullptr;
    // A group that came in parts may be older than the actor's first records. Taking it would turn
    // the actor back, so its fields hold still until the next.
    if (actor->predicted_until == never && presenter_.has_shown_past(*actor, world_.group_tick)) {
        actor->predicted_until = world_.group_tick;
        return nullptr;
    }
    actor->role = Role::autonomous_proxy;
    actor->spawn_key = news.spawn_key;
    if (actor->replica == 0) news.layout->copy_fields(news.initial, actor->block, news.state);
    return &members_.emplace_back(*actor);
}

Actor Predictor::spawn(const ClassLayout& layout, PredictionKey key,
                       std::span<const Initial> initial) {
    const auto earlier = std::ranges::find_if(members_, [&](const PredictedActor& each) {
        const ActorRecord* actor = each.record();
        return actor != nullptr && actor->spawn_key == key && actor->layout == &layout;
    });
    ActorRecord fresh{.layout = &layout, .block = layout.defaults};
    assign_initial(fresh, initial);
    fresh.header().owner = world_.local_player;
    fresh.header().owning_actor = spawner_of(*world_.acting).id;
    if (earlier != members_.end()) {
        if (!earlier->record()->alive()) earlier->spawn(fresh.block);
        return handle(earlier->record());
    }
    if (members_.size() >= 2 * max_predicted_actors) {
        world_.report(
            ErrorCode::over_limit,
            fmt::format("a {} waits for the server: a client keeps at most {} predicted actors",
                        layout.name(), 2 * max_predicted_actors));
        return spawn_ended(world_, layout, initial);
    }
    ActorRecord* actor = allocate_actor(world_, layout, Role::autonomous_proxy);
    if (actor == nullptr) return {};
    actor->block = fresh.block;
    actor->spawn_key = key;
    PredictedActor& member = members_.emplace_back(*actor);
    world_.keyed_spawns.push_back(handle(*actor));
    begin_actor(*actor);
    if (actor->alive()) member.spawn(fresh.block);
    return handle(*actor);
}

/// Ends the unmatched spawns that no resimulation can bring back.
void Predictor::retire_suspended(Tick tick) {
    for (const PredictedActor& member : members_) {
        ActorRecord* actor = member.record();
        if (actor != nullptr && !actor->alive() && is_unmatched(*actor) &&
            member.alive_until() <= tick)
            end_actor(*actor, actor->end_reason);
    }
}

}  // namespace ft::detail
