#include "abilities/price.hpp"

#include "abilities/attributes.hpp"

// A cooldown is one tick, on which all its charges are back. Each use moves that on by one length,
// from the use or from where it was, whichever is later. So no stamp can raise the sustained rate.

namespace ft::detail::abilities {

std::int32_t charges_of(const Rulebook& book, std::uint32_t cooldown) {
    return book.abilities[cooldown].charges;
}

Tick ready_on(const Rulebook& book, const State& state, std::uint32_t cooldown) {
    const CooldownState* running = state.cooldowns.find(static_cast<Id>(cooldown));
    if (running == nullptr) return {-no_tick.number};
    return running->full - std::int64_t{running->length} * (charges_of(book, cooldown) - 1);
}

Price::Price(Operation& operation, State& keeper, Id ability, const GrantState& grant, Tick clock)
    : operation_(operation),
      keeper_(keeper),
      ability_(ability),
      rule_(operation.book.abilities[ability]),
      stand_in_{.level = grant.level, .details = grant.details},
      clock_(clock) {}

double Price::value_of(const Magnitude& magnitude) const {
    return evaluate(magnitude, inputs_for(operation_, stand_in_));
}

Verdict Price::check_cost() const {
    for (const Amount& cost : rule_.cost) {
        const double amount = value_of(cost.value);
        const double held =
            attribute_of(operation_.book, operation_.state.attributes, cost.name.id).current;
        if (amount > 0 && held < amount) return refusal::cost;
    }
    const AbilityCode* code = operation_.runtime.code_of(ability_);
    if (code == nullptr || !code->check) return Verdict::accepted;
    const Calculating calculating(operation_.runtime);
    return code->check(ft::abilities(operation_.actor));
}

Verdict Price::check_cooldown() const {
    const auto cooling = [&](std::uint32_t id) {
        return ready_on(operation_.book, keeper_, id) > clock_;
    };
    const auto shared = [&](const Amount& each) { return cooling(each.name.id); };
    return cooling(ability_) || std::ranges::any_of(rule_.shared_cooldowns, shared)
               ? refusal::cooldown
               : Verdict::accepted;
}

void Price::pay() {
    // All are worked out first, as they were for the check.
    std::vector<double> amounts;
    amounts.reserve(rule_.cost.size());
    for (const Amount& cost : rule_.cost) amounts.push_back(value_of(cost.value));
    for (std::size_t i = 0; i < amounts.size(); ++i)
        change_base(operation_, static_cast<Id>(rule_.cost[i].name.id), Op::add, -amounts[i]);
}

void Price::start(std::uint32_t cooldown, const Magnitude& length) {
    const std::int32_t ticks = operation_.ticks(value_of(length));
    const CooldownState* last = keeper_.cooldowns.find(static_cast<Id>(cooldown));
    const Tick from = last != nullptr ? std::max(last->full, clock_) : clock_;
    keeper_.cooldowns[static_cast<Id>(cooldown)] = {from + ticks, ticks};
}

void Price::start_cooldown() {
    if (rule_.cooldown) start(ability_, *rule_.cooldown);
    for (const Amount& shared : rule_.shared_cooldowns) start(shared.name.id, shared.value);
}

}  // namespace ft::detail::abilities
