#include "abilities/runner.hpp"
#include "abilities/show.hpp"

// Starts and ends of abilities. A client may learn of each from its own prediction, from the state
// and from the server's event, in any order, so it keeps a list of what it has told its game.

namespace ft::detail::abilities {
namespace {

/// Longer than any news of a run can come after its end.
constexpr Duration remembered = std::chrono::seconds(30);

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

void tell_start(Runtime& runtime, const Actor& actor, RunEvent news, const Prediction& outcome) {
    if (find_told(runtime, actor, news.run) != nullptr) return;
    const Tick oldest = actor.world().tick() - actor.world().ticks(remembered);
    std::erase_if(runtime.told, [&](const Told& told) { return told.ended < oldest; });
    runtime.told.push_back({actor, news.run, news.ability});
    news.ending.reset();
    call_listeners(actor, news, outcome);
    news.ending = Ending::rejected;
    outcome.on_rejected([&runtime, actor, news](Verdict verdict) {
        if (actor) tell_end(runtime, actor, news, Prediction::decided(verdict));
    });
}

}  // namespace

void tell_host(const Operation& operation, const RunEvent& news) {
    const Actor actor = operation.actor;
    const auto tell = [actor, news] {
        call_listeners(actor, news, Prediction::decided(Verdict::accepted));
    };
    if (operation.book.abilities[news.ability].policy != Policy::local_only) return tell();
    operation.runtime.deferred.emplace_back([actor, tell] {
        if (actor) tell();
    });
}

void tell_owner(const Actor& actor, const RunEvent& news, const Prediction& outcome) {
    Runtime& runtime = runtime_of(actor);
    if (news.awaited) {
        actor.command(Sealed<Request>{
            {Request::Kind::arrive, static_cast<std::uint32_t>(news.run), *news.awaited}});
    } else if (!runtime.setup.on_ability.empty()) {
        tell_start(runtime, actor, news, outcome);
        if (news.ending) tell_end(runtime, actor, news, outcome);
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
    std::vector<RunEvent> ends;
    const auto add_runs = [&](const State& state) {
        for (const auto& [handle, run] : state.runs)
            ends.push_back({run.rule, handle, Ending::cancelled});
    };
    if (actor.role() == Role::authority && actor.has<Abilities>()) add_runs(actor.get<Abilities>());
    if (const auto local = runtime.locals.find(actor.id()); local != runtime.locals.end())
        add_runs(local->second);
    for (Told& told : runtime.told) {
        if (told.actor != actor || told.ended != no_tick) continue;
        told.ended = actor.world().tick();
        ends.push_back({told.ability, told.run, Ending::cancelled});
    }
    for (const RunEvent& news : ends)
        call_listeners(actor, news, Prediction::decided(Verdict::accepted));
}

}  // namespace ft::detail::abilities
