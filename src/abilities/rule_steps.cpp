#include <utility>

#include "abilities/effects.hpp"
#include "abilities/requests.hpp"
#include "abilities/waits.hpp"

// An ability that is a rule's list of steps.

namespace ft::detail::abilities {
namespace {

using Kind = StepRule::Kind;

class Script {
public:
    explicit Script(Run& run)
        : run_(run), turn_(Runner::turn_of(run)), steps_(turn_.rule().steps) {}

    Next run_from(std::size_t index) {
        const bool commits_itself = std::ranges::count(steps_, Kind::commit, &StepRule::kind) != 0;
        if (turn_.run.steps_run == 1 && !commits_itself && !run_.commit()) return run_.cancel();
        while (index < steps_.size() && turn_.live() != nullptr) {
            const StepRule& step = steps_[index++];
            if (step.kind == Kind::commit && !run_.commit()) return run_.cancel();
            if (step.kind == Kind::repeat && amount(step) == forever)
                return loop_for_ever(start_of_loop(index - 1));
            if (step.kind == Kind::repeat && goes_back(step))
                return wait_on(run_, WaitKind::nothing, start_of_loop(index - 1));
            if (step.kind == Kind::wait && turn_.operation.ticks(amount(step)) == 0) continue;
            if (step.kind >= Kind::wait) return wait(step, static_cast<std::uint16_t>(index));
            act(step);
        }
        return run_.end();
    }

private:
    [[nodiscard]] double value_or(const std::optional<Magnitude>& magnitude,
                                  double otherwise) const {
        return magnitude ? turn_.price().value_of(*magnitude) : otherwise;
    }
    [[nodiscard]] double amount(const StepRule& step) const { return value_or(step.amount, 0); }

    /// Its waits may all be over at once, so it goes back only once on a tick. With nothing to
    /// count, `repeats` holds the tick on which it last did.
    Next loop_for_ever(std::uint16_t start) {
        const auto now = static_cast<std::uint32_t>(run_.tick().number) << 1 | 1;
        if (std::exchange(turn_.live()->repeats, now) != now)
            return wait_on(run_, WaitKind::nothing, start);
        turn_.live()->repeats = now + 2;
        return wait_seconds(run_, 0, start);
    }

    bool goes_back(const StepRule& step) {
        const double times = amount(step);
        std::uint32_t& repeats = turn_.live()->repeats;
        repeats = repeats + 1.0 < times ? repeats + 1 : 0;
        return repeats != 0;
    }

    [[nodiscard]] std::uint16_t start_of_loop(std::size_t index) const {
        while (index > 0 && steps_[index - 1].kind != Kind::repeat) --index;
        return static_cast<std::uint16_t>(index);
    }

    void act(const StepRule& step) {
        // Each side may see other targets.
        const Scope scope(turn_.operation);
        const std::string& name = step.name.text;
        switch (step.kind) {
            case Kind::montage: return play_montage(step);
            case Kind::spawn: run_.spawn(name); return;
            case Kind::activate: return activate(static_cast<Id>(step.name.id));
            case Kind::dash: return dash(step);
            default: break;
        }
        if (!step.to_target) return act_on(step, turn_.operation.actor);
        for (const Actor& target : run_.targets()) act_on(step, target);
        if (step.kind != Kind::cue) return;
        for (const glm::dvec3& place : run_.target().places)
            run_.cue(name, {.magnitude = amount(step), .place = place});
    }

    void act_on(const StepRule& step, const Actor& actor) {
        const std::string& name = step.name.text;
        const CueData cue{.magnitude = amount(step), .instigator = turn_.operation.actor.id()};
        if (step.kind == Kind::apply) {
            step.lasting ? run_.hold(name) : run_.apply(name, actor);
        } else if (step.kind == Kind::remove) {
            const double stacks =
                std::clamp<double>(value_or(step.amount, max_stacks), 0, max_stacks);
            ft::abilities(actor).remove({.name = name}, static_cast<std::int32_t>(stacks));
        } else if (step.kind == Kind::event) {
            ft::abilities(actor).send_event(name, {cue.magnitude, cue.instigator, run_.target()});
        } else if (step.kind == Kind::cue && step.to_target) {
            ft::abilities(actor).cue(name, cue);
        } else if (step.kind == Kind::cue) {
            step.lasting ? run_.hold_cue(name, cue) : run_.cue(name, cue);
        }
    }

    void play_montage(const StepRule& step) {
        run_.play_montage(step.name.text, {step.section.text, value_or(step.amount, 1)});
        MontageState& montage = turn_.runner.own.montage;
        if (montage.run == turn_.handle) montage.length = value_or(step.length, montage.length);
    }

    void activate(Id ability) {
        const Start start{.payload = {.target = run_.target()}};
        operate(turn_.operation.actor, [&](Operation& inner) {
            Runner runner(inner);
            if (start.payload.target == TargetData{} ||
                is_valid_target(runner, ability, start.payload.target))
                runner.activate(ability, start);
        });
    }

    void dash(const StepRule& step) {
        const double speed = amount(step) * turn_.operation.world.options().units_per_metre;
        run_.push(run_.forward() * speed, value_or(step.length, 0),
                  speed == 0 ? Force::Kind::steer : Force::Kind::replace);
    }

    Next wait(const StepRule& step, std::uint16_t next) {
        const Next awaited = wait_for(step, next);
        return step.length ? awaited || wait_seconds(run_, value_or(step.length, 0), next)
                           : awaited;
    }

    Next wait_for(const StepRule& step, std::uint16_t next) {
        const auto on = [&](WaitKind kind) {
            return wait_on(run_, kind, next, step.name.id, amount(step));
        };
        switch (step.kind) {
            case Kind::wait_press: return on(WaitKind::press);
            case Kind::wait_release: return on(WaitKind::release);
            case Kind::wait_confirm: return wait_confirm(run_, next, then_cancel);
            case Kind::wait_target: return wait_target(run_, next);
            case Kind::wait_montage: return on(WaitKind::montage);
            case Kind::wait_event: return on(WaitKind::event);
            case Kind::wait_tag: return on(WaitKind::tag);
            case Kind::wait_no_tag: return on(WaitKind::no_tag);
            case Kind::wait_above: return on(WaitKind::above);
            case Kind::wait_below: return on(WaitKind::below);
            case Kind::wait_effect: return on(WaitKind::effect);
            case Kind::wait_server: return on(WaitKind::server);
            case Kind::wait_client: return wait_client(run_, next);
            case Kind::wait_marker:
                return wait_on(run_, WaitKind::marker, next, hash_name(step.name.text));
            default: return wait_seconds(run_, amount(step), next);
        }
    }

    Run& run_;
    Turn& turn_;
    const std::vector<StepRule>& steps_;
};

}  // namespace

Next run_rule_steps(Run& run, std::size_t first) { return Script(run).run_from(first); }

}  // namespace ft::detail::abilities
