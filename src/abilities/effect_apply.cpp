#include "abilities/attributes.hpp"
#include "abilities/audience.hpp"
#include "abilities/effects.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/periods.hpp"
#include "abilities/tags.hpp"

namespace ft::detail::abilities {
namespace {

using Outcome = Applied::Outcome;

/// Sets the rolls of effects apart from those of abilities.
constexpr std::uint32_t effect_rolls = 1U << 16;

/// One application of an effect.
class Application {
public:
    Application(Operation& operation, EffectState effect)
        : operation_(operation),
          book_(operation.book),
          entry_(book_.effects[effect.rule]),
          rule_(entry_.rule),
          effect_(std::move(effect)),
          instigator_(operation.world.find(effect_.instigator)) {}

    Applied run() {
        const bool foreseen = is_foreseen();
        const Scope scope(operation_, foreseen);
        if (!foreseen && !operation_.authority) return {Outcome::left_to_server};
        const Effort effort(operation_);
        if (!effort) return {};
        work_out_values();
        if (const Outcome refusal = admit(foreseen); refusal != Outcome::applied) return {refusal};
        work_out_magnitudes();
        const Applied applied = take_effect();
        if (!applied) return applied;
        if (operation_.real() && is_own()) operation_.step().note("effect", rule_.name.text);
        emit_cues(operation_, effect_, rule_.duration ? Cue::Kind::began : Cue::Kind::burst,
                  magnitude_);
        note_effect(operation_, EffectChange::Kind::applied, applied.handle, effect_);
        for (const Name& next : rule_.on_apply) apply_follow_up(operation_, next.id, effect_);
        return applied;
    }

private:
    /// Whether it is a player's doing to an actor of the same player.
    [[nodiscard]] bool is_own() const {
        return operation_.real() &&
               (!instigator_ || instigator_.owner() == operation_.actor.owner());
    }

    [[nodiscard]] bool is_foreseen() const {
        const bool on_others = operation_.runtime.setup.options.predict_on_others && !rule_.chance;
        return rule_.predicted && (is_own() || on_others) &&
               is_predictable(operation_, static_cast<Id>(rule_.visible_to.id), effect_.instigator);
    }

    [[nodiscard]] double value_of(const Magnitude& magnitude) const {
        return evaluate(magnitude, inputs_for(operation_, effect_));
    }

    [[nodiscard]] bool is_one_of(const EffectRule& other, const Names& tags) const {
        return book_.any_under(other.tags, tags) || book_.any_under(other.grants, tags);
    }

    Outcome admit(bool foreseen) {
        const Inputs inputs = inputs_for(operation_, effect_);
        const bool removed_at_once =
            !rule_.removed_when.empty() && satisfies(book_, inputs.target, rule_.removed_when);
        if (removed_at_once || !satisfies(book_, inputs.target, rule_.needs) ||
            !satisfies(book_, inputs.instigator, rule_.needs_of_instigator))
            return Outcome::unmet;
        for (const auto& [handle, active] : operation_.state.effects) {
            if (!active.on || !is_one_of(rule_, book_.effects[active.rule].rule.immune_to))
                continue;
            note_effect(operation_, EffectChange::Kind::immune, EffectHandle::none, effect_);
            return Outcome::immune;
        }
        if (!rule_.chance) return Outcome::applied;
        const double roll = foreseen ? predicted_roll(operation_.state, effect_rolls | effect_.rule)
                                     : operation_.world.secret_roll();
        return roll < value_of(*rule_.chance) ? Outcome::applied : Outcome::unlucky;
    }

    void work_out_values() {
        for (const Amount& amount : rule_.values) {
            if (find_value(or_default(effect_.details), amount.name.id) != nullptr) continue;
            const Value value{amount.name.id, value_of(amount.value)};
            rewrite(effect_.details).values.push_back(value);
        }
    }

    void work_out_magnitudes() {
        if (!entry_.varies) return;
        std::vector<std::optional<double>> magnitudes;
        const Inputs inputs = inputs_for(operation_, effect_);
        for (const Modifier& modifier : rule_.modifiers) {
            const bool counts = satisfies(book_, inputs.instigator, modifier.when_instigator);
            magnitudes.push_back(counts ? std::optional(evaluate(modifier.value, inputs))
                                        : std::nullopt);
        }
        rewrite(effect_.details).magnitudes = std::move(magnitudes);
    }

    /// In a window of its own, since it depends on effects that a client may not know of.
    Applied take_effect() {
        const Scope scope(operation_);
        const EffectHandle stack = find_stack();
        if (rule_.duration) set_times();
        if (stack != EffectHandle::none && !overflow(stack)) return {Outcome::overflowed};
        remove_others(stack);
        if (!rule_.duration) {
            steady(operation_);
            magnitude_ = execute_effect(operation_, effect_);
            return {Outcome::applied};
        }
        const bool stacks = operation_.state.effects.find(stack) != nullptr;
        const EffectHandle handle = stacks ? add_stacks(stack) : begin();
        steady(operation_);
        magnitude_ = lasting_magnitude(operation_, effect_);
        const EffectState* active = operation_.state.effects.find(handle);
        if (!stacks && active != nullptr && active->on && rule_.period && rule_.execute_on_apply)
            execute_effect(operation_, EffectState(*active));
        return {handle != EffectHandle::none ? Outcome::applied : Outcome::failed, handle};
    }

