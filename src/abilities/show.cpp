#include "abilities/show.hpp"

#include "abilities/attributes.hpp"
#include "abilities/audience.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"

namespace ft::detail::abilities {
namespace {

/// The host of a listen server has the server's state, but is a viewer like any other.
void hide_from_host(const Runtime& runtime, const Actor& system, Stage& stage) {
    const Player host = system.world().find(system.world().local_player());
    if (!host) return;
    stage.cues.erase_if([&](const auto& entry) {
        const CueState& cue = entry.second;
        const ActorId instigator = or_default(cue.data).instigator;
        return !sees(runtime, cue.audience, system, instigator, host) ||
               !sees(runtime, runtime.book.tags[cue.tag].audience, system, instigator, host);
    });
}

/// Whether this is a host, and the actor has cues that not everybody sees.
bool has_secrets(const Runtime& runtime, const Actor& actor) {
    const Actor system = ft::abilities(actor).actor();
    if (!system || !system.world().find(system.world().local_player())) return false;
    return std::ranges::any_of(system.get<Abilities>().cues, [&](const auto& entry) {
        return entry.second.audience != audience::everyone ||
               runtime.book.tags[entry.second.tag].audience != audience::everyone;
    });
}

Stage stage_of(const Runtime& runtime, const Actor& actor) {
    if (!actor) return {};
    const bool is_avatar = actor.has<Avatar>();
    if (!is_avatar && (!actor.has<Abilities>() || actor.get<Abilities>().avatar)) return {};
    Stage stage = is_avatar ? Stage(actor.get<Avatar>()) : Stage(actor.get<Abilities>());
    const Actor system = ft::abilities(actor).actor();
    if (system) hide_from_host(runtime, system, stage);
    const auto local = runtime.locals.find(system.id());
    if (local == runtime.locals.end()) return stage;
    for (const auto& [id, cue] : local->second.cues) stage.cues[id] = cue;
    if (local->second.montage.serial != 0) stage.montage = local->second.montage;
    return stage;
}

/// Notes `now` as what the host knows, and returns what it knew.
Stage exchange_staged(Runtime& runtime, const Actor& actor, const Stage& now) {
    Stage before;
    const auto known = std::ranges::find(runtime.staged, actor, &std::pair<Actor, Stage>::first);
    if (known != runtime.staged.end()) {
        before = std::move(known->second);
        runtime.staged.erase(known);
    }
    if (!now.cues.empty() || now.montage.serial != 0 || has_secrets(runtime, actor))
        runtime.staged.emplace_back(actor, now);
    return before;
}

void show_missing_from(const Stage& other, const Stage& stage, const Actor& actor, Cue::Kind kind) {
    for (const auto& [id, cue] : stage.cues) {
        if (other.cues.find(id) == nullptr)
            show_cue(actor, {cue.tag, kind, or_default(cue.data)}, {}, id);
    }
}

void show_montage(const Runtime& runtime, const Actor& actor, const MontageState& before,
                  const MontageState& now) {
    const auto tell = [&](MontageChange::Kind kind, const MontageState& state) {
        const Playback playback(runtime.book, state, actor.world().options().tick_rate);
        for (const auto& listener : runtime.setup.on_montage)
            listener({actor, kind, playback.at(actor.tick())});
    };
    if (before.serial == now.serial) {
        const bool moved = before.position != now.position || before.since != now.since;
        if (moved || before.rate != now.rate) tell(MontageChange::Kind::changed, now);
        return;
    }
    if (before.serial != 0) tell(MontageChange::Kind::stopped, before);
    if (now.serial != 0) tell(MontageChange::Kind::started, now);
}

}  // namespace

void show_attributes(const Actor& actor, const FlatMap<Id, AttributeState>& before) {
    const Runtime& runtime = runtime_of(actor);
    const Rulebook& book = runtime.book;
    for (const auto& listener : runtime.setup.on_attribute) {
        const std::uint32_t id = listener.subject.id;
        const double was = attribute_of(book, before, id).current;
        const double is = attribute_of(book, actor.get<Abilities>().attributes, id).current;
        if (was != is) listener.run({actor, book.attributes.names[id], was, is});
    }
}

void show_tags(const Actor& actor, const FlatMap<std::int64_t, HeldTag>& before) {
    const Runtime& runtime = runtime_of(actor);
    const Rulebook& book = runtime.book;
    for (const auto& listener : runtime.setup.on_tag) {
        const std::uint32_t id = listener.subject.id;
        const std::int32_t was = count_of(book, before, id);
        const std::int32_t is = count_of(book, actor.get<Abilities>().tags, id);
        if (was != is) listener.run({actor, book.tags.names[id], was, is});
    }
}

void show_cue(const Actor& actor, const CueEvent& cue, const Prediction& outcome,
              std::uint32_t id) {
    const Runtime& runtime = runtime_of(actor);
    const Cue shown{cue.data, actor, cue.kind, runtime.book.tags.names[cue.tag], id, outcome};
    for (Id tag = cue.tag;; tag = runtime.book.tags[tag].parent) {
        bool handled = false;
        for (const auto& handler : runtime.setup.on_cue) {
            if (tag == no_id ? static_cast<bool>(handler.subject) : handler.subject.id != tag)
                continue;
            handled = true;
            handler.run(shown);
        }
        if (handled || tag == no_id) return;
    }
}

void show_stage(const Actor& actor) {
    Runtime& runtime = runtime_of(actor);
    const Stage now = stage_of(runtime, actor);
    const Stage before = exchange_staged(runtime, actor, now);
    show_missing_from(now, before, actor, Cue::Kind::off);
    show_missing_from(before, now, actor, Cue::Kind::on);
    show_montage(runtime, actor, before.montage, now.montage);
}

void show_secrets_to_host(const Runtime& runtime) {
    std::vector<Actor> secretive;
    for (const auto& [actor, stage] : runtime.staged) {
        if (has_secrets(runtime, actor)) secretive.push_back(actor);
    }
    for (const Actor& actor : secretive) {
        if (actor) show_stage(actor);
    }
}

}  // namespace ft::detail::abilities
