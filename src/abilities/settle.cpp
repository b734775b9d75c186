#include <utility>

#include "abilities/attributes.hpp"
#include "abilities/effects.hpp"
#include "abilities/grants.hpp"
#include "abilities/periods.hpp"
#include "abilities/runner.hpp"
#include "abilities/show.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"

// What follows from a change, up to the point where nothing more does.

namespace ft::detail::abilities {
namespace {

constexpr int max_passes = 64;

void trigger(Operation& operation, Id tag, const std::function<bool(Trigger::On)>& wanted,
             Start start) {
    for (const Id ability : operation.book.tags[tag].triggers) {
        const std::vector<Trigger>& triggers = operation.book.abilities[ability].triggers;
        const auto found = std::ranges::find_if(
            triggers, [&](const Trigger& it) { return it.tag.id == tag && wanted(it.on); });
        if (found == triggers.end() || best_grant(operation.state, ability) == GrantHandle::none)
            continue;
        start.sustained_by = found->on == Trigger::On::tag_present ? tag : no_id;
        Runner(operation).activate(ability, start);
    }
}

void react_to_attribute(const Operation& operation, const Reaction& reaction) {
    const AttributeChange change{operation.actor, operation.book.attributes.names[reaction.subject],
                                 reaction.before, reaction.after, context_of(reaction.effect)};
    for (const auto& hook : operation.runtime.setup.after_change) {
        if (hook.subject.id == reaction.subject) hook.run(change);
    }
}

void react_to_tag(Operation& operation, const Reaction& reaction) {
    const Id tag = reaction.subject;
    const TagChange change{operation.actor, operation.book.tags.names[tag],
                           static_cast<std::int32_t>(reaction.before),
                           static_cast<std::int32_t>(reaction.after)};
    for (const auto& hook : operation.runtime.setup.after_tag) {
        if (hook.subject.id == tag) hook.run(change);
    }
    if (change.before == 0 && count_of(operation.book, operation.state.tags, tag) > 0)
        trigger(operation, tag, [](Trigger::On on) { return on != Trigger::On::event; },
                {.event = tag});
}

void react_to_effect(Operation& operation, const Reaction& reaction) {
    using How = EffectChange::Kind;
    const EffectState& effect = reaction.effect;
    const EffectRule& rule = operation.book.effects[effect.rule].rule;
    if (effect.rule == grant_modifiers) return;
    if (reaction.how == How::expired || reaction.how == How::removed) {
        for (const Name& next : reaction.how == How::expired ? rule.on_expire : rule.on_remove)
            apply_follow_up(operation, next.id, effect);
    }
    const EffectChange change{operation.actor, reaction.how, rule.name.text, reaction.handle,
                              context_of(effect)};
    for (const auto& hook : operation.runtime.setup.after_effect) hook(change);
    if (reaction.how != How::applied) return;
    Runner(operation).signal(WaitKind::effect, [&](auto&, const WaitState& wait) {
        return wait.subject == effect.rule;
    });
}

void tell_followers(const Operation& operation) {
    const ActorId id = operation.actor.id();
    const auto follows = [&](const auto& entry) {
        return entry.second.instigator == id && operation.book.effects[entry.second.rule].live;
    };
    const auto is_idle = [&](const Actor& it) {
        return !it || it == operation.actor || !it.has<Abilities>() ||
               std::ranges::none_of(it.get<Abilities>().effects, follows);
    };
    std::vector<Actor> followers;
    if (!operation.authority) {
        std::ranges::remove_copy_if(operation.step().predicted(), std::back_inserter(followers),
                                    is_idle);
    } else if (const auto found = operation.runtime.followers.find(id);
               found != operation.runtime.followers.end()) {
        std::erase_if(found->second, is_idle);
        followers = found->second;
    }
    for (const Actor& follower : followers)
        operate(follower, [](Operation& theirs) { theirs.live_stale = true; });
}

void dispatch(Operation& operation, const Reaction& reaction) {
    switch (reaction.kind) {
        case Reaction::Kind::attribute: return react_to_attribute(operation, reaction);
        case Reaction::Kind::tag: return react_to_tag(operation, reaction);
        case Reaction::Kind::effect: return react_to_effect(operation, reaction);
        default: return tell_followers(operation);
    }
}

void react(Operation& operation, const Reaction& reaction) {
    if (reaction.foreseen) {
        const ScopedPredictionWindow answer(operation.step(), operation.actor);
        return dispatch(operation, reaction);
    }
    // The client lacks this reaction, so it must take none of the keys that both count.
    const ScopedPredictionWindow apart(operation.step(), PredictionKey{}, operation.actor);
    const Scope scope(operation, false);
    dispatch(operation, reaction);
}

Tick next_effect_due(const State& state, Tick now) {
    Tick due = no_tick;
    for (const auto& [handle, effect] : state.effects)
        due = std::min({due, effect.end, period_after(effect, now)});
    return due;
}

}  // namespace

void steady(Operation& operation) {
    for (int pass = 0; pass < max_passes && std::exchange(operation.tags_changed, false); ++pass) {
        review_effects(operation);
        for (const Id reader : operation.book.derived_by_code) mark_stale(operation, reader);
    }
    if (operation.live_stale || !operation.runtime.stale.empty()) refresh_attributes(operation);
    if (!operation.tags_changed && !operation.live_stale) return;
    operation.tags_changed = operation.live_stale = false;
    operation.report(
        ErrorCode::over_limit,
        "effects keep switching or changing each other in a cycle, and were left as they are");
}

void settle(Operation& operation) {
    Runner runner(operation);
    std::vector<GrantHandle> passives_tried;
    for (steady(operation); operation.actor; steady(operation)) {
        if (!operation.runtime.news.empty()) {
            tell_host(operation.runtime);
        } else if (!operation.reactions.empty()) {
            for (const Reaction& reaction : std::exchange(operation.reactions, {})) {
                if (const Effort effort(operation); effort) react(operation, reaction);
                steady(operation);
            }
        } else if (!runner.react()) {
            if (!std::exchange(operation.passives_due, false)) return;
            runner.start_passives(passives_tried);
        }
    }
}

void Runner::settle_all() {
    if (!local()) return settle(operation);
    for (const Effort effort(operation); react();) {
    }
    tell_host(operation.runtime);
}

void conclude(Operation& operation) {
    if (operation.stage_changed && operation.state.avatar) dress_avatar(operation);
    if (!operation.authority) return;
    const Tick due =
        std::min(next_effect_due(operation.state, operation.now), Runner(operation).next_due());
    operation.runtime.schedule.set_alarm(operation.actor, operation.state, due);
}

void send_event(Operation& operation, Id tag, const Payload& payload) {
    const auto hears = [&](auto&, const WaitState& wait) {
        return operation.book.is_under(tag, wait.subject);
    };
    Runner(operation).signal(WaitKind::event, hears, [&](RunState& run) {
        RunDetails& details = rewrite(run.details);
        const bool aims = payload.target != TargetData{};
        details.event = tag;
        details.payload = {payload.magnitude, payload.instigator,
                           aims ? payload.target : details.payload.target};
    });
    for (Id each = tag; each != no_id; each = operation.book.tags[each].parent)
        trigger(operation, each, [](Trigger::On on) { return on == Trigger::On::event; },
                {tag, payload});
}

}  // namespace ft::detail::abilities
