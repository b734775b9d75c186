#include "abilities/runner.hpp"
#include "abilities/show.hpp"

// Starts and ends of abilities. A client may learn of each from its own prediction, from the state
// and from the server's event, in any order, so it keeps a list of what it has told its game.

namespace ft::detail::abilities {
namespace {

/// Longer than any news of a run can come after its end.
constexpr Duration remembered = std::chrono::seconds(30);

constexpr Duration look_interval = std::chrono::milliseconds(500);
constexpr int looks_before_giving_up = 10;

void call_listeners(const Actor& actor, const RunEvent& news, const Prediction& outcome) {
    const Runtime& runtime = runtime_of(actor);
    const AbilityChange change{
        actor,       runtime.book.abilities.names[news.ability], news.run,
        news.ending, runtime.book.tags.names[news.event],        news.payload,
        outcome};
    for (const auto& listener : runtime.setup.on_ability) listener(change);
}

Told* find_told(Runtime& runtime, const Actor& actor, RunHandle run) {
    const auto found = std::ranges::find_if(
        runtime.told, [&](const Told& told) { return told.run == run && told.actor == actor; });
    return found != runtime.told.end() ? &*found : nullptr;
}

void tell_end(Runtime& runtime, const Actor& actor, const RunEvent& news,
              const Prediction& outcome) {
    Told* told = find_told(runtime, actor, news.run);
    if (told == nullptr || told->ended != no_tick) return;
    told->ended = actor.world().tick();
    call_listeners(actor, news, outcome);
}

const RunState* find_run(const Actor& actor, RunHandle run) {
    return actor && actor.has<Abilities>() ? actor.get<Abilities>().runs.find(run) : nullptr;
}

/// The server tells of an end only to the owner of that moment. So it never tells a client that has
/// lost the actor, even if only for a while that the client did not see.
void watch_for_lost_end(const Actor& actor, RunEvent news, int looks_without_it) {
    actor.world().after(look_interval, [=](Step& /*step*/) mutable {
        const Told* told = actor ? find_told(runtime_of(actor), actor, news.run) : nullptr;
        if (told == nullptr || told->ended != no_tick) return;
        const bool gone = actor.role() == Role::autonomous_proxy && !find_run(actor, news.run);
        if (actor.owned_here() && (!gone || looks_without_it < looks_before_giving_up))
            return watch_for_lost_end(actor, news, gone ? looks_without_it + 1 : 0);
        news.ending = AbilityEnding::cancelled;
        tell_end(runtime_of(actor), actor, news, Prediction::decided(Verdict::accepted));
    });
}

void tell_start(Runtime& runtime, const Actor& actor, RunEvent news, const Prediction& outcome) {
    if (find_told(runtime, actor, news.run) != nullptr) return;
    const Tick oldest = actor.world().tick() - actor.world().ticks(remembered);
    std::erase_if(runtime.told, [&](const Told& told) { return told.ended < oldest; });
    runtime.told.push_back({actor, news.run, news.ability});
    watch_for_lost_end(actor, {news.ability, news.run}, 0);
    news.ending.reset();
    call_listeners(actor, news, outcome);
}

/// A start that never happened is followed by an end, and such an end by a new start.
void take_back(const Actor& actor, RunEvent news, Verdict verdict) {
    const bool running = find_run(actor, news.run) != nullptr;
    if (!actor || running != news.ending.has_value()) return;
    Runtime& runtime = runtime_of(actor);
    news.ending = AbilityEnding::rejected;
    if (!running) tell_end(runtime, actor, news, Prediction::decided(verdict));
    // The same run may yet begin in earnest.
    std::erase_if(runtime.told, [&](const Told& told) {
        return told.run == news.run && told.actor == actor && told.ended != no_tick;
    });
    if (running) tell_start(runtime, actor, news, Prediction::decided(Verdict::accepted));
}

/// Tells the server that this client has reached a `wait_client`, if the run is still there.
void arrive(const Actor& actor, RunHandle handle, std::uint32_t steps_run) {
    const RunState* run = find_run(actor, handle);
    if (run == nullptr || run->steps_run != steps_run) return;
    const Request request{Request::Kind::arrive, static_cast<std::uint32_t>(handle), steps_run};
    actor.command(Sealed<Request>{request}).on_rejected([=](Verdict verdict) {
        if (verdict == Verdict::too_late) arrive(actor, handle, steps_run);
    });
}

}  // namespace

void tell_host(Runtime& runtime) {
    while (!runtime.news.empty()) {
        const Actor actor = runtime.news.front().first;
        const RunEvent news = std::move(runtime.news.front().second);
        runtime.news.pop_front();
        const auto tell = [actor, news] {
            call_listeners(actor, news, Prediction::decided(Verdict::accepted));
        };
        if (runtime.book.abilities[news.ability].policy == AbilityPolicy::local_only) {
            runtime.deferred.emplace_back([actor, tell] {
                if (actor) tell();
            });
        } else {
            // No client predicts what a listener does.
            const ScopedPredictionWindow apart(actor.world().step(), PredictionKey{}, actor);
            tell();
        }
    }
}

void tell_owner(const Actor& actor, const RunEvent& news, const Prediction& outcome) {
    Runtime& runtime = runtime_of(actor);
    if (news.awaited) {
        const auto report = [actor, run = news.run, at = *news.awaited] { arrive(actor, run, at); };
        report();
        // A correction may move the wait to after that report.
        if (!outcome.verdict()) outcome.on_accepted(report);
    } else if (!runtime.setup.on_ability.empty()) {
        tell_start(runtime, actor, news, outcome);
        // An event may be played on an actor that has gone, of which no end would ever be told.
        if (news.ending || !actor) {
            RunEvent end = news;
            end.ending = news.ending.value_or(AbilityEnding::cancelled);
            tell_end(runtime, actor, end, outcome);
        }
        outcome.on_rejected([actor, news](Verdict verdict) { take_back(actor, news, verdict); });
    }
}

void show_runs(const Actor& actor) {
    if (actor.role() != Role::autonomous_proxy) return;
    std::vector<RunEvent> started;
    for (const auto& [handle, run] : actor.get<Abilities>().runs) {
        const RunDetails& details = or_default(run.details);
        if (run.key.origin() == PredictionKey::Origin::server)
            started.push_back({run.rule, handle, {}, {}, details.event, details.payload});
    }
    for (const RunEvent& news : started)
        tell_owner(actor, news, Prediction::decided(Verdict::accepted));
}

void tell_of_departure(const Actor& actor) {
    Runtime& runtime = runtime_of(actor);
    tell_host(runtime);
    std::vector<RunEvent> ends;
    if (const auto local = runtime.locals.find(actor.id()); local != runtime.locals.end()) {
        for (const auto& [handle, run] : local->second.runs)
            ends.push_back({run.rule, handle, AbilityEnding::cancelled});
    }
    for (Told& told : runtime.told) {
        if (told.actor != actor || told.ended != no_tick) continue;
        told.ended = actor.world().tick();
        ends.push_back({told.ability, told.run, AbilityEnding::cancelled});
    }
    for (const RunEvent& news : ends)
        call_listeners(actor, news, Prediction::decided(Verdict::accepted));
}

}  // namespace ft::detail::abilities
