#include "foretick/abilities/describe.hpp"

#include "abilities/audience.hpp"
#include "abilities/requests.hpp"
#include "abilities/show.hpp"
#include "abilities/tags.hpp"
#include "abilities/ticks.hpp"
#include "abilities/veil.hpp"
#include "abilities/wire.hpp"
#include "foretick/session/game.hpp"

// The ability system in the terms of a game's description.

namespace ft {
namespace detail::abilities {
namespace {

/// The audiences that an item must pass, and who instigated it.
struct Restriction {
    Id first = audience::everyone;
    Id second = audience::everyone;
    ActorId instigator;
    bool veils = false;
};

template <class Item>
constexpr bool names_actors = !std::is_same_v<Item, AttributeState>;

/// `restriction(book, key, item)` says who may see each item of a list.
template <class Component, class Map, class Owner, class Function>
void restrict(ComponentBuilder<Component>& component, Map Owner::* list, Function restriction) {
    using Item = typename Map::mapped_type;
    const auto of = [=](const Actor& actor, std::int64_t key) {
        const auto* item =
            (actor.get<Component>().*list).find(static_cast<typename Map::key_type>(key));
        if (item == nullptr) return Restriction{};
        Restriction found = restriction(runtime_of(actor).book, key, *item);
        if constexpr (names_actors<Item>) found.veils = may_be_veiled(actor, *item);
        return found;
    };
    component.restrict_items(
        list,
        [=](Actor actor, std::int64_t key) {
            const Restriction it = of(actor, key);
            return it.first != audience::everyone || it.second != audience::everyone || it.veils;
        },
        [=](Actor actor, Player viewer, std::int64_t key) {
            const Restriction it = of(actor, key);
            if (it.first == audience::everyone && it.second == audience::everyone) return true;
            const Actor system = ft::abilities(actor).actor();
            return system && sees(runtime_of(actor), it.first, system, it.instigator, viewer) &&
                   sees(runtime_of(actor), it.second, system, it.instigator, viewer);
        });
    if constexpr (names_actors<Item>) component.redact_items(list, veiled<Item>);
}

template <class Item>
Keyed<Codec<Item>> keyed(std::size_t most) {
    return {most, codec<Item>()};
}

/// A cue or a tag has a visibility of its own, and that of the effect that it came from.
template <class Component>
void describe_stage(ComponentBuilder<Component>& component, const Condition& sent) {
    const auto changed = [](Actor actor, const auto& /*before*/) { show_stage(actor); };
    component
        .field("cues", &Stage::cues, keyed<CueState>(max_lasting_cues), sent, WhenHidden::reset)
        .on_change(&Stage::cues, changed)
        .field("montage", &Stage::montage, codec<MontageState>(), sent, WhenHidden::reset)
        .on_change(&Stage::montage, changed);
    restrict(component, &Stage::cues, [](const Rulebook& book, std::int64_t, const CueState& cue) {
        return Restriction{cue.audience, book.tags[cue.tag].audience,
                           or_default(cue.data).instigator};
    });
}

Condition in_mode(ReplicationMode mode) { return when::is(&Abilities::mode, mode); }

void describe_state(ComponentBuilder<Abilities>& component) {
    const Condition for_owner =
        when::autonomous || (when::owner && !in_mode(ReplicationMode::minimal));
    const Condition for_display = for_owner || when::recorder;
    component.field("mode", &Abilities::mode, up_to(ReplicationMode::minimal))
        .field("avatar", &State::avatar)
        .on_change(&State::avatar, [](Actor actor, ActorId /*before*/) { show_stage(actor); })
        .field("attributes", &State::attributes, keyed<AttributeState>(max_rules))
        .on_change(&State::attributes, show_attributes)
        .field("tags", &State::tags, keyed<HeldTag>(max_held_tags))
        .on_change(&State::tags, show_tags)
        .field("effects", &State::effects, keyed<EffectState>(max_active_effects),
               for_display || in_mode(ReplicationMode::full))
        .field("grants", &State::grants, keyed<GrantState>(max_granted_abilities), for_display)
        .field("runs", &State::runs, keyed<RunState>(max_running_abilities), for_owner)
        .on_change(&State::runs, [](Actor actor, const auto& /*before*/) { show_runs(actor); })
        .field("cooldowns", &State::cooldowns, keyed<CooldownState>(no_id), for_display)
        .field("rolls", &State::rolls, Keyed{no_id}, when::autonomous)
        .field("seed", &State::seed, when::autonomous);
    describe_stage(component, when::autonomous || when::actor([](Actor actor) {
                                  return actor.has<Abilities>() && !actor.get<Abilities>().avatar;
                              }));
}

void restrict_state(ComponentBuilder<Abilities>& component) {
    restrict(component, &State::attributes, [](const Rulebook& book, std::int64_t id, const auto&) {
        return Restriction{
            static_cast<Id>(book.attributes[static_cast<Id>(id)].rule.visible_to.id)};
    });
    restrict(
        component, &State::tags, [](const Rulebook& book, std::int64_t key, const HeldTag& held) {
            return Restriction{audience_in(key), book.tags[tag_in(key)].audience, held.instigator};
        });
    restrict(
        component, &State::effects, [](const Rulebook& book, std::int64_t, const EffectState& it) {
            return Restriction{.first = static_cast<Id>(book.effects[it.rule].rule.visible_to.id),
                               .instigator = it.instigator};
        });
    restrict(component, &State::runs, [](const Rulebook& book, std::int64_t, const RunState& run) {
        const bool hidden = book.abilities[run.rule].policy == AbilityPolicy::server_only;
        return Restriction{hidden ? audience::nobody : audience::everyone};
    });
}

template <class T>
void describe_whole(MessageBuilder<Sealed<T>> message) {
    message.field("value", &Sealed<T>::value, codec<T>());
}

void show_emitted_cue(Actor actor, const Sealed<CueEvent>& cue, const Prediction& outcome) {
    show_cue(actor, cue.value, outcome);
}

void describe_components(Game& game) {
    ComponentBuilder<Abilities> system = game.component<Abilities>("Abilities");
    describe_state(system);
    restrict_state(system);
    system.in_every_class([](ClassBuilder type) {
        type.on_begin(begin_system)
            .on_end([](Actor actor, EndReason /*reason*/) { end_system(actor); })
            .on_command([](Actor actor, const Sealed<Request>& request, Step& step) {
                return serve_command(actor, request.value, step);
            })
            .on_event([](Actor actor, const Sealed<RunEvent>& news, const Prediction& outcome) {
                tell_owner(actor, news.value, outcome);
            })
            .on_event(show_emitted_cue);
    });

    ComponentBuilder<Avatar> avatar = game.component<Avatar>("Avatar");
    describe_stage(avatar.field("system", &Avatar::system), when::always);
    avatar.in_every_class([](ClassBuilder type) {
        type.on_end([](Actor actor, EndReason /*reason*/) { show_stage(actor); })
            .on_event(show_emitted_cue);
    });
}

ContextBuilder<Runtime> context_of(Game& game) {
    return game.context<Runtime>("the abilities in C++");
}

Setup& setup_of(Game& game) {
    ContextBuilder<Runtime> context = context_of(game);
    Setup& setup = context.value().setup;
    if (std::exchange(setup.described, true)) return setup;
    context.prepare(prepare).layout(layout_of).send_on_join(
        {"rules", write_join_data, read_join_data});
    describe_components(game);
    describe_whole(game.command<Sealed<Request>>("AbilityRequest"));
    describe_whole(game.event<Sealed<CueEvent>>("AbilityCue"));
    describe_whole(game.event<Sealed<RunEvent>>("AbilityRun", {.when = when::owner}));
    game.system(Phase::timers, run_timers_phase)
        .system(Phase::abilities, run_abilities_phase)
        .system(Phase::movement, run_deferred);
    return setup;
}

}  // namespace

Runtime& runtime_of(Game& game) { return context_of(game).value(); }

AbilityCode& add_code(Game& game, AbilityCode code) {
    return setup_of(game).abilities.emplace_back(std::move(code));
}

}  // namespace detail::abilities

AbilitySetup describe_abilities(Game& game) {
    return AbilitySetup(detail::abilities::setup_of(game));
}

}  // namespace ft
