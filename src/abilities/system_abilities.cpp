#include <cmath>

#include "abilities/effects.hpp"
#include "abilities/grants.hpp"
#include "abilities/requests.hpp"
#include "abilities/system.hpp"
#include "abilities/wire.hpp"

// `AbilitySystem`: grants, cooldowns and requests.

namespace ft {

using namespace detail::abilities;

namespace {

std::optional<Id> input_named(const Actor& actor, std::string_view name) {
    return actor ? look_up(actor.world(), book_of(actor).inputs, "ability or input", name)
                 : std::nullopt;
}

std::optional<Id> cooldown_named(const Actor& actor, std::string_view name) {
    return actor ? look_up(actor.world(), book_of(actor).cooldowns, "ability or shared cooldown",
                           name)
                 : std::nullopt;
}

bool is_local(const Actor& actor, Id ability) {
    return book_of(actor).abilities[ability].policy == AbilityPolicy::local_only;
}

const State& keeper_of(const Actor& actor, Id ability) {
    const State* locals = is_local(actor, ability) ? locals_of(actor) : nullptr;
    return locals != nullptr ? *locals : state_of(actor);
}

Prediction request(const Actor& actor, Request::Kind kind, std::optional<Id> subject,
                   const TargetData& target = {}) {
    if (!actor) return Prediction::decided(Verdict::not_allowed);
    if (!subject) return Prediction::decided(refusal::not_granted);
    // Not through a view, whose state may be older.
    return make_request(actor.world().find(actor.id()), {kind, *subject, 0, target});
}

bool is_sound_level(const Operation& operation, double level) {
    if (!std::isfinite(level))
        operation.report(ErrorCode::bad_argument, "an ability's level is not finite");
    return std::isfinite(level);
}

GrantHandle grant_with(Operation& operation, GrantState grant, const GrantOptions& options) {
    EffectState carrier{.rule = grant_modifiers, .level = grant.level};
    if (options.source != Source::none) rewrite(carrier.details).source = options.source;
    if (!add_callers_part(operation, carrier, options.values, {})) return GrantHandle::none;
    grant.details = carrier.details;
    if (!add_callers_part(operation, carrier, {}, options.modifiers)) return GrantHandle::none;
    const GrantHandle handle = add_grant(operation, grant, operation.step().key().current);
    if (handle == GrantHandle::none || options.modifiers.empty()) return handle;
    const EffectHandle modifiers = apply_effect(operation, carrier).handle;
    operation.state.grants[handle].modifiers = modifiers;
    return handle;
}

void set_time(Operation& operation, State& keeper, Id cooldown, Duration left) {
    const std::int32_t ticks = operation.ticks(to_seconds(left));
    CooldownState& state = keeper.cooldowns[cooldown];
    if (state.length == 0) state.length = ticks;
    const std::int64_t later_charges =
        state.length > 0 ? (state.full - operation.now - 1) / state.length : 0;
    const std::int64_t most_later = ticks > 0 ? charges_of(operation.book, cooldown) - 1 : 0;
    state.full = operation.now + ticks +
                 std::clamp<std::int64_t>(later_charges, 0, most_later) * state.length;
}

}  // namespace

std::string to_string(Verdict verdict) {
    constexpr std::pair<Verdict, const char*> words[]{
        {Verdict::accepted, "accepted"},
        {Verdict::rejected, "rejected"},
        {refusal::not_granted, "not granted"},
        {refusal::running, "running already"},
        {refusal::cooldown, "on cooldown"},
        {refusal::cost, "cannot pay the cost"},
        {refusal::missing_tags, "lacks a required tag"},
        {refusal::blocked, "blocked"},
        {refusal::security, "not for a client to ask"},
        {refusal::bad_target, "impossible target"},
        {refusal::not_running, "not running"},
        {Verdict::not_allowed, "not allowed"},
        {Verdict::base_rejected, "its base was rejected"},
        {Verdict::too_late, "too late"},
        {Verdict::too_many, "too many at once"},
        {Verdict::disconnected, "disconnected"},
        {Verdict::mispredicted, "mispredicted"}};
    const auto* found = std::ranges::find(words, verdict, &std::pair<Verdict, const char*>::first);
    return found != std::end(words) ? found->second
                                    : "reason " + std::to_string(static_cast<int>(verdict));
}

GrantHandle AbilitySystem::grant(std::string_view ability, const GrantOptions& options) const {
    const std::optional<Id> id = ability_named(actor_, ability);
    if (!id) return GrantHandle::none;
    const std::optional<Id> input = options.input.empty()
                                        ? static_cast<Id>(book_of(actor_).abilities[*id].input.id)
                                        : input_named(actor_, options.input);
    GrantHandle handle = GrantHandle::none;
    operate(actor_, [&](Operation& operation) {
        if (input && is_sound_level(operation, options.level))
            handle = grant_with(operation, {.rule = *id, .input = *input, .level = options.level},
                                options);
    });
    return handle;
}

void AbilitySystem::revoke(GrantHandle grant) const {
    operate(actor_, [&](Operation& operation) { revoke_grant(operation, grant); });
}

void AbilitySystem::set_level(GrantHandle grant, double level) const {
    operate(actor_, [&](Operation& operation) {
        GrantState* granted = operation.state.grants.find(grant);
        if (granted != nullptr && is_sound_level(operation, level)) granted->level = level;
    });
}

std::vector<GrantedAbility> AbilitySystem::granted() const {
    std::vector<GrantedAbility> all;
    if (!actor_) return all;
    for (const auto& [handle, grant] : state_of(actor_).grants) {
        all.push_back({handle, book_of(actor_).abilities.names[grant.rule], grant.level,
                       or_default(grant.details).source});
    }
    std::ranges::stable_sort(all, {}, &GrantedAbility::name);
    return all;
}

void AbilitySystem::remove_source(Source source) const {
    if (source == Source::none) return;
    operate(actor_, [&](Operation& operation) {
        const auto is_its = [&](const auto& it) { return or_default(it.details).source == source; };
        for (const EffectHandle effect : oldest_first(operation.state.effects, is_its))
            end_effect(operation, effect, EffectChange::Kind::removed);
        operation.state.grants.erase_if([&](const auto& entry) { return is_its(entry.second); });
    });
}

Cooldown AbilitySystem::cooldown(std::string_view name) const {
    const std::optional<Id> id = cooldown_named(actor_, name);
    if (!id) return {};
    const Rulebook& book = book_of(actor_);
    const State& keeper = keeper_of(actor_, *id);
    const Tick now = actor_.tick();
    Tick ready = ready_on(book, keeper, *id);
    for (const Amount& shared : book.abilities[*id].shared_cooldowns)
        ready = std::max(ready, ready_on(book, keeper, shared.name.id));
    Cooldown cooldown{.left = duration_of(actor_, ready - now), .charges = charges_of(book, *id)};
    const CooldownState* own = keeper.cooldowns.find(*id);
    if (own == nullptr || own->length <= 0) return cooldown;
    cooldown.length = duration_of(actor_, own->length);
    if (own->full <= now) return cooldown;
    const std::int64_t later =
        std::min<std::int64_t>((own->full - now - 1) / own->length, cooldown.charges - 1);
    cooldown.next_charge = duration_of(actor_, own->full - now - later * own->length);
    cooldown.charges -= static_cast<std::int32_t>(later + 1);
    return cooldown;
}

void AbilitySystem::set_cooldown(std::string_view name, Duration left) const {
    const std::optional<Id> id = cooldown_named(actor_, name);
    if (!id) return;
    if (is_local(actor_, *id))
        return with_locals(actor_, [&](Runner& it) { set_time(it.operation, it.own, *id, left); });
    operate(actor_, [&](Operation& operation) { set_time(operation, operation.state, *id, left); });
}

Verdict AbilitySystem::can_activate(std::string_view ability) const {
    const std::optional<Id> id = ability_named(actor_, ability);
    if (!id) return refusal::not_granted;
    // NOLINTBEGIN(cppcoreguidelines-pro-type-const-cast): an objection only reads.
    Operation operation(runtime_of(actor_), actor_, const_cast<State&>(state_of(actor_)));
    State no_locals;
    const State* locals = locals_of(actor_);
    State& local = locals != nullptr ? const_cast<State&>(*locals) : no_locals;
    // NOLINTEND(cppcoreguidelines-pro-type-const-cast)
    if (!operation.authority && !operation.world.in_tick()) {
        operation.clock = operation.now + 1;
        const bool refused = reserves(operation.book.abilities[*id].security,
                                      AbilitySecurity::server_only_execution);
        if (refused && !is_local(actor_, *id)) return refusal::security;
    }
    return Runner(operation, is_local(actor_, *id) ? local : operation.state)
        .objection(*id, best_grant(operation.state, *id));
}

Prediction AbilitySystem::activate(std::string_view ability, const TargetData& target) const {
    return request(actor_, Request::Kind::activate, ability_named(actor_, ability), target);
}

Prediction AbilitySystem::activate_by_tag(std::string_view tag, const TargetData& target) const {
    return request(actor_, Request::Kind::activate_by_tag, tag_named(actor_, tag), target);
}

Prediction AbilitySystem::press(std::string_view input, const TargetData& target) const {
    return request(actor_, Request::Kind::press, input_named(actor_, input), target);
}

Prediction AbilitySystem::release(std::string_view input) const {
    return request(actor_, Request::Kind::release, input_named(actor_, input));
}

Prediction AbilitySystem::confirm() const { return request(actor_, Request::Kind::confirm, 0); }
Prediction AbilitySystem::decline() const { return request(actor_, Request::Kind::decline, 0); }

Prediction AbilitySystem::send_target(std::string_view ability, const TargetData& target) const {
    return request(actor_, Request::Kind::target, ability_named(actor_, ability), target);
}

Prediction AbilitySystem::end(std::string_view ability) const {
    return request(actor_, Request::Kind::end, ability_named(actor_, ability));
}

Prediction AbilitySystem::cancel(std::string_view ability) const {
    return request(actor_, Request::Kind::cancel, ability_named(actor_, ability));
}

bool AbilitySystem::active(std::string_view ability) const {
    const std::optional<Id> id = ability_named(actor_, ability);
    return id && std::ranges::any_of(keeper_of(actor_, *id).runs,
                                     [&](const auto& entry) { return entry.second.rule == *id; });
}

void AbilitySystem::send_event(std::string_view tag, const Payload& payload) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id) return;
    operate(actor_, [&](Operation& operation) {
        const std::string fault = fault_in(payload.target);
        if (fault.empty()) return detail::abilities::send_event(operation, *id, payload);
        operation.report(ErrorCode::bad_argument,
                         "the target data of an event was refused: " + fault);
    });
}

}  // namespace ft
