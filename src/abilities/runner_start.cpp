#include "abilities/effects.hpp"
#include "abilities/grants.hpp"
#include "abilities/runner.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"
#include "abilities/veil.hpp"
#include "foretick/prediction/events.hpp"

// How a run of an ability starts, and how it ends.

namespace ft::detail::abilities {

Verdict Runner::objection(Id ability, GrantHandle grant) const {
    const Rulebook& book = operation.book;
    const State& state = operation.state;
    const AbilityRule& rule = book.abilities[ability];
    const GrantState* granted = state.grants.find(grant);
    if (granted == nullptr || !is_for(ability)) return refusal::not_granted;
    bool blocked =
        holds_any(book, state, rule.blocked_by) || holds_any(book, state, rule.cancelled_by);
    for (const auto& [handle, run] : own.runs) {
        if (run.rule == ability && rule.instancing == Instancing::one) return refusal::running;
    }
    for (const State* keeper : {&state, static_cast<const State*>(&own)}) {
        for (const auto& [handle, run] : keeper->runs) {
            const bool replaced = run.rule == ability && rule.instancing == Instancing::retrigger;
            blocked |= !replaced && book.any_under(rule.tags, book.abilities[run.rule].blocks);
        }
    }
    const Price price(operation, own, ability, *granted, operation.clock);
    if (price.check_cooldown() != Verdict::accepted) return refusal::cooldown;
    if (blocked) return refusal::blocked;
    if (!satisfies(book, state, rule.needs)) return refusal::missing_tags;
    if (own.runs.size() >= max_running_abilities) return Verdict::too_many;
    return price.check_cost();
}

Verdict Runner::activate(Id ability, const Start& start) {
    const AbilityRule& rule = operation.book.abilities[ability];
    const bool foreseen = rule.policy == AbilityPolicy::local_predicted && rule.predicted;
    std::optional<ScopedPredictionWindow> shared;
    std::optional<Scope> servers;
    if (foreseen) shared.emplace(operation.step(), operation.actor);
    if (!foreseen && !local()) servers.emplace(operation, false);

    const GrantHandle grant =
        start.grant != GrantHandle::none ? start.grant : best_grant(operation.state, ability);
    if (const Verdict verdict = objection(ability, grant); verdict != Verdict::accepted)
        return verdict;
    if (!foreseen && !local() && !operation.authority) return Verdict::accepted;
    const Effort effort(operation);
    if (!effort) return Verdict::too_many;
    cancel_for(ability);
    // What was cancelled may have taken the actor, the grant or the last place, or begun the
    // cooldown.
    if (!operation.actor) return Verdict::not_allowed;
    if (operation.state.grants.find(grant) == nullptr) return refusal::not_granted;
    if (ready_on(operation.book, own, ability) > operation.clock) return refusal::cooldown;
    if (own.runs.size() >= max_running_abilities) return Verdict::too_many;
    begin(ability, grant, start);
    return Verdict::accepted;
}

void Runner::cancel_for(Id ability) {
    // The other side may have other abilities to cancel.
    const Scope scope(operation);
    const AbilityRule& rule = operation.book.abilities[ability];
    const auto gives_way = [&](const RunState& run) {
        return (run.rule == ability && rule.instancing == Instancing::retrigger) ||
               operation.book.any_under(operation.book.abilities[run.rule].tags, rule.cancels);
    };
    for (const RunHandle handle : oldest_first(own.runs, gives_way))
        finish(handle, AbilityEnding::cancelled);
}

void Runner::begin(Id ability, GrantHandle grant, const Start& start) {
    const AbilityRule& rule = operation.book.abilities[ability];
    const GrantState& granted = *operation.state.grants.find(grant);
    // Or a client could fit any number of runs into the time that its stamps may reach back.
    const bool follows = rule.instancing != Instancing::many && operation.authority;
    const Tick began = follows ? std::max(operation.clock, granted.last_end) : operation.clock;
    RunState run{.rule = ability,
                 .grant = grant,
                 .key = {operation.step().key().current},
                 .order = next_order(own.runs),
                 .sustained_by = start.sustained_by,
                 .level = granted.level,
                 .began = began,
                 .clock = began,
                 .aimed = start.payload.target != TargetData{}};
    if (start.event != no_id || start.payload != Payload{})
        rewrite(run.details) = {{}, start.event, start.payload};
    const RunHandle handle =
        new_handle(own.runs, run.key.current, local() ? ++operation.runtime.local_serial : ability);
    own.runs[handle] = run;
    change_tags(operation, rule.owns, 1);
    steady(operation);
    if (!local()) operation.step().note("ability", rule.name.text);
    tell(handle, run, std::nullopt);
    take_step(handle, 0);
}

void Runner::finish(RunHandle handle, AbilityEnding ending, std::shared_ptr<void> object) {
    const RunState* live = own.runs.find(handle);
    if (live == nullptr) return;
    const RunState run = *live;
    std::optional<ScopedPredictionWindow> shared;
    std::optional<Scope> servers;
    if (!local() && is_foreseen(run)) shared.emplace(operation.step(), operation.actor);
    if (!local() && !shared) servers.emplace(operation, false);
    if (!is_stepped_here(run)) return;
    own.runs.erase(handle);
    tell(handle, run, ending);
    if (const AbilityCode* code = operation.runtime.code_of(run.rule);
        code != nullptr && code->on_end) {
        Turn turn(*this, handle, run);
        turn.run.clock = std::max(run.clock, operation.clock);
        if (object) turn.object = std::move(object);
        Run last(turn);
        code->on_end(turn.object.get(), last, ending);
    }
    release(handle, run, ending);
}

void Runner::release(RunHandle handle, const RunState& run, AbilityEnding ending) {
    const auto kept = [&](const EffectState& it) {
        return it.details && it.details->keeper == handle;
    };
    for (const EffectHandle effect : oldest_first(operation.state.effects, kept))
        end_effect(operation, effect, EffectChange::Kind::removed);
    change_tags(operation, operation.book.abilities[run.rule].owns, -1);
    drop_cues(operation, own, static_cast<std::uint32_t>(handle));
    steady(operation);
    operation.passives_due |= !operation.book.abilities[run.rule].blocks.empty();
    if (GrantState* grant = operation.state.grants.find(run.grant)) {
        grant->last_end = std::max(run.clock, operation.clock);
        grant->owed &= ending != AbilityEnding::ended;
    }
    if (ending == AbilityEnding::ended) return;
    if (own.montage.run == handle) {
        own.montage = {};
        operation.stage_changed = true;
    }
    const Actor avatar = avatar_of(operation.actor, operation.state);
    if (!local() && avatar.role() >= Role::autonomous_proxy && avatar.has<Mover>())
        avatar.edit<Mover>().remove_force(force_tag(handle));
}

void Runner::tell(RunHandle handle, const RunState& run, std::optional<AbilityEnding> ending) {
    const RunDetails& details = or_default(run.details);
    const RunEvent news{run.rule, handle, ending, {}, details.event, details.payload};
    if ((operation.authority || local()) && !operation.runtime.setup.on_ability.empty())
        operation.runtime.news.emplace_back(operation.actor, news);
    const Actor& actor = operation.actor;
    const bool hosted =
        operation.authority && (actor.owned_here() || actor.owner() == PlayerId::none);
    if (hosted || local() ||
        operation.book.abilities[run.rule].policy == AbilityPolicy::server_only)
        return;
    Scope scope(operation);
    scope.name(static_cast<std::uint32_t>(handle));
    actor.emit(
        Sealed<RunEvent>{veiled(actor, actor.world().find(actor.owner()), news).value_or(news)});
}

void Runner::start_passives(std::vector<GrantHandle>& tried) {
    std::vector<GrantHandle> owed;
    for (const auto& [handle, grant] : operation.state.grants) {
        const auto is_its = [&, of = handle](const auto& entry) {
            return entry.second.grant == of;
        };
        if (grant.owed && std::ranges::count(tried, handle) == 0 &&
            std::ranges::none_of(own.runs, is_its))
            owed.push_back(handle);
    }
    for (const GrantHandle handle : owed) {
        const GrantState* grant = operation.state.grants.find(handle);
        if (grant == nullptr || objection(grant->rule, handle) != Verdict::accepted) continue;
        tried.push_back(handle);
        activate(grant->rule, {.grant = handle});
    }
}

}  // namespace ft::detail::abilities
