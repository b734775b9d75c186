#include "abilities/waits.hpp"

#include <fmt/format.h>

namespace ft {
namespace detail::abilities {
namespace {

Next out_of_patience(Run& run) {
    return wait_seconds(run, Runner::turn_of(run).rule().patience, then_time_out);
}

/// A step that is not described is reported, and cancels.
std::uint16_t index_of(const Turn& turn, StepName step) {
    if (step == StepName{}) return then_end;
    const std::vector<AbilityCode::Step>& steps = turn.code->steps;
    const auto found = std::ranges::find(steps, step, &AbilityCode::Step::id);
    if (found != steps.end()) return static_cast<std::uint16_t>(found - steps.begin());
    turn.operation.report(ErrorCode::bad_description,
                          "ability " + in_quotes(turn.rule().name.text) +
                              " goes on with a function that is not described as one of its steps");
    return then_cancel;
}

/// An unknown name is reported, and cancels.
Next wait_named(Run& run, WaitKind kind, const NameTable& table, std::string_view what,
                std::string_view name, StepName step, double threshold = 0) {
    const Turn& turn = Runner::turn_of(run);
    const std::optional<Id> id = look_up(turn.operation.world, table, what, name);
    return id ? wait_on(run, kind, index_of(turn, step), *id, threshold) : run.cancel();
}

}  // namespace

Next Runner::wait_for(Run& run, WaitState wait, Tick due) {
    Next next;
    next.run_ = &run;
    next.waits_[next.count_++] = wait;
    next.due_ = due;
    return next;
}

Next Runner::ending(Run& run, AbilityEnding how) {
    Next next;
    next.run_ = &run;
    next.ending_ = how;
    return next;
}

Next wait_on(Run& run, WaitKind kind, std::uint16_t step, std::uint32_t subject, double threshold) {
    return Runner::wait_for(run, {static_cast<std::uint8_t>(kind), step, subject, threshold});
}

Next wait_seconds(Run& run, double seconds, std::uint16_t step) {
    const Tick due = run.tick() + std::max(1, Runner::turn_of(run).operation.ticks(seconds));
    return Runner::wait_for(run, {static_cast<std::uint8_t>(WaitKind::time), step},
                            seconds == forever ? no_tick : due);
}

Next wait_confirm(Run& run, std::uint16_t confirmed, std::uint16_t declined) {
    return wait_on(run, WaitKind::confirm, confirmed) || wait_on(run, WaitKind::decline, declined);
}

Next wait_target(Run& run, std::uint16_t step) {
    return wait_on(run, WaitKind::target, step) || out_of_patience(run);
}

Next wait_client(Run& run, std::uint16_t step) {
    const Turn& turn = Runner::turn_of(run);
    const Actor& actor = turn.operation.actor;
    const bool predicted =
        !turn.operation.authority || actor.remote_role() == Role::autonomous_proxy;
    if (!predicted || turn.runner.local() || turn.rule().policy == AbilityPolicy::server_only)
        return wait_on(run, WaitKind::nothing, step);
    return wait_on(run, WaitKind::client, step) || out_of_patience(run);
}

}  // namespace detail::abilities

using namespace detail::abilities;

Next operator||(Next first, const Next& second) {
    if (first.ending_ || second.run_ == nullptr) return first;
    if (second.ending_ || first.run_ == nullptr) return second;
    const auto is_time = [](const WaitState& it) { return WaitKind{it.kind} == WaitKind::time; };
    for (const WaitState& wait : std::span(second.waits_).first(second.count_)) {
        // Of two times, only the earlier can ever count.
        const auto waits = std::span(first.waits_).first(first.count_);
        const auto timed = std::ranges::find_if(waits, is_time);
        if (is_time(wait) && timed != waits.end()) {
            if (second.due_ < first.due_) *timed = wait;
        } else if (first.count_ < max_waits) {
            first.waits_[first.count_++] = wait;
        } else {
            Runner::turn_of(*first.run_)
                .operation.report(ErrorCode::over_limit,
                                  fmt::format("an ability waits for at most {} things", max_waits));
            return first.run_->cancel();
        }
    }
    first.due_ = std::min(first.due_, second.due_);
    return first;
}

Next Next::or_after(const Magnitude& time, StepName step) const {
    return run_ != nullptr ? *this || run_->wait(time, step) : *this;
}

Next Run::end() { return Runner::ending(*this, AbilityEnding::ended); }
Next Run::cancel() { return Runner::ending(*this, AbilityEnding::cancelled); }
Next Run::go(StepName step) { return wait_on(*this, WaitKind::nothing, index_of(turn_, step)); }

Next Run::wait(const Magnitude& time, StepName step) {
    return wait_seconds(*this, value(time), index_of(turn_, step));
}

Next Run::wait_press(StepName step) {
    return wait_on(*this, WaitKind::press, index_of(turn_, step));
}
Next Run::wait_release(StepName step) {
    return wait_on(*this, WaitKind::release, index_of(turn_, step));
}

Next Run::wait_confirm(StepName confirmed, StepName declined) {
    return detail::abilities::wait_confirm(
        *this, index_of(turn_, confirmed),
        declined == StepName{} ? then_cancel : index_of(turn_, declined));
}

Next Run::wait_target(StepName step) {
    return detail::abilities::wait_target(*this, index_of(turn_, step));
}

Next Run::wait_event(std::string_view tag, StepName step) {
    return wait_named(*this, WaitKind::event, turn_.operation.book.tags.names, "tag", tag, step);
}

Next Run::wait_tag(std::string_view tag, StepName step) {
    return wait_named(*this, WaitKind::tag, turn_.operation.book.tags.names, "tag", tag, step);
}

Next Run::wait_no_tag(std::string_view tag, StepName step) {
    return wait_named(*this, WaitKind::no_tag, turn_.operation.book.tags.names, "tag", tag, step);
}

Next Run::wait_above(std::string_view attribute, double at_least, StepName step) {
    const NameTable& names = turn_.operation.book.attributes.names;
    return wait_named(*this, WaitKind::above, names, "attribute", attribute, step, at_least);
}

Next Run::wait_below(std::string_view attribute, double at_most, StepName step) {
    const NameTable& names = turn_.operation.book.attributes.names;
    return wait_named(*this, WaitKind::below, names, "attribute", attribute, step, at_most);
}

Next Run::wait_effect(std::string_view effect, StepName step) {
    return wait_named(*this, WaitKind::effect, turn_.operation.book.effects.names, "effect", effect,
                      step);
}

Next Run::wait_removal(EffectHandle effect, StepName step) {
    return wait_on(*this, WaitKind::removal, index_of(turn_, step),
                   static_cast<std::uint32_t>(effect));
}

Next Run::wait_montage(StepName step) {
    return wait_on(*this, WaitKind::montage, index_of(turn_, step));
}

Next Run::wait_marker(std::string_view marker, StepName step) {
    const MontageState& playing = turn_.runner.own.montage;
    NameTable markers;
    for (const auto& each : turn_.operation.book.montages[playing.rule].markers)
        markers.add(each.name.text);
    if (playing.run != turn_.handle || !look_up(turn_.operation.world, markers, "marker", marker))
        return cancel();
    return wait_on(*this, WaitKind::marker, index_of(turn_, step), hash_name(marker));
}

Next Run::wait_server(StepName step) {
    return wait_on(*this, WaitKind::server, index_of(turn_, step));
}
Next Run::wait_client(StepName step) {
    return detail::abilities::wait_client(*this, index_of(turn_, step));
}

}  // namespace ft
