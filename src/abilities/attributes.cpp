#include "abilities/attributes.hpp"

#include <cmath>
#include <limits>

#include "abilities/audience.hpp"
#include "abilities/effects.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/modifiers.hpp"

namespace ft::detail::abilities {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

/// For a bound or a derived base.
double own_value(const Operation& operation, const Magnitude& magnitude) {
    static const EffectState no_effect;
    return evaluate(magnitude, inputs_for(operation, no_effect));
}

struct Bounds {
    Bounds(const Operation& operation, const AttributeRule& rule)
        : min(rule.min ? own_value(operation, *rule.min) : -largest),
          max(rule.max ? own_value(operation, *rule.max) : largest) {}

    /// If they cross, the minimum wins.
    [[nodiscard]] double clamp(double value) const { return std::max(min, std::min(max, value)); }

    double min;
    double max;
};

void drive(const Operation& operation, MoverSpeed which, double value) {
    const Actor avatar = avatar_of(operation.actor, operation.state);
    if (!avatar || !avatar.has<Mover>() || avatar.role() < Role::autonomous_proxy) return;
    MoveSpeeds& speeds = avatar.edit<Mover>().speeds;
    switch (which) {
        case MoverSpeed::scale: speeds.scale = value; break;
        case MoverSpeed::walk: speeds.walk = value; break;
        case MoverSpeed::sprint: speeds.sprint = value; break;
        case MoverSpeed::crouch: speeds.crouch = value; break;
        case MoverSpeed::jump: speeds.jump = value; break;
        default: break;
    }
}

void note_for_hooks(Operation& operation, Id attribute, double before, double after) {
    const auto listens = [&](const auto& hook) { return hook.subject.id == attribute; };
    if (!operation.real() || std::ranges::none_of(operation.runtime.setup.after_change, listens))
        return;
    Reaction& reaction = operation.reactions.emplace_back(
        Reaction{Reaction::Kind::attribute, attribute, before, after});
    if (operation.executing != nullptr) reaction.effect = *operation.executing;
}

void note_for_followers(Operation& operation, const AttributeEntry& entry) {
    for (const Id follower : entry.followers) mark_stale(operation, follower);
    for (const Id follower : operation.book.derived_by_code) mark_stale(operation, follower);
    if (!entry.read_live) return;
    operation.live_stale = true;
    const bool noted =
        std::ranges::count(operation.reactions, Reaction::Kind::followed, &Reaction::kind) != 0;
    if (operation.real() && !noted) operation.reactions.push_back({Reaction::Kind::followed});
}

void store(Operation& operation, Id attribute, AttributeState next) {
    const AttributeEntry& entry = operation.book.attributes[attribute];
    const AttributeState last = attribute_of(operation.book, operation.state.attributes, attribute);
    if (next.base == last.base && next.current == last.current) return;
    if (!operation.authority &&
        !is_predictable(operation, static_cast<Id>(entry.rule.visible_to.id), {}))
        return;
    operation.state.attributes[attribute] = next;
    if (next.base == entry.first && next.current == entry.first)
        operation.state.attributes.erase(attribute);
    note_for_followers(operation, entry);
    if (next.current == last.current) return;
    if (entry.rule.drives != MoverSpeed::none && operation.real())
        drive(operation, entry.rule.drives, next.current);
    note_for_hooks(operation, attribute, last.current, next.current);
}

double current_from(const Operation& operation, Id attribute, double base, const Bounds& bounds) {
    const double* unexplained = operation.unexplained.find(attribute);
    const double current =
        aggregate(operation, attribute, base) + (unexplained != nullptr ? *unexplained : 0);
    return bounds.clamp(std::isnan(current) ? base : current);
}

void work_out(Operation& operation, Id attribute, double base) {
    const AttributeRule& rule = operation.book.attributes[attribute].rule;
    if (rule.meta) return;
    if (!rule.derived.empty()) base = 0;
    for (const Magnitude& term : rule.derived) base += own_value(operation, term);
    const Bounds bounds(operation, rule);
    base = bounds.clamp(base);
    store(operation, attribute, {base, current_from(operation, attribute, base, bounds)});
}

double base_of(const Operation& operation, std::uint32_t attribute) {
    return attribute_of(operation.book, operation.state.attributes, attribute).base;
}

double after_hooks(const Operation& operation, Id attribute, double base) {
    static const EffectState no_effect;
    for (const auto& hook : operation.runtime.setup.before_change) {
        if (hook.subject.id != attribute) continue;
        const Calculating calculating(operation.runtime);
        const Inputs inputs = inputs_for(
            operation, operation.executing != nullptr ? *operation.executing : no_effect);
        base = hook.run(Calculation(inputs), base);
    }
    return base;
}

/// Passes an amount on to each attribute in turn, as far as it has room in that direction.
void spread(Operation& operation, const Names& attributes, double amount, bool up) {
    for (const Name& name : attributes) {
        const AttributeRule& rule = operation.book.attributes[name.id].rule;
        const Bounds bounds(operation, rule);
        const double base = base_of(operation, name.id);
        const double room = up ? bounds.max - base : base - (rule.min ? bounds.min : 0);
        const double share = std::min(amount, room);
        if (share <= 0) continue;
        amount -= share;
        change_base(operation, static_cast<Id>(name.id), Op::add, up ? share : -share);
    }
}

void pass_on(Operation& operation, Id attribute, double given) {
    const AttributeRule& rule = operation.book.attributes[attribute].rule;
    const double amount = current_from(operation, attribute, given, Bounds(operation, rule));
    spread(operation, rule.drains, amount, false);
    spread(operation, rule.fills, amount, true);
    note_for_hooks(operation, attribute, 0, amount);
}

/// A bound may pass through other values before it settles, so each base that one has moved is kept
/// in `unbounded`, to start from again.
void work_out_stale(Operation& operation, FlatMap<Id, double>& unbounded) {
    std::vector<Id>& stale = operation.runtime.stale;
    // Only code can make an attribute stale a second time.
    const std::size_t rounds = operation.book.derived_by_code.size() + 2;
    for (std::size_t left = rounds * operation.book.attributes.entries.size(); !stale.empty();
         --left) {
        if (left == 0) {
            stale.clear();
            return operation.report(ErrorCode::over_limit,
                                    "attributes that code derives depend on each other in a cycle");
        }
        const Id attribute = stale.back();
        stale.pop_back();
        const double* kept = unbounded.find(attribute);
        const double base = kept != nullptr ? *kept : base_of(operation, attribute);
        work_out(operation, attribute, base);
        if (base_of(operation, attribute) != base) unbounded[attribute] = base;
    }
}

/// Hooks do not hear of the values in between either.
void keep_net_changes(std::vector<Reaction>& reactions, std::size_t from) {
    for (std::size_t i = reactions.size(); i-- > from;) {
        const auto last = reactions.begin() + static_cast<std::ptrdiff_t>(i);
        if (last->kind != Reaction::Kind::attribute) continue;
        const auto first = std::find_if(
            reactions.begin() + static_cast<std::ptrdiff_t>(from), last, [&](const Reaction& it) {
                return it.kind == last->kind && it.subject == last->subject;
            });
        if (first != last) first->after = last->after;
        if (first != last || last->before == last->after) reactions.erase(last);
    }
}

}  // namespace

