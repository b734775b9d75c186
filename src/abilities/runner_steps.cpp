#include <fmt/format.h>

#include <utility>

#include "abilities/attributes.hpp"
#include "abilities/runner.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"
#include "foretick/prediction/events.hpp"

// How a run goes from step to step.

namespace ft::detail::abilities {
namespace {

/// Keeps the keys of later steps apart from those of what the first step does.
constexpr std::uint32_t first_step_ordinal = 1U << 28;
/// Likewise for the reactions to a step that time has brought on.
constexpr std::uint32_t first_reaction_ordinal = 1U << 29;

std::span<const WaitState> waits_of(const RunState& run) {
    return std::span(run.waits).first(run.wait_count);
}

bool is(const WaitState& wait, WaitKind kind) {
    return wait.kind == static_cast<std::uint8_t>(kind);
}

/// Whether it waits for a marker, and has made no provision for the loss of its montage.
bool needs_its_montage(const RunState& run) {
    const auto awaits = [&](WaitKind kind) {
        return std::ranges::any_of(waits_of(run), [&](const auto& wait) { return is(wait, kind); });
    };
    return awaits(WaitKind::marker) && !awaits(WaitKind::montage) && !awaits(WaitKind::time);
}

/// False after reporting that they do not fit.
bool save_members(const Turn& turn, RunState& run) {
    if (turn.code == nullptr || turn.code->members.parts.empty()) return true;
    BitWriter out;
    const bool whole = write_struct(turn.code->members, turn.object.get(), out);
    const bool fits = out.bytes().size() <= max_member_bytes;
    if (!whole || !fits) {
        const std::string name = in_quotes(turn.rule().name.text);
        turn.operation.report(
            fits ? ErrorCode::out_of_range : ErrorCode::over_limit,
            fits ? fmt::format("a member of ability {} was clamped or cut", name)
                 : fmt::format("ability {} was cancelled: its members take more than {} bytes",
                               name, max_member_bytes));
    }
    if (fits && !std::ranges::equal(out.bytes(), or_default(run.details).members))
        rewrite(run.details).members.assign(out.bytes().begin(), out.bytes().end());
    return fits;
}

}  // namespace

Turn::Turn(Runner& taker, RunHandle taken, RunState state)
    : runner(taker),
      operation(taker.operation),
      outer(std::exchange(operation.runtime.turn, this)),
      handle(taken),
      run(std::move(state)),
      code(operation.runtime.code_of(run.rule)),
      object(code != nullptr ? code->make() : nullptr) {
    if (const GrantState* granted = operation.state.grants.find(run.grant)) grant = *granted;
    grant.level = run.level;
    if (code == nullptr || or_default(run.details).members.empty()) return;
    BitReader in(run.details->members);
    read_struct(code->members, object.get(), in);
}

RunState* Turn::live() const { return runner.own.runs.find(handle); }

Price Turn::price() const { return {operation, runner.own, run.rule, grant, run.clock}; }

bool Runner::is_stepped_here(const RunState& run) const {
    return operation.authority || local() || operation.book.abilities[run.rule].predicted;
}

bool Runner::is_foreseen(const RunState& run) const {
    const AbilityRule& rule = operation.book.abilities[run.rule];
    return rule.predicted && rule.policy != AbilityPolicy::server_only;
}

void Runner::take_step(RunHandle handle, std::uint16_t step) {
    RunState* run = own.runs.find(handle);
    if (run == nullptr) return;
    const AbilityCode* code = operation.runtime.code_of(run->rule);
    if (code != nullptr)
        run->repeats = run->steps_run > 0 && run->step == step ? run->repeats + 1 : 0;
    run->step = step;
    ++run->steps_run;
    Turn turn(*this, handle, *run);
    Run facade(turn);
    if (code == nullptr) return go_on(turn, run_rule_steps(facade, step));
    go_on(turn, step < code->steps.size() ? code->steps[step].run(turn.object.get(), facade)
                                          : ending(facade, AbilityEnding::cancelled));
}

void Runner::go_on(Turn& turn, const Next& next) {
    RunState* run = turn.live();
    if (run == nullptr) return;
    if (next.ending_ || next.count_ == 0)
        return finish(turn.handle, next.ending_.value_or(AbilityEnding::ended), turn.object);
    if (!save_members(turn, *run))
        return finish(turn.handle, AbilityEnding::cancelled, turn.object);
    run->waits = next.waits_;
    run->wait_count = static_cast<std::uint8_t>(next.count_);
    run->due = next.due_;
    const auto for_client = [](const WaitState& wait) { return is(wait, WaitKind::client); };
    if (std::ranges::any_of(waits_of(*run), for_client))
        operation.actor.emit(Sealed<RunEvent>{
            {.ability = run->rule, .run = turn.handle, .awaited = run->steps_run}});
}

void Runner::resume(RunHandle handle, WaitState wait) {
    RunState& run = *own.runs.find(handle);
    run.waits = {};
    run.wait_count = 0;
    run.due = no_tick;
    run.clock = std::max(run.clock, operation.clock);
    if (is(wait, WaitKind::target)) run.aimed = false;

    std::optional<ScopedPredictionWindow> shared;
    std::optional<Scope> servers;
    if (is_foreseen(run) && !is(wait, WaitKind::server)) {
        const PredictionKey key = run.key.dependent(first_step_ordinal + run.steps_run);
        if (!local()) shared.emplace(operation.step(), key, operation.actor);
    } else if (!local()) {
        servers.emplace(operation, false);
    }
    const Effort effort(operation);
    if (!effort || wait.step == then_cancel) return finish(handle, AbilityEnding::cancelled);
    if (wait.step == then_time_out) return finish(handle, AbilityEnding::timed_out);
    wait.step == then_end ? finish(handle, AbilityEnding::ended) : take_step(handle, wait.step);
}

bool Runner::signal(WaitKind kind,
                    const std::function<bool(const RunState&, const WaitState&)>& fits,
                    const std::function<void(RunState&)>& prepare) {
    // A run that an earlier one resumes, and that then waits for this again, is past it.
    std::vector<std::tuple<std::uint32_t, RunHandle, std::uint32_t, WaitState>> woken;
    for (const auto& [handle, run] : own.runs) {
        const auto waits = waits_of(run);
        const auto wait = std::ranges::find_if(
            waits, [&, &of = run](const WaitState& it) { return is(it, kind) && fits(of, it); });
        if (wait != waits.end()) woken.emplace_back(run.order, handle, run.steps_run, *wait);
    }
    std::ranges::sort(woken, {}, [](const auto& each) { return std::get<0>(each); });
    for (const auto& [order, handle, steps_run, wait] : woken) {
        RunState* run = own.runs.find(handle);
        if (run == nullptr || run->steps_run != steps_run || !is_stepped_here(*run)) continue;
        if (prepare) prepare(*run);
        resume(handle, wait);
    }
    return !woken.empty();
}

bool Runner::must_cancel(const RunState& run) const {
    const Rulebook& book = operation.book;
    const State& state = operation.state;
    return state.grants.find(run.grant) == nullptr ||
           holds_any(book, state, book.abilities[run.rule].cancelled_by) ||
           (run.sustained_by != no_id && count_of(book, state.tags, run.sustained_by) == 0);
}

bool Runner::is_over(RunHandle handle, const RunState& run, const WaitState& wait) const {
    const State& state = operation.state;
    const auto held = [&] { return count_of(operation.book, state.tags, wait.subject) > 0; };
    const auto value = [&] {
        return attribute_of(operation.book, state.attributes, wait.subject).current;
    };
    switch (static_cast<WaitKind>(wait.kind)) {
        case WaitKind::nothing: return true;
        case WaitKind::release: return !run.held;
        case WaitKind::target: return run.aimed;
        case WaitKind::tag: return held();
        case WaitKind::no_tag: return !held();
        case WaitKind::above: return value() >= wait.threshold;
        case WaitKind::below: return value() <= wait.threshold;
        case WaitKind::removal: return state.effects.find(EffectHandle{wait.subject}) == nullptr;
        case WaitKind::montage: return own.montage.run != handle;
        case WaitKind::server: return operation.authority || local();
        default: return false;
    }
}

bool Runner::react() {
    const std::pair<RunHandle, RunState>* oldest = nullptr;
    WaitState over;
    for (const auto& entry : own.runs) {
        const auto& [handle, run] = entry;
        if (!is_stepped_here(run) || (oldest != nullptr && oldest->second.order < run.order))
            continue;
        const auto waits = waits_of(run);
        const auto wait = std::ranges::find_if(
            waits, [&](const WaitState& it) { return is_over(entry.first, entry.second, it); });
        const bool stranded =
            wait == waits.end() && own.montage.run != handle && needs_its_montage(run);
        const bool cancelled = stranded || must_cancel(run);
        if (!cancelled && wait == waits.end()) continue;
        oldest = &entry;
        over = cancelled ? WaitState{.step = then_cancel} : *wait;
    }
    if (oldest == nullptr) return false;
    over.step == then_cancel ? finish(oldest->first, AbilityEnding::cancelled)
                             : resume(oldest->first, over);
    return true;
}

Tick Runner::next_montage_stop() const {
    if (own.montage.serial == 0) return no_tick;
    return Playback(operation.book, own.montage, operation.world.options().tick_rate).next_stop();
}

Tick Runner::next_due() const {
    Tick due = next_montage_stop();
    for (const auto& [handle, run] : own.runs) {
        if (is_stepped_here(run)) due = std::min(due, run.due);
    }
    return due;
}

void Runner::pass_montage_stop() {
    const Playback playback(operation.book, own.montage, operation.world.options().tick_rate);
    const MontageRule::Marker* marker = playback.next_marker();
    const RunHandle player = own.montage.run;
    own.montage = playback.passed();
    operation.stage_changed = true;
    if (marker == nullptr) return;
    signal(WaitKind::marker, [&](const RunState& run, const WaitState& wait) {
        return &run == own.runs.find(player) && wait.subject == marker->name.id;
    });
}

bool Runner::run_next(Tick due) {
    const bool stops = next_montage_stop() == due;
    const RunState* first = stops ? own.runs.find(own.montage.run) : nullptr;
    for (const auto& [handle, run] : own.runs) {
        if (!stops && run.due == due && is_stepped_here(run) &&
            (first == nullptr || run.order < first->order))
            first = &run;
    }
    // No command is at work, or a later one is, so the keys of all that follows come from the run.
    const bool keyed = first != nullptr && !local() && is_foreseen(*first);
    const ScopedPredictionWindow window(
        operation.step(),
        keyed ? first->key.dependent(first_reaction_ordinal + first->steps_run) : PredictionKey{},
        operation.actor);
    if (stops) {
        pass_montage_stop();
    } else if (!signal(WaitKind::time, [&](const RunState& run, auto&) { return &run == first; })) {
        return false;
    }
    settle_all();
    return true;
}

void Runner::run_due(Tick until) {
    const Tick clock = operation.clock;
    const Effort in_all(operation);  // What is long overdue could otherwise take without end.
    // Only a state from another time is this late, and no effort would ever catch up on it.
    const Tick ancient = until - std::int64_t{60} * operation.world.options().tick_rate;
    for (Tick due = next_due(); due <= until; due = next_due()) {
        const Effort effort(operation);
        if (due < ancient && next_montage_stop() == due) {
            own.montage = {};
            operation.stage_changed = true;
            continue;
        }
        operation.clock = due < ancient ? until : due;
        if (!effort || !run_next(due)) break;
    }
    operation.clock = clock;
}

}  // namespace ft::detail::abilities
