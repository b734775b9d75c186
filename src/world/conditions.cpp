#include "world/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "world/state.hpp"

namespace ft {

using detail::ConditionParts;
using Kind = detail::ConditionKind;

Condition operator&&(const Condition& a, const Condition& b) {
    if (a.kind_ == Kind::always || b.kind_ == Kind::never) return b;
    if (b.kind_ == Kind::always || a.kind_ == Kind::never) return a;
    return ConditionParts::make(Kind::both, {.left = a, .right = b});
}

Condition operator||(const Condition& a, const Condition& b) {
    if (a.kind_ == Kind::never || b.kind_ == Kind::always) return b;
    if (b.kind_ == Kind::never || a.kind_ == Kind::always) return a;
    return ConditionParts::make(Kind::either, {.left = a, .right = b});
}

Condition operator!(const Condition& a) {
    if (a.kind_ == Kind::always) return when::never;
    if (a.kind_ == Kind::never) return when::always;
    return ConditionParts::make(Kind::negation, {.left = a});
}

Condition when::switched(std::string name) {
    return ConditionParts::make(Kind::switched, {.switch_name = std::move(name)});
}

Condition when::actor(std::function<bool(Actor)> test) {
    return ConditionParts::make(Kind::actor_test, {.actor_test = std::move(test)});
}

Condition when::viewer(std::function<bool(Actor, Player)> test) {
    return ConditionParts::make(Kind::viewer_test, {.viewer_test = std::move(test)});
}

namespace detail {
namespace {

constexpr Facts owner_fact = 2;
constexpr Facts recorder_fact = 4;
constexpr Facts group_fact = 8;
constexpr unsigned first_role_fact = 4;
constexpr unsigned first_test_fact = 9;
constexpr unsigned all_roles = 0b11111;
constexpr std::size_t max_tests = 64 - first_test_fact;
constexpr std::size_t max_remembered_results = 4096;

/// Whether a part of the condition is `wanted(kind, negated)`.
bool mentions(const Condition& condition, const auto& wanted, bool negated = false) {
    const Kind kind = ConditionParts::kind(condition);
    if (kind < Kind::both) return wanted(kind, negated);
    const ConditionParts& parts = ConditionParts::of(condition);
    if (kind == Kind::negation) return mentions(parts.left, wanted, !negated);
    return mentions(parts.left, wanted, negated) || mentions(parts.right, wanted, negated);
}

}  // namespace

Condition RoleTerm::among(unsigned roles) const {
    if (remote) return Condition(Kind::remote_role, roles & all_roles);
    return (roles & bit(Role::authority)) != 0 ? when::always : when::never;
}

Condition ConditionParts::make(ConditionKind kind, ConditionParts parts) {
    Condition condition(kind);
    condition.parts_ = std::make_shared<const ConditionParts>(std::move(parts));
    return condition;
}

bool is_never(const Condition& condition) { return ConditionParts::kind(condition) == Kind::never; }

bool guards_secret(const Condition& condition) {
    const auto asks_who = [](Kind kind, bool negated) {
        return (kind == Kind::owner && !negated) || kind == Kind::in_group ||
               kind == Kind::viewer_test;
    };
    // What is sent only at first is meant to be kept.
    const auto initial = [](Kind kind, bool /*negated*/) { return kind == Kind::initial; };
    return mentions(condition, asks_who) && !mentions(condition, initial);
}

std::string ConditionSet::add(const Condition& condition, std::vector<std::string>& switches) {
    conditions_.push_back(condition);
    always_true_ &= ConditionParts::kind(condition) == Kind::always;
    return collect(condition, switches);
}

std::string ConditionSet::collect(const Condition& condition, std::vector<std::string>& switches) {
    const Kind kind = ConditionParts::kind(condition);
    if (kind < Kind::switched) return {};
    const ConditionParts& parts = ConditionParts::of(condition);
    if (kind >= Kind::both) {
        const std::string mistake = collect(parts.left, switches);
        return mistake.empty() ? collect(parts.right, switches) : mistake;
    }
    if (fact_of(condition) != 0) return {};

    const std::size_t tests = actor_tests_.size() + viewer_tests_.size();
    if (tests == max_tests)
        return fmt::format("more than {} different tests in conditions", max_tests);
    Test test{condition, Facts{1} << (first_test_fact + tests), 0};
    if (kind == Kind::switched) {
        const auto index = std::ranges::find(switches, parts.switch_name) - switches.begin();
        if (index == max_switches)
            return fmt::format("more than {} switches in the game", max_switches);
        if (index == std::ssize(switches)) switches.push_back(parts.switch_name);
        test.switch_bit = 1U << index;
    } else if (!parts.actor_test && !parts.viewer_test) {
        return "a condition's test is empty";
    }
    (kind == Kind::viewer_test ? viewer_tests_ : actor_tests_).push_back(test);
    return {};
}

Facts ConditionSet::fact_of(const Condition& test) const {
    const bool of_viewer = ConditionParts::kind(test) == Kind::viewer_test;
    for (const Test& known : of_viewer ? viewer_tests_ : actor_tests_) {
        if (&ConditionParts::of(known.condition) == &ConditionParts::of(test)) return known.fact;
    }
    return 0;
}

Facts ConditionSet::actor_facts(ActorRecord& actor) const {
    Facts facts = 0;
    for (const Test& test : actor_tests_) {
        const bool passes = test.switch_bit != 0
                                ? (actor.switches & test.switch_bit) != 0
                                : ConditionParts::of(test.condition).actor_test(handle(actor));
        if (passes) facts |= test.fact;
    }
    return facts;
}

Facts ConditionSet::viewer_facts(ActorRecord& actor, PlayerRecord& viewer) const {
    if (always_true_) return 0;
    Facts facts = Facts{RoleTerm::bit(role_for(actor, viewer))} << first_role_fact;
    if (actor.header().owner == viewer.id) facts |= owner_fact;
    if (viewer.recorder) facts |= recorder_fact;
    if (viewer.is_in(actor.group)) facts |= group_fact;
    for (const Test& test : viewer_tests_) {
        if (ConditionParts::of(test.condition).viewer_test(handle(actor), handle(viewer)))
            facts |= test.fact;
    }
    return facts;
}

bool ConditionSet::satisfies(const Condition& condition, Facts facts) const {
    const auto left = [&] { return satisfies(ConditionParts::of(condition).left, facts); };
    const auto right = [&] { return satisfies(ConditionParts::of(condition).right, facts); };
    switch (ConditionParts::kind(condition)) {
        case Kind::always: return true;
        case Kind::never: return false;
        case Kind::initial: return (facts & initial_fact) != 0;
        case Kind::owner: return (facts & owner_fact) != 0;
        case Kind::recorder: return (facts & recorder_fact) != 0;
        case Kind::in_group: return (facts & group_fact) != 0;
        case Kind::remote_role:
            return (facts >> first_role_fact & ConditionParts::roles(condition)) != 0;
        case Kind::both: return left() && right();
        case Kind::either: return left() || right();
        case Kind::negation: return !left();
        default: return (facts & fact_of(condition)) != 0;
    }
}

std::uint64_t ConditionSet::evaluate(Facts facts) const {
    if (always_true_) return ~std::uint64_t{0} >> (64 - conditions_.size());
    if (const auto known = results_.find(facts); known != results_.end()) return known->second;
    if (results_.size() == max_remembered_results) results_.clear();
    std::uint64_t result = 0;
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
        if (satisfies(conditions_[i], facts)) result |= std::uint64_t{1} << i;
    }
    return results_[facts] = result;
}

bool ConditionSet::holds(ActorRecord& actor, PlayerRecord& viewer) const {
    return (evaluate(actor_facts(actor) | viewer_facts(actor, viewer)) & 1) != 0;
}

}  // namespace detail
}  // namespace ft
