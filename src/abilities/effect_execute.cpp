#include <utility>

#include "abilities/attributes.hpp"
#include "abilities/effects.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/modifiers.hpp"
#include "abilities/stage.hpp"

namespace ft::detail::abilities {
namespace {

/// One execution of an instant or a periodic effect.
class Executor {
public:
    Executor(Operation& operation, const EffectState& effect)
        : operation_(operation),
          effect_(effect),
          outer_(std::exchange(operation.executing, &effect)) {}
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor() { operation_.executing = outer_; }

    double run() {
        const EffectRule& rule = operation_.book.effects[effect_.rule].rule;
        for (std::size_t i = 0; i < rule.modifiers.size(); ++i) run_modifier(rule.modifiers[i], i);
        for (const Term& term : or_default(effect_.details).modifiers)
            change(term.attribute, term.op, with_stacks(term.op, term.value, effect_.stacks));
        for (const ExecutionRule& execution : rule.executions) run_execution(execution);
        return first_.value_or(effect_.level);
    }

private:
    void change(std::uint32_t attribute, Op op, double magnitude) {
        if (!first_) first_ = magnitude;
        change_base(operation_, static_cast<Id>(attribute), op, magnitude);
    }

    void run_modifier(const Modifier& modifier, std::size_t index) {
        std::optional<double> magnitude = magnitude_of(operation_, effect_, index);
        if (!magnitude) return;
        if (can_follow(operation_, effect_, modifier.value))
            magnitude = evaluate(modifier.value, inputs_for(operation_, effect_));
        change(modifier.attribute.id, modifier.op,
               with_stacks(modifier.op, *magnitude, effect_.stacks));
    }

    void run_execution(const ExecutionRule& rule) {
        const Scope scope(operation_, rule.predicted);
        if (!rule.predicted && !operation_.authority) return;
        const auto* code = operation_.runtime.setup.executions.find(rule.code.text);
        if (code == nullptr) {
            return operation_.report(ErrorCode::bad_argument,
                                     "this build has no execution " + in_quotes(rule.code.text));
        }
        Outputs outputs;
        {
            const Calculating calculating(operation_.runtime);
            const Inputs inputs = inputs_for(operation_, effect_);
            Execution execution(inputs, outputs);
            (*code)(execution);
        }
        for (const Term& term : outputs.changes) change(term.attribute, term.op, term.value);
        for (const Id next : outputs.effects) apply_follow_up(operation_, next, effect_);
    }

    Operation& operation_;
    const EffectState& effect_;
    const EffectState* outer_;
    std::optional<double> first_;
};

}  // namespace

double execute_effect(Operation& operation, const EffectState& effect) {
    return Executor(operation, effect).run();
}

double lasting_magnitude(const Operation& operation, const EffectState& effect) {
    const bool modifies = !operation.book.effects[effect.rule].rule.modifiers.empty();
    return modifies ? magnitude_of(operation, effect, 0).value_or(0) : effect.level;
}

CueData cue_data_of(const EffectState& effect, double magnitude) {
    const EffectDetails& details = or_default(effect.details);
    CueData data{.magnitude = magnitude, .instigator = effect.instigator, .data = details.data};
    if (details.hit) {
        data.place = details.hit->point;
        data.normal = details.hit->normal;
    }
    return data;
}

void emit_cues(Operation& operation, const EffectState& effect, Cue::Kind kind, double magnitude) {
    const EffectRule& rule = operation.book.effects[effect.rule].rule;
    for (const Name& tag : rule.cues) {
        emit_cue(operation, {static_cast<Id>(tag.id), kind, cue_data_of(effect, magnitude)},
                 static_cast<Id>(rule.visible_to.id));
    }
}

}  // namespace ft::detail::abilities
