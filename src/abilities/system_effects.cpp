#include "abilities/effects.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/stage.hpp"
#include "abilities/system.hpp"

// `AbilitySystem`: effects, cues and the montage.

namespace ft {

using namespace detail::abilities;

namespace {

/// Oldest first. None if the query names what does not exist.
std::vector<EffectHandle> find_effects(const Actor& actor, const EffectQuery& query) {
    if (!actor) return {};
    const Rulebook& book = book_of(actor);
    const std::optional<Id> named = query.name.empty() ? no_id : effect_named(actor, query.name);
    TagQuery tags = query.tags;
    if (!named || !link_in_play(runtime_of(actor), actor.world(), tags)) return {};
    const Actor system = abilities(query.instigator).actor();
    const ActorId instigator = (system ? system : query.instigator).id();
    return oldest_first(state_of(actor).effects, [&](const EffectState& effect) {
        const EffectRule& rule = book.effects[effect.rule].rule;
        const auto has = [&](std::uint32_t tag, bool exact) {
            const auto is_it = [&](const Name& it) {
                return exact ? it.id == tag : book.is_under(it.id, tag);
            };
            return std::ranges::any_of(rule.tags, is_it) || std::ranges::any_of(rule.grants, is_it);
        };
        return effect.rule != grant_modifiers && (*named == no_id || effect.rule == *named) &&
               (!instigator || effect.instigator == instigator) &&
               (query.source == Source::none ||
                or_default(effect.details).source == query.source) &&
               satisfies(tags, has);
    });
}

}  // namespace

Applied AbilitySystem::apply(std::string_view effect, const ApplyOptions& options) const {
    const std::optional<Id> id = effect_named(actor_, effect);
    return id ? apply_effect(actor_, *id, options) : Applied{};
}

bool AbilitySystem::remove(EffectHandle effect, std::int32_t stacks) const {
    bool found = false;
    operate(actor_, [&](Operation& operation) {
        found = operation.state.effects.find(effect) != nullptr;
        remove_stacks(operation, effect, stacks);
    });
    return found;
}

std::size_t AbilitySystem::remove(const EffectQuery& query, std::int32_t stacks) const {
    std::vector<EffectHandle> found;
    operate(actor_, [&](Operation& operation) {
        found = find_effects(operation.world.find(actor_.id()), query);
        for (const EffectHandle handle : found) remove_stacks(operation, handle, stacks);
    });
    return found.size();
}

std::optional<ActiveEffect> AbilitySystem::effect(EffectHandle handle) const {
    const EffectState* effect = actor_ ? state_of(actor_).effects.find(handle) : nullptr;
    if (effect == nullptr) return std::nullopt;
    ActiveEffect active{.handle = handle,
                        .name = book_of(actor_).effects.names[effect->rule],
                        .level = effect->level,
                        .stacks = effect->stacks,
                        .on = effect->on,
                        .context = context_of(*effect)};
    if (effect->end != no_tick) {
        active.time_left = duration_of(actor_, effect->end - actor_.tick());
        active.duration = duration_of(actor_, effect->duration);
    }
    return active;
}

std::vector<ActiveEffect> AbilitySystem::effects(const EffectQuery& query) const {
    std::vector<ActiveEffect> found;
    for (const EffectHandle handle : find_effects(actor_, query)) {
        if (std::optional<ActiveEffect> active = effect(handle))
            found.push_back(std::move(*active));
    }
    return found;
}

std::int32_t AbilitySystem::stacks(std::string_view effect) const {
    const std::optional<Id> id = effect_named(actor_, effect);
    if (!id) return 0;
    std::int64_t stacks = 0;
    for (const auto& [handle, active] : state_of(actor_).effects)
        stacks += active.rule == *id ? active.stacks : 0;
    return static_cast<std::int32_t>(stacks);
}

void AbilitySystem::set_time_left(EffectHandle effect, Duration left) const {
    operate(actor_, [&](Operation& operation) {
        EffectState* active = operation.state.effects.find(effect);
        if (active == nullptr) return;
        const std::int32_t ticks = operation.ticks(to_seconds(left));
        if (ticks == 0) return end_effect(operation, effect, EffectChange::Kind::expired);
        active->end = operation.now + ticks;
        if (active->duration == 0) active->duration = ticks;
    });
}

void AbilitySystem::cue(std::string_view tag, const CueData& data) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id) return;
    const auto emit = [&](Operation& operation) {
        if (is_sound(operation, data)) emit_cue(operation, {*id, Cue::Kind::burst, data});
    };
    if (actor_.role() >= Role::autonomous_proxy) return operate(actor_, emit);
    if (!actor_.world().in_tick() || !may_act(runtime_of(actor_), actor_)) return;
    State unchanged{.avatar = state_of(actor_).avatar};
    Operation rehearsal(runtime_of(actor_), actor_, unchanged, Purpose::rehearsal);
    const Scope scope(rehearsal);
    emit(rehearsal);
}

void AbilitySystem::add_cue(std::string_view tag, const CueData& data) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id) return;
    operate(actor_, [&](Operation& operation) {
        if (!is_sound(operation, data) ||
            !operation.has_room(operation.state.cues.size(), max_lasting_cues, "lasting cues"))
            return;
        detail::abilities::add_cue(operation, operation.state, {.tag = *id}, data);
        emit_cue(operation, {*id, Cue::Kind::began, data});
    });
}

void AbilitySystem::remove_cue(std::string_view tag) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id) return;
    operate(actor_, [&](Operation& operation) {
        operation.stage_changed = true;
        operation.state.cues.erase_if(
            [&](const auto& entry) { return entry.second.tag == *id && entry.second.keeper == 0; });
    });
}

namespace {

/// What this machine has of a system's stage: its own, its avatar's, and its local abilities'.
std::vector<const Stage*> stages_of(const Actor& actor) {
    std::vector<const Stage*> stages{&state_of(actor)};
    const Actor avatar = actor.world().find(state_of(actor).avatar);
    if (actor.role() < Role::autonomous_proxy && avatar.has<Avatar>())
        stages = {&avatar.get<Avatar>()};
    if (const State* locals = locals_of(actor)) stages.insert(stages.begin(), locals);
    return stages;
}

}  // namespace

bool AbilitySystem::has_cue(std::string_view tag) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    const auto is_it = [&](const auto& entry) {
        return book_of(actor_).is_under(entry.second.tag, *id);
    };
    return id && std::ranges::any_of(stages_of(actor_), [&](const Stage* stage) {
               return std::ranges::any_of(stage->cues, is_it);
           });
}

std::optional<Montage> AbilitySystem::montage() const {
    if (!actor_) return std::nullopt;
    for (const Stage* stage : stages_of(actor_)) {
        if (stage->montage.serial == 0) continue;
        return Playback(book_of(actor_), stage->montage, actor_.world().options().tick_rate)
            .at(actor_.tick());
    }
    return std::nullopt;
}

}  // namespace ft
