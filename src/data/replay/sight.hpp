#pragma once

#include "replication/restricted_items.hpp"
#include "world/sight.hpp"

namespace ft::detail::replay {

/// What a recording may hold of an actor: on a server what its viewer may see, from any distance,
/// and on a client all that came from the server.
class RecorderSight {
public:
    /// The viewer is null on a client.
    explicit RecorderSight(PlayerRecord* viewer) : viewer_(viewer) {}

    [[nodiscard]] PlayerRecord* viewer() const { return viewer_; }

    /// None of an actor that is hidden.
    [[nodiscard]] FieldMask fields(ActorRecord& actor) const {
        if (viewer_ == nullptr) return is_servers(actor) ? actor.layout->all_fields() : 0;
        if (actor.header().remote_role == Role::none || concealed_from(actor, *viewer_)) return 0;
        const ConditionSet& conditions = actor.layout->field_conditions;
        const Facts facts =
            conditions.actor_facts(actor) | conditions.viewer_facts(actor, *viewer_);
        // Playback may start on any tick, so each one is a first send too.
        return conditions.evaluate(facts) | conditions.evaluate(facts | initial_fact);
    }

    /// Those that may have changed on this tick. A client does not note which.
    [[nodiscard]] FieldMask edited(const ActorRecord& actor) const {
        if (viewer_ == nullptr) return actor.layout->all_fields();
        FieldMask fields = 0;
        each_bit(actor.touched, [&](std::uint32_t component) {
            fields |= actor.layout->fields_of_component[component];
        });
        return fields;
    }

    [[nodiscard]] bool restricts(const FieldLayout& field, ActorRecord& actor) const {
        return viewer_ != nullptr && !restricted_keys(field, actor).empty();
    }

    [[nodiscard]] ItemKeys denied(const FieldLayout& field, ActorRecord& actor) const {
        return viewer_ != nullptr ? denied_keys(field, actor, *viewer_) : ItemKeys{};
    }

    /// A level's actor is there for every viewer, even while hidden, until it is destroyed.
    [[nodiscard]] static bool always_has(const ActorRecord& actor) {
        return actor.placement && actor.placement != Placement::fixed;
    }

    /// Whether the recording gets it once, and leaves the rest to the world that plays it.
    [[nodiscard]] bool lets_go_of(const ActorRecord& actor) const {
        return actor.torn_off || (viewer_ != nullptr && actor.layout->options().send_once);
    }

    /// Whether what is recorded of it can change without an edit, restricted items aside.
    [[nodiscard]] bool must_watch(const ActorRecord& actor) const {
        if (viewer_ == nullptr) {
            return actor.role == Role::autonomous_proxy || actor.drawn_frame == actor.world->frame;
        }
        const ClassLayout& layout = *actor.layout;
        return layout.field_conditions.tests_viewer() || layout.visible.tests_viewer() ||
               leader_id(actor);
    }

private:
    static bool is_servers(const ActorRecord& actor) {
        return source_of(actor.id) != IdSource::client && actor.placement != Placement::fixed &&
               actor.stage != ActorRecord::Stage::suspended;
    }

    PlayerRecord* viewer_;
};

}  // namespace ft::detail::replay