    [[nodiscard]] EffectHandle find_stack() const {
        if (!rule_.stacking) return EffectHandle::none;
        for (const auto& [handle, active] : operation_.state.effects) {
            const bool shared = rule_.stacking->by == Party::target;
            if (active.rule == effect_.rule && (shared || active.instigator == effect_.instigator))
                return handle;
        }
        return EffectHandle::none;
    }

    void set_times() {
        const double seconds = value_of(*rule_.duration);
        if (seconds != forever) {
            effect_.duration = std::max(1, operation_.ticks(seconds));
            effect_.end = operation_.now + effect_.duration;
        }
        if (!rule_.period) return;
        effect_.period = std::max(1, operation_.ticks(value_of(*rule_.period)));
        effect_.first_period = operation_.now + effect_.period;
    }

    /// Returns whether the application goes on.
    bool overflow(EffectHandle stack) {
        const Stacking& stacking = *rule_.stacking;
        if (operation_.state.effects.find(stack)->stacks < stacking.limit) return true;
        for (const Name& next : stacking.overflow) apply_follow_up(operation_, next.id, effect_);
        if (stacking.clear_on_overflow) end_effect(operation_, stack, EffectChange::Kind::removed);
        steady(operation_);
        return !stacking.deny_overflow && !stacking.clear_on_overflow;
    }

    void remove_others(EffectHandle spared) {
        if (rule_.removes.empty()) return;
        const auto named = [&](const EffectState& active) {
            return is_one_of(book_.effects[active.rule].rule, rule_.removes);
        };
        for (const EffectHandle handle : oldest_first(operation_.state.effects, named)) {
            if (handle != spared) end_effect(operation_, handle, EffectChange::Kind::removed);
        }
    }

    EffectHandle begin() {
        auto& effects = operation_.state.effects;
        if (!operation_.has_room(effects.size(), max_active_effects, "active effects"))
            return EffectHandle::none;
        // Two players' keys may be equal.
        const EffectHandle handle = new_handle(effects, operation_.step().key().current,
                                               static_cast<std::uint64_t>(instigator_.owner()));
        effect_.order = next_order(effects);
        effect_.stacks =
            rule_.stacking ? std::min(effect_.stacks, rule_.stacking->limit) : effect_.stacks;
        effects[handle] = effect_;
        switch_effect(operation_, handle, satisfies(book_, operation_.state, rule_.active_while));
        follow_instigator();
        return handle;
    }

    /// The stack takes the newest application's level, magnitudes and context.
    EffectHandle add_stacks(EffectHandle handle) {
        const Stacking& stacking = *rule_.stacking;
        EffectState& stack = *operation_.state.effects.find(handle);
        const EffectState old = stack;
        stack = effect_;
        stack.on = old.on;
        stack.order = old.order;

        stack.stacks = std::min(stacking.limit, old.stacks + effect_.stacks);
        if (stacking.duration == Stacking::Timer::keep) {
            stack.end = old.end;
            stack.duration = old.duration;
        } else if (stacking.duration == Stacking::Timer::extend && stack.end != no_tick) {
            stack.end = std::min(no_tick, old.end + stack.duration);
        }
        carry_periods_over(old, stack);
        mark_modified(operation_, old);
        mark_modified(operation_, stack);
        if (old.on && old.instigator != effect_.instigator) take_over(handle, old.instigator);
        follow_instigator();
        return handle;
    }

    /// Who may see a stack's tags and cues can depend on its instigator.
    void take_over(EffectHandle handle, ActorId from) {
        const auto audience = static_cast<Id>(rule_.visible_to.id);
        change_tags(operation_, rule_.grants, 1, {audience, effect_.instigator});
        change_tags(operation_, rule_.grants, -1, {audience, from});
        for (auto& [id, cue] : operation_.state.cues) {
            if (cue.keeper != static_cast<std::uint32_t>(handle)) continue;
            rewrite(cue.data) = cue_data_of(effect_, lasting_magnitude(operation_, effect_));
            operation_.stage_changed = true;
        }
    }

    void carry_periods_over(const EffectState& old, EffectState& stack) const {
        const bool keeps = !rule_.stacking.value_or(Stacking{}).restart_period;
        const bool unchanged = keeps && stack.period == old.period;
        stack.turns = old.turns + (unchanged ? 0 : periods_by(old, operation_.now));
        if (keeps)
            stack.first_period = unchanged ? old.first_period : period_after(old, operation_.now);
    }

    void follow_instigator() {
        if (!entry_.live || !operation_.authority || !instigator_ ||
            instigator_ == operation_.actor)
            return;
        std::vector<Actor>& followers = operation_.runtime.followers[instigator_.id()];
        std::erase_if(followers, [&](const Actor& it) { return !it || it == operation_.actor; });
        followers.push_back(operation_.actor);
    }

    Operation& operation_;
    const Rulebook& book_;
    const EffectEntry& entry_;
    const EffectRule& rule_;
    EffectState effect_;
    Actor instigator_;
    double magnitude_ = 0;
};

}  // namespace

Applied apply_effect(Operation& operation, EffectState effect) {
    return Application(operation, std::move(effect)).run();
}

void apply_follow_up(Operation& operation, std::uint32_t rule, const EffectState& cause) {
    EffectState effect{
        .rule = static_cast<Id>(rule), .level = cause.level, .instigator = cause.instigator};
    if (cause.details) {
        const EffectDetails& from = *cause.details;
        rewrite(effect.details) = {{},       from.values, {},         from.cause,
                                   from.hit, from.data,   from.source};
    }
    apply_effect(operation, std::move(effect));
}

}  // namespace ft::detail::abilities
