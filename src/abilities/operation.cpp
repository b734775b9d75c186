#include "abilities/operation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "abilities/runner.hpp"

namespace ft::detail::abilities {

Operation::Operation(Runtime& world_part, Actor subject, State& changing, Purpose why)
    : runtime(world_part),
      book(world_part.book),
      world(subject.world()),
      actor(subject),
      state(changing),
      purpose(why),
      authority(subject.role() == Role::authority),
      now(subject.tick()),
      clock(runtime.turn != nullptr && runtime.turn->operation.actor == subject
                ? runtime.turn->run.clock
                : now) {}

void Operation::report(ErrorCode code, const std::string& message) const {
    world.report({code, fmt::format("class {}: {}", actor.class_name(), message)});
}

bool Operation::has_room(std::size_t size, std::size_t limit, const char* what) const {
    if (size < limit) return true;
    report(ErrorCode::over_limit, fmt::format("an actor has at most {} {}", limit, what));
    return false;
}

std::int32_t Operation::ticks(double seconds) const {
    constexpr double most = std::numeric_limits<std::int32_t>::max();
    const double ticks = std::round(seconds * world.options().tick_rate);
    return ticks > 0 ? static_cast<std::int32_t>(std::min(ticks, most)) : 0;
}

Effort::Effort(const Operation& operation) : runtime_(operation.runtime) {
    if (runtime_.depth++ == 0) runtime_.work = 0;
    if (runtime_.depth > max_depth) runtime_.work = max_work;
    allowed_ = runtime_.work < max_work;
    if (allowed_) {
        ++runtime_.work;
        return;
    }
    operation.report(ErrorCode::over_limit,
                     fmt::format("effects, hooks or abilities keep causing each other, and were "
                                 "stopped at a depth of {} or after {} changes",
                                 max_depth, max_work));
}

Scope::Scope(Operation& operation, bool foreseen)
    : operation_(operation), foreseen_(foreseen), earlier_reactions_(operation.reactions.size()) {
    if (operation.purpose == Purpose::drawing) return;
    if (foreseen && operation.step().key()) {
        window_.emplace(operation.step());
    } else {
        window_.emplace(operation.step(), new_server_key, operation.actor);
    }
}

Scope::~Scope() {
    for (std::size_t i = earlier_reactions_; !foreseen_ && i < operation_.reactions.size(); ++i)
        operation_.reactions[i].foreseen = false;
}

void Scope::name(std::uint32_t subject) {
    Step& step = operation_.step();
    if (step.key()) named_.emplace(step, step.key().dependent(subject));
}

bool may_act(const Runtime& runtime, const Actor& actor) {
    const bool local = runtime.turn != nullptr && runtime.turn->runner.local();
    if (runtime.calculating == 0 && !local) return true;
    actor.world().report(
        {ErrorCode::not_allowed, fmt::format("{} may not change an ability system",
                                             runtime.calculating != 0 ? "a calculation or a check"
                                                                      : "a local_only ability")});
    return false;
}

bool may_change(const Runtime& runtime, const Actor& actor) {
    if (!actor.has<Abilities>() || !may_act(runtime, actor)) return false;
    const World& world = actor.world();
    if (actor.role() == Role::authority) return !world.step().resimulating();
    return actor.role() == Role::autonomous_proxy && world.in_tick() && world.step().key();
}

void skip_operation(const Actor& actor) {
    if (!actor || !actor.world().step().key()) return;
    const ScopedPredictionWindow skipped(actor.world().step());
}

Actor avatar_of(const Actor& actor, const State& state) {
    return state.avatar ? actor.world().find(state.avatar) : actor;
}

double predicted_roll(State& state, std::uint32_t subject) {
    const std::uint64_t stream = Random(std::uint64_t{state.seed} << 32 | subject).next();
    return Random(stream + state.rolls[subject]++).between(0, 1);
}

}  // namespace ft::detail::abilities
