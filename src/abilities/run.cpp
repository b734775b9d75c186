#include "abilities/effects.hpp"
#include "abilities/runner.hpp"
#include "abilities/show.hpp"
#include "abilities/stage.hpp"

// What a step can ask and do.

namespace ft {

using namespace detail::abilities;

namespace {

/// A key that was used this long ago cannot come up again.
constexpr Duration local_part_memory = std::chrono::seconds(10);

const RunDetails& details_of(const Turn& turn) {
    const RunState* run = turn.live();
    return or_default((run != nullptr ? *run : turn.run).details);
}

Applied apply_for(const Turn& turn, std::string_view effect, const Actor& target,
                  ApplyOptions options, RunHandle keeper) {
    const Operation& operation = turn.operation;
    const std::optional<Id> rule =
        look_up(operation.world, operation.book.effects.names, "effect", effect);
    if (!rule) return {};
    const Actor system = abilities(target).actor();
    options.level *= turn.run.level;
    if (!options.instigator) options.instigator = operation.actor;
    for (const Hit& hit : details_of(turn).payload.target.hits) {
        if (!options.hit && system && abilities(operation.world.find(hit.actor)).actor() == system)
            options.hit = hit;
    }
    EffectDetails inherited = or_default(turn.grant.details);
    inherited.keeper = keeper;
    const bool inherits = turn.grant.details || keeper != RunHandle::none;
    return apply_effect(system, *rule, options, inherits ? &inherited : nullptr);
}

void play_cue(const Turn& turn, std::string_view name, CueData data, bool lasting) {
    Operation& operation = turn.operation;
    const std::optional<Id> tag = look_up(operation.world, operation.book.tags.names, "tag", name);
    if (!tag || !is_sound(operation, data) || (lasting && turn.live() == nullptr)) return;
    if (!data.instigator) data.instigator = operation.actor.id();
    if (lasting)
        add_cue(operation, turn.runner.own,
                {.tag = *tag, .keeper = static_cast<std::uint32_t>(turn.handle)}, data);
    const CueEvent cue{*tag, lasting ? Cue::Kind::began : Cue::Kind::burst, std::move(data)};
    if (!turn.runner.local()) return emit_cue(operation, cue);
    operation.runtime.deferred.emplace_back(
        [avatar = avatar_of(operation.actor, operation.state), cue] {
            if (avatar) show_cue(avatar, cue, Prediction::decided(Verdict::accepted));
        });
}

}  // namespace

AbilitySystem Run::self() const { return abilities(turn_.operation.actor); }
Actor Run::avatar() const { return avatar_of(turn_.operation.actor, turn_.operation.state); }
Step& Run::step() const { return turn_.operation.step(); }
double Run::level() const { return turn_.run.level; }
Source Run::source() const { return or_default(turn_.grant.details).source; }
Tick Run::tick() const { return turn_.run.clock; }
Duration Run::elapsed() const { return since(turn_.run.began); }
std::uint32_t Run::repeats() const { return turn_.run.repeats; }
bool Run::held() const { return turn_.run.held; }
Payload Run::payload() const { return details_of(turn_).payload; }
TargetData Run::target() const { return details_of(turn_).payload.target; }

std::string_view Run::event() const {
    return turn_.operation.book.tags.names[details_of(turn_).event];
}

Duration Run::since(Tick earlier) const {
    return from_seconds(static_cast<double>(tick() - earlier) / step().world().options().tick_rate);
}

double Run::value(const Magnitude& magnitude) const {
    if (magnitude.constant()) return turn_.price().value_of(magnitude);
    Magnitude linked = magnitude;
    const bool known = link_in_play(turn_.operation.runtime, turn_.operation.world, linked);
    return known ? turn_.price().value_of(linked) : 0;
}

std::vector<Actor> Run::targets() const {
    std::vector<Actor> actors;
    const auto add = [&](ActorId id) {
        const Actor actor = step().world().find(id);
        if (actor && std::ranges::count(actors, actor) == 0) actors.push_back(actor);
    };
    const TargetData& target = details_of(turn_).payload.target;
    for (const ActorId id : target.actors) add(id);
    for (const Hit& hit : target.hits) add(hit.actor);
    return actors;
}

double Run::roll() { return predicted_roll(turn_.runner.own, turn_.run.rule); }

bool Run::commit() {
    const RunState* run = turn_.live();
    if (run == nullptr || turn_.price().check_cost() != Verdict::accepted) return false;
    return commit_cooldown() && commit_cost();
}

bool Run::commit_cost() {
    if (turn_.price().check_cost() != Verdict::accepted) return false;
    turn_.price().pay();
    if (turn_.code != nullptr && turn_.code->pay) turn_.code->pay(*this);
    if (!turn_.runner.local()) step().note("cost", turn_.rule().name.text);
    return true;
}

bool Run::commit_cooldown() {
    RunState* run = turn_.live();
    // From `on_end` too, for a cooldown that begins when the ability is over.
    RunState& noted = run != nullptr ? *run : turn_.run;
    if (noted.cooled) return true;
    if (turn_.price().check_cooldown() != Verdict::accepted) return false;
    noted.cooled = true;
    turn_.price().start_cooldown();
    return true;
}

Applied Run::apply(std::string_view effect, Actor target, ApplyOptions options) {
    return apply_for(turn_, effect, target, std::move(options), RunHandle::none);
}

Applied Run::apply(std::string_view effect, const TraceHit& hit, ApplyOptions options) {
    options.hit = hit_of(hit);
    return apply(effect, hit.actor, std::move(options));
}

Applied Run::apply(std::string_view effect, ApplyOptions options) {
    return apply(effect, turn_.operation.actor, std::move(options));
}

Applied Run::hold(std::string_view effect, ApplyOptions options) {
    if (turn_.live() == nullptr) return {};
    return apply_for(turn_, effect, turn_.operation.actor, std::move(options), turn_.handle);
}

void Run::cue(std::string_view tag, CueData data) { play_cue(turn_, tag, std::move(data), false); }
void Run::hold_cue(std::string_view tag, CueData data) {
    play_cue(turn_, tag, std::move(data), true);
}

void Run::drop_cue(std::string_view tag) {
    Operation& operation = turn_.operation;
    const std::optional<Id> id = look_up(operation.world, operation.book.tags.names, "tag", tag);
    operation.stage_changed = true;
    turn_.runner.own.cues.erase_if([&](const auto& entry) {
        return entry.second.tag == id && RunHandle{entry.second.keeper} == turn_.handle;
    });
}

void Run::on_server(const std::function<void()>& part) {
    const Scope scope(turn_.operation, false);
    if (turn_.operation.authority) part();
}

void Run::defer(detail::TypeKey type, std::function<void(const void*, Actor)> part) {
    Operation& operation = turn_.operation;
    const Scope scope(operation);
    if (type != nullptr && turn_.code->type != type)
        return operation.report(ErrorCode::bad_argument, "a local part belongs to another ability");
    if (!operation.actor.owned_here()) return;
    auto& done = operation.runtime.local_parts;
    const Tick oldest = operation.now - operation.world.ticks(local_part_memory);
    std::erase_if(done, [&](const auto& entry) { return entry.second < oldest; });
    const PredictionKey key = step().key();
    if (key && std::ranges::count(done, key, &std::pair<PredictionKey, Tick>::first) != 0) return;
    done.emplace_back(key, operation.now);
    operation.runtime.deferred.emplace_back(
        [part = std::move(part), self = turn_.object, body = avatar()] { part(self.get(), body); });
}

}  // namespace ft