void mark_stale(Operation& operation, std::uint32_t attribute) {
    std::vector<Id>& stale = operation.runtime.stale;
    const auto place = std::ranges::lower_bound(stale, attribute, std::greater{});
    if (place == stale.end() || *place != attribute)
        stale.insert(place, static_cast<Id>(attribute));
}

void refresh_attributes(Operation& operation) {
    constexpr int max_rounds = 64;
    const std::size_t earlier_reactions = operation.reactions.size();
    FlatMap<Id, double> unbounded;
    work_out_stale(operation, unbounded);
    for (int round = 0; round < max_rounds && std::exchange(operation.live_stale, false); ++round) {
        refresh_live_magnitudes(operation);
        work_out_stale(operation, unbounded);
    }
    keep_net_changes(operation.reactions, earlier_reactions);
}

void change_base(Operation& operation, Id attribute, Op op, double magnitude) {
    const AttributeRule& rule = operation.book.attributes[attribute].rule;
    const double base =
        after_hooks(operation, attribute, modified(base_of(operation, attribute), op, magnitude));
    if (!std::isfinite(base) || !rule.derived.empty()) {
        return operation.report(
            ErrorCode::bad_argument,
            "a change of " + in_quotes(rule.name.text) +
                " was dropped: " + (rule.derived.empty() ? "it is not finite" : "that is derived"));
    }
    rule.meta ? pass_on(operation, attribute, base) : work_out(operation, attribute, base);
    steady(operation);
}

void drive_mover(Operation& operation) {
    for (const AttributeEntry& entry : operation.book.attributes.entries) {
        if (entry.rule.drives == MoverSpeed::none) continue;
        drive(operation, entry.rule.drives,
              attribute_of(operation.book, operation.state.attributes, entry.rule.name.id).current);
    }
}

void note_unexplained(Operation& operation) {
    for (const auto& [attribute, shown] : operation.state.attributes) {
        const Bounds bounds(operation, operation.book.attributes[attribute].rule);
        const double rest = shown.current - current_from(operation, attribute, shown.base, bounds);
        if (rest != 0) operation.unexplained[attribute] = rest;
    }
}

}  // namespace ft::detail::abilities
