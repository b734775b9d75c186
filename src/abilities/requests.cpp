#include "abilities/requests.hpp"

#include <array>

#include "abilities/grants.hpp"
#include "abilities/wire.hpp"
#include "foretick/prediction/key_life.hpp"

namespace ft::detail::abilities {
namespace {

bool concerns(const Rulebook& book, const Request& request, const GrantState& grant) {
    const auto has_tag = [&](const Name& tag) { return book.is_under(tag.id, request.subject); };
    switch (request.kind) {
        case Request::Kind::activate_by_tag:
            return std::ranges::any_of(book.abilities[grant.rule].tags, has_tag);
        case Request::Kind::press:
        case Request::Kind::release:
            return grant.rule == request.subject || grant.input == request.subject;
        case Request::Kind::confirm:
        case Request::Kind::decline:
        case Request::Kind::arrive: return true;
        default: return grant.rule == request.subject;
    }
}

/// One request, for one runner's abilities. It decides before it changes anything.
class Service {
public:
    Service(Runner& runner, const Request& request, bool from_client)
        : runner_(runner),
          operation_(runner.operation),
          request_(request),
          from_client_(from_client),
          abilities_(granted_abilities(operation_.state, [&](const GrantState& grant) {
              return runner.is_for(grant.rule) && concerns(operation_.book, request, grant);
          })) {}

    Verdict run() {
        if (!fault_in(request_.target).empty()) return refusal::bad_target;
        if (abilities_.empty()) return refusal::not_granted;
        switch (request_.kind) {
            case Request::Kind::activate:
            case Request::Kind::activate_by_tag: return activate_all();
            case Request::Kind::press: return press();
            case Request::Kind::release:
                return change_runs([](RunState& run) { run.held = false; });
            case Request::Kind::confirm: return heard(wake(WaitKind::confirm));
            case Request::Kind::decline: return heard(wake(WaitKind::decline));
            case Request::Kind::target: return aim();
            case Request::Kind::end: return finish(AbilityEnding::ended);
            case Request::Kind::cancel: return finish(AbilityEnding::cancelled);
            case Request::Kind::arrive: return arrive();
        }
        return Verdict::not_allowed;
    }

private:
    [[nodiscard]] const AbilityRule& rule_of(Id ability) const {
        return operation_.book.abilities[ability];
    }

    [[nodiscard]] bool forbids(Id ability, AbilitySecurity part) const {
        return from_client_ && reserves(rule_of(ability).security, part);
    }

    [[nodiscard]] bool is_meant(const RunState& run) const {
        const GrantState* grant = operation_.state.grants.find(run.grant);
        return grant != nullptr && concerns(operation_.book, request_, *grant);
    }

    [[nodiscard]] bool any_has(AbilityPolicy policy) const {
        return std::ranges::any_of(abilities_, [&](Id it) { return rule_of(it).policy == policy; });
    }

    /// A client sends what no run of its own heard only if the server may have one that it lacks.
    /// On the server, the run may have ended while the request was on its way, which is no fault.
    [[nodiscard]] Verdict heard(bool by_a_run) const {
        const bool harmless = operation_.authority ? from_client_
                                                   : any_has(AbilityPolicy::server_only) ||
                                                         any_has(AbilityPolicy::server_initiated);
        return by_a_run || harmless ? Verdict::accepted : refusal::not_running;
    }

    Verdict activate(Id ability) {
        if (forbids(ability, AbilitySecurity::server_only_execution)) return refusal::security;
        const Verdict verdict = runner_.objection(ability, best_grant(operation_.state, ability));
        if (verdict != Verdict::accepted) return verdict;
        const bool aimed = request_.target != TargetData{};
        if (aimed && !is_valid_target(runner_, ability, request_.target))
            return refusal::bad_target;
        return runner_.activate(ability, {.payload = {.target = request_.target}});
    }

    /// Accepted if any starts, and otherwise the first one's reason.
    Verdict activate_all() {
        std::optional<Verdict> outcome;
        for (const Id ability : abilities_) {
            const Verdict verdict = activate(ability);
            if (!outcome || verdict == Verdict::accepted) outcome = verdict;
        }
        return outcome.value_or(refusal::not_granted);
    }

    bool wake(WaitKind kind, const std::function<void(RunState&)>& prepare = {}) {
        return runner_.signal(
            kind, [&](const RunState& run, auto&) { return is_meant(run); }, prepare);
    }

    [[nodiscard]] static bool waits_for(const RunState& run, WaitKind kind) {
        return std::ranges::any_of(
            std::span(run.waits).first(run.wait_count),
            [&](const WaitState& wait) { return WaitKind{wait.kind} == kind; });
    }

    void give_target(RunState& run) const {
        rewrite(run.details).payload.target = request_.target;
        run.aimed = true;
    }

    Verdict press() {
        const bool aims = request_.target != TargetData{};
        for (const auto& [handle, run] : runner_.own.runs) {
            if (!aims || !is_meant(run) || !waits_for(run, WaitKind::press)) continue;
            if (forbids_aiming(run)) return refusal::security;
            if (!is_valid_target(runner_, run.rule, request_.target)) return refusal::bad_target;
        }
        const auto pressed = [&](RunState& run) {
            run.held = true;
            if (aims) give_target(run);
        };
        if (wake(WaitKind::press, pressed)) return Verdict::accepted;
        const Verdict verdict = activate_all();
        // A run that this client is not shown may be waiting for the press.
        const bool maybe_heard = !operation_.authority && any_has(AbilityPolicy::server_only);
        return maybe_heard && verdict != refusal::bad_target ? Verdict::accepted : verdict;
    }

