#include "abilities/attributes.hpp"
#include "abilities/effects.hpp"
#include "abilities/grants.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/periods.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"

namespace ft::detail::abilities {
namespace {

using Entry = std::pair<EffectHandle, EffectState>;

/// The oldest effect that `is_due`, among those newer than `order`.
Entry* next_due(Operation& operation, std::int64_t order, const auto& is_due) {
    Entry* oldest = nullptr;
    for (Entry& entry : operation.state.effects) {
        const EffectState& effect = entry.second;
        if (is_due(effect) && effect.order > order &&
            (oldest == nullptr || effect.order < oldest->second.order))
            oldest = &entry;
    }
    return oldest;
}

void run_period(Operation& operation, EffectHandle /*handle*/, EffectState& active) {
    if (!operation.authority && !operation.book.effects[active.rule].rule.predicted) return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): executing may move or end it.
    const EffectState effect = active;
    emit_cues(operation, effect, Cue::Kind::pulse, execute_effect(operation, effect));
}

void run_expiry(Operation& operation, EffectHandle handle, EffectState& active) {
    const std::optional<Stacking>& stacking = operation.book.effects[active.rule].rule.stacking;
    const Stacking::Expiry expiry = stacking ? stacking->expiry : Stacking::Expiry::clear;
    if (expiry == Stacking::Expiry::drop_one && active.stacks > 1) {
        --active.stacks;
        mark_modified(operation, active);
    } else if (expiry != Stacking::Expiry::restart) {
        return end_effect(operation, handle, EffectChange::Kind::expired);
    }
    active.end = operation.now + std::max(1, active.duration);
    ++active.turns;
}

/// What an effect does by itself has keys that follow from its handle, whoever applied it.
void run_due(Operation& operation, std::uint32_t kind, const auto& is_due,
             void (*action)(Operation&, EffectHandle, EffectState&)) {
    std::int64_t order = -1;
    while (Entry* entry = next_due(operation, order, is_due)) {
        auto& [handle, effect] = *entry;
        order = effect.order;
        const PredictionKey key =
            PredictionKey::root(PredictionKey::Origin::server, static_cast<std::uint32_t>(handle))
                .dependent(kind)
                .dependent(effect.turns + periods_by(effect, operation.now));
        const ScopedPredictionWindow window(operation.step(), key, operation.actor);
        const Effort effort(operation);
        action(operation, handle, effect);
        settle(operation);
        if (!operation.actor) return;
    }
}

void refresh_magnitudes(Operation& operation, EffectState& effect) {
    const std::vector<Modifier>& modifiers = operation.book.effects[effect.rule].rule.modifiers;
    const std::size_t count =
        std::min(modifiers.size(), or_default(effect.details).magnitudes.size());
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<double> kept = effect.details->magnitudes[i];
        if (!kept || !can_follow(operation, effect, modifiers[i].value)) continue;
        const double magnitude = evaluate(modifiers[i].value, inputs_for(operation, effect));
        if (magnitude == *kept) continue;
        rewrite(effect.details).magnitudes[i] = magnitude;
        mark_stale(operation, modifiers[i].attribute.id);
    }
}

}  // namespace

void mark_modified(Operation& operation, const EffectState& effect) {
    if (effect.period != 0) return;
    for (const Modifier& modifier : operation.book.effects[effect.rule].rule.modifiers)
        mark_stale(operation, modifier.attribute.id);
    for (const Term& term : or_default(effect.details).modifiers)
        mark_stale(operation, term.attribute);
}

void switch_effect(Operation& operation, EffectHandle handle, bool on) {
    EffectState* active = operation.state.effects.find(handle);
    if (active == nullptr || active->on == on) return;
    active->on = on;
    const EffectState effect = *active;
    const EffectRule& rule = operation.book.effects[effect.rule].rule;
    const auto audience = static_cast<Id>(rule.visible_to.id);
    const auto keeper = static_cast<std::uint32_t>(handle);
    mark_modified(operation, effect);
    change_tags(operation, rule.grants, on ? 1 : -1, {audience, effect.instigator});
    if (!on) drop_cues(operation, operation.state, keeper);
    for (const Name& tag : on ? std::span(rule.cues) : std::span<const Name>()) {
        add_cue(operation, operation.state, {static_cast<Id>(tag.id), audience, keeper},
                cue_data_of(effect, lasting_magnitude(operation, effect)));
    }
    if (rule.abilities.empty() || !operation.real()) return;
    on ? grant_from_effect(operation, handle, effect) : revoke_from_effect(operation, handle);
}

void note_effect(Operation& operation, EffectChange::Kind how, EffectHandle handle,
                 const EffectState& effect) {
    const EffectRule& rule = operation.book.effects[effect.rule].rule;
    const bool heard = !operation.runtime.setup.after_effect.empty() ||
                       !operation.state.runs.empty() || !rule.on_expire.empty() ||
                       !rule.on_remove.empty();
    if (!heard || !operation.real()) return;
    operation.reactions.push_back(
        {.kind = Reaction::Kind::effect, .how = how, .handle = handle, .effect = effect});
}

void end_effect(Operation& operation, EffectHandle handle, EffectChange::Kind how) {
    switch_effect(operation, handle, false);
    const EffectState* active = operation.state.effects.find(handle);
    if (active == nullptr) return;
    note_effect(operation, how, handle, *active);
    operation.state.effects.erase(handle);
}

void remove_stacks(Operation& operation, EffectHandle handle, std::int32_t stacks) {
    EffectState* active = operation.state.effects.find(handle);
    if (active == nullptr || stacks <= 0) return;
    if (stacks >= active->stacks) return end_effect(operation, handle, EffectChange::Kind::removed);
    active->stacks -= stacks;
    mark_modified(operation, *active);
}

void review_effects(Operation& operation) {
    const Rulebook& book = operation.book;
    const auto reads_tags = [&](const EffectState& it) { return book.effects[it.rule].reads_tags; };
    for (const EffectHandle handle : oldest_first(operation.state.effects, reads_tags)) {
        const EffectState* effect = operation.state.effects.find(handle);
        if (effect == nullptr) continue;
        const EffectEntry& entry = book.effects[effect->rule];
        const EffectRule& rule = entry.rule;
        operation.live_stale |= entry.live;
        mark_modified(operation, *effect);
        if (!rule.removed_when.empty() && satisfies(book, operation.state, rule.removed_when)) {
            end_effect(operation, handle, EffectChange::Kind::removed);
        } else {
            switch_effect(operation, handle, satisfies(book, operation.state, rule.active_while));
        }
    }
}

bool can_follow(const Operation& operation, const EffectState& effect, const Magnitude& magnitude) {
    if (magnitude.snapshot || !(magnitude.attribute || magnitude.code)) return false;
    if (effect.instigator == ActorId{} || (magnitude.attribute && magnitude.of == Party::target))
        return true;
    return operation.world.find(effect.instigator).role() >= Role::autonomous_proxy;
}

void refresh_live_magnitudes(Operation& operation) {
    for (auto& [handle, effect] : operation.state.effects) {
        if (operation.book.effects[effect.rule].live) refresh_magnitudes(operation, effect);
    }
}

void run_effect_timers(Operation& operation) {
    const Tick now = operation.now;
    const auto pulses = [now](const EffectState& it) {
        return period_after(it, now - 1) == now && it.on && now <= it.end;
    };
    run_due(operation, 0, pulses, run_period);
    run_due(operation, 1, [now](const EffectState& it) { return it.end <= now; }, run_expiry);
}

}  // namespace ft::detail::abilities
