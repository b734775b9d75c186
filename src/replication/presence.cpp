#include <fmt/format.h>

#include "replication/replicator.hpp"
#include "world/sight.hpp"

// Relevancy's judgement of one pair and the state of its slot, for a person.

namespace ft {

namespace {

using Cause = Presence::Cause;

std::string reason(const Presence& it) {
    const std::string leader =
        fmt::format("its parent or owner, actor {}.{},", it.leader.index, it.leader.generation);
    switch (it.cause) {
        case Cause::arrived: return "it is relevant";
        case Cause::unacknowledged: return "it has been sent, but not acknowledged";
        case Cause::waiting_for_room: return "it is waiting for room on the link";
        case Cause::next_send: return "it is waiting for the server's next send";
        case Cause::in_level: return "it comes with the level";
        case Cause::other_level: return "it comes with a level that the client has yet to enter";
        case Cause::host: return "the host shares the server's world";
        case Cause::out_of_range:
            return fmt::format("it is {:.6g} away, and relevant within {:.6g}", it.distance,
                               it.range);
        case Cause::no_viewpoint: return "the player has no viewpoint, so nothing is in range";
        case Cause::not_relevant: return "its class's `relevant` condition is false";
        case Cause::leader_not_relevant: return leader + " is not relevant";
        case Cause::owner_only: return "it is only for its owner";
        case Cause::concealed: return "its class's `visible` condition is false";
        case Cause::leader_concealed: return leader + " is concealed";
        case Cause::not_replicated: return "it is not replicated";
        case Cause::torn_off: return "it has been torn off";
        case Cause::sent_once: return "it is sent only once, and has been";
        case Cause::skipped: return "it is optional, and the link was full";
        case Cause::no_actor: return "the server has no such actor";
        case Cause::not_connected: break;
    }
    return "the player is not connected";
}

}  // namespace

std::string Presence::message() const {
    if (present) return (cause <= Cause::host ? "has it: " : "still has it, but ") + reason(*this);
    const bool let_go = cause == Cause::torn_off || cause == Cause::sent_once;
    return (let_go ? "is not sent it: " : "lacks it: ") + reason(*this);
}

namespace detail {
namespace {

Cause progress_of(const Viewer& viewer, const Observer* observer) {
    if (observer == nullptr) return Cause::next_send;
    const Slot& slot = viewer.slot(observer->slot);
    if (slot.spawn_acked) return Cause::arrived;
    return slot.sent ? Cause::unacknowledged : Cause::waiting_for_room;
}

}  // namespace

/// `judge` draws only the distinctions that cost it nothing. The finer ones are drawn here.
Presence Relevancy::explain(Viewer& viewer, Mirror& mirror) {
    const ActorRecord& actor = *mirror.actor;
    const ClassOptions& options = actor.layout->options();
    Pair pair{viewer, mirror};
    const Cause cause =
        judge(pair, true).value_or(progress_of(viewer, mirror.observer(viewer.index())));
    if (cause == Cause::not_replicated && mirror.pristine) return {Cause::in_level};
    if (cause == Cause::sent_once && !options.send_once) return {Cause::skipped};
    if (cause == Cause::concealed && ConditionParts::kind(options.visible) == ConditionKind::owner)
        return {Cause::owner_only};
    if (cause == Cause::leader_concealed || cause == Cause::leader_not_relevant)
        return {.cause = cause, .leader = leader_id(actor)};
    if (cause != Cause::out_of_range) return {cause};
    if (viewer.viewpoints.empty()) return {Cause::no_viewpoint};
    return {.cause = cause, .distance = distance(viewer, actor), .range = options.relevant_within};
}

Presence Replicator::presence(ViewerIndex index, const ActorRecord& actor) {
    Viewer& viewer = *viewers_[index];
    Mirror* mirror = mirror_of(&actor);
    const Loading& loading = viewer.loading();
    const bool in_level = loading.level_acked && loading.level.serial == world_.level.serial;
    if (actor.placement && !in_level) return {Cause::other_level};

    Presence presence{Cause::next_send};
    if (actor.torn_off) {
        presence.cause = Cause::torn_off;
    } else if (actor.header().remote_role == Role::none) {
        presence.cause = actor.placement ? Cause::in_level : Cause::not_replicated;
    } else if (mirror != nullptr && loading.since != never) {
        presence = relevancy_.explain(viewer, *mirror);
    }
    const Observer* observer = mirror != nullptr ? mirror->observer(index) : nullptr;
    presence.present = actor.placement || progress_of(viewer, observer) == Cause::arrived;
    return presence;
}

}  // namespace detail
}  // namespace ft