    Verdict change_runs(const std::function<void(RunState&)>& change) {
        bool any = false;
        for (auto& [handle, run] : runner_.own.runs) {
            if (!is_meant(run)) continue;
            any = true;
            change(run);
        }
        return heard(any);
    }

    /// Whoever may not start an ability may not turn it elsewhere either, unless it asks.
    [[nodiscard]] bool forbids_aiming(const RunState& run) const {
        return is_meant(run) && forbids(run.rule, AbilitySecurity::server_only_execution) &&
               !waits_for(run, WaitKind::target);
    }

    Verdict aim() {
        for (const auto& [handle, run] : runner_.own.runs) {
            if (forbids_aiming(run)) return refusal::security;
        }
        if (!is_valid_target(runner_, abilities_.front(), request_.target))
            return refusal::bad_target;
        return change_runs([&](RunState& run) { give_target(run); });
    }

    Verdict finish(AbilityEnding ending) {
        const Id ability = abilities_.front();
        if (forbids(ability, AbilitySecurity::server_only_termination)) return refusal::security;
        const auto runs =
            oldest_first(runner_.own.runs, [&](const RunState& it) { return is_meant(it); });
        for (const RunHandle handle : runs) runner_.finish(handle, ending);
        return heard(!runs.empty());
    }

    Verdict arrive() {
        const RunState* waiting = runner_.own.runs.find(RunHandle{request_.subject});
        runner_.signal(WaitKind::client, [&](const RunState& run, auto&) {
            return &run == waiting && run.steps_run == request_.steps_run;
        });
        return Verdict::accepted;
    }

    Runner& runner_;
    Operation& operation_;
    const Request& request_;
    bool from_client_;
    std::vector<Id> abilities_;
};

/// Nothing if it concerns no local-only ability.
std::optional<Verdict> serve_locally(const Actor& actor, const Request& request, bool& shared) {
    const Rulebook& book = runtime_of(actor).book;
    bool local = false;
    for (const auto& [handle, grant] : actor.get<Abilities>().grants) {
        if (!concerns(book, request, grant)) continue;
        (book.abilities[grant.rule].policy == AbilityPolicy::local_only ? local : shared) = true;
    }
    if (!local) return std::nullopt;
    Verdict verdict = Verdict::not_allowed;
    with_locals(actor, [&](Runner& runner) { verdict = Service(runner, request, false).run(); });
    return verdict;
}

void label(const Request& request, const Rulebook& book, Step& step) {
    using enum Request::Kind;
    constexpr std::array<std::string_view, 10> verbs{
        "activate", "activate by tag", "press", "release", "confirm",
        "decline",  "target",          "end",   "cancel",  "arrive"};
    const auto kind = static_cast<std::size_t>(request.kind);
    if (kind >= verbs.size()) return;
    const bool named = request.kind != confirm && request.kind != decline && request.kind != arrive;
    // The inputs begin with the abilities.
    const NameTable& names = request.kind == activate_by_tag ? book.tags.names : book.inputs;
    label_command(step, verbs[kind], named ? names[request.subject] : "");
}

}  // namespace

Verdict serve_command(Actor actor, const Request& request, Step& step) {
    Verdict verdict = Verdict::not_allowed;
    operate(actor, [&](Operation& operation) {
        label(request, operation.book, step);
        Runner runner(operation);
        // After late commands, a run's waits may have ended before this one's stamp.
        if (runner.next_due() < step.stamp()) {
            runner.run_due(step.stamp() - 1);
            conclude(operation);
            step.keep();
        }
        operation.clock = step.stamp();
        verdict = Service(runner, request, true).run();
    });
    return verdict;
}

Prediction make_request(const Actor& actor, const Request& request) {
    World& world = actor.world();
    if (!may_act(runtime_of(actor), actor)) return Prediction::decided(Verdict::not_allowed);
    if (const std::string fault = fault_in(request.target); !fault.empty()) {
        world.report({ErrorCode::bad_argument, "target data was refused: " + fault});
        return Prediction::decided(refusal::bad_target);
    }
    bool shared = false;
    const std::optional<Verdict> local = serve_locally(actor, request, shared);
    if (local && !shared) return Prediction::decided(*local);
    Verdict verdict = Verdict::not_allowed;
    PredictionKey key;
    if (actor.role() == Role::autonomous_proxy && !world.in_tick()) {
        const Prediction sent = actor.command(Sealed<Request>{request});
        if (local != Verdict::accepted) return sent;
    }
    operate(actor, [&](Operation& operation) {
        Runner runner(operation);
        key = world.step().key();
        operation.clock = std::min(operation.clock, world.step().stamp());
        verdict = Service(runner, request, false).run();
    });
    return Prediction::decided(local == Verdict::accepted ? Verdict::accepted : verdict, key);
}

}  // namespace ft::detail::abilities
