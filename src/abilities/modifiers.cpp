#include "abilities/modifiers.hpp"

#include <cmath>

#include "abilities/tags.hpp"

namespace ft::detail::abilities {
namespace {

/// With the order of their effects.
using Terms = std::vector<std::pair<Term, std::uint32_t>>;

/// By squaring, since `std::pow` differs between platforms.
double power(double base, std::int32_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
        if (exponent % 2 == 1) result *= base;
    }
    return result;
}

double divided(double value, double divisor) {
    // A sum that should be zero, such as 1 - 0.7 - 0.3, is left with a rounding error.
    constexpr double nearly_zero = 1e-9;
    return std::abs(divisor) < nearly_zero ? value : value / divisor;
}

void gather(const Operation& operation, Id attribute, Terms& terms) {
    const bool by_rule = operation.book.attributes[attribute].modified;
    for (const auto& [handle, effect] : operation.state.effects) {
        if (!effect.on || effect.period != 0) continue;
        const auto add = [&, &from = effect](Op op, std::int32_t channel, double magnitude) {
            terms.push_back({{attribute, op, static_cast<std::uint8_t>(channel),
                              with_stacks(op, magnitude, from.stacks)},
                             from.order});
        };
        const std::vector<Modifier>& modifiers = operation.book.effects[effect.rule].rule.modifiers;
        for (std::size_t i = 0; by_rule && i < modifiers.size(); ++i) {
            if (modifiers[i].attribute.id != attribute) continue;
            if (const std::optional<double> magnitude = magnitude_of(operation, effect, i))
                add(modifiers[i].op, modifiers[i].channel, *magnitude);
        }
        if (!effect.details) continue;
        for (const Term& term : effect.details->modifiers) {
            if (term.attribute == attribute) add(term.op, term.channel, term.value);
        }
    }
}

/// Of those that would each lower `base`, keeps the one that lowers it most.
void keep_strongest(Terms& terms, double base) {
    const auto alone = [base](const Terms::value_type& each) {
        const Term& term = each.first;
        return term.op == Op::override ? base : modified(base, term.op, term.value);
    };
    const Terms::value_type strongest = *std::ranges::min_element(
        terms, {}, [&](const auto& each) { return std::pair(alone(each), each.second); });
    if (std::erase_if(terms, [&](const auto& each) { return alone(each) < base; }) != 0)
        terms.push_back(strongest);
}

double through_channel(const Terms& terms, unsigned channel, double base) {
    double add = 0;
    double multiply = 1;
    double divide = 1;
    double compound = 1;
    double add_final = 0;
    const Terms::value_type* newest_override = nullptr;
    for (const auto& each : terms) {
        const auto& [term, order] = each;
        if (term.channel != channel) continue;
        switch (term.op) {
            case Op::add: add += term.value; break;
            case Op::multiply: multiply += term.value - 1; break;
            case Op::divide: divide += term.value - 1; break;
            case Op::compound: compound *= term.value; break;
            case Op::add_final: add_final += term.value; break;
            case Op::override:
                if (newest_override == nullptr || order >= newest_override->second)
                    newest_override = &each;
        }
    }
    if (newest_override != nullptr) return newest_override->first.value;
    return divided((base + add) * multiply, divide) * compound + add_final;
}

}  // namespace

std::optional<double> magnitude_of(const Operation& operation, const EffectState& effect,
                                   std::size_t modifier) {
    const EffectEntry& entry = operation.book.effects[effect.rule];
    const Modifier& rule = entry.rule.modifiers[modifier];
    if (entry.reads_tags && !satisfies(operation.book, operation.state, rule.when))
        return std::nullopt;
    if (!entry.varies) return operation.book.finish(rule.value, 0);
    const auto& kept = or_default(effect.details).magnitudes;
    return modifier < kept.size() ? kept[modifier] : std::nullopt;
}

double with_stacks(Op op, double magnitude, std::int32_t stacks) {
    if (stacks == 1) return magnitude;
    switch (op) {
        case Op::add:
        case Op::add_final: return magnitude * stacks;
        case Op::multiply:
        case Op::divide: return 1 + (magnitude - 1) * stacks;
        case Op::compound: return power(magnitude, stacks);
        default: return magnitude;
    }
}

double modified(double value, Op op, double magnitude) {
    switch (op) {
        case Op::add:
        case Op::add_final: return value + magnitude;
        case Op::multiply:
        case Op::compound: return value * magnitude;
        case Op::divide: return divided(value, magnitude);
        default: return magnitude;
    }
}

double aggregate(const Operation& operation, Id attribute, double base) {
    Terms& terms = operation.runtime.terms;
    terms.clear();
    gather(operation, attribute, terms);
    if (terms.empty()) return base;
    if (operation.book.attributes[attribute].rule.only_strongest) keep_strongest(terms, base);
    unsigned last_channel = 0;
    for (const auto& [term, order] : terms)
        last_channel = std::max<unsigned>(last_channel, term.channel);
    for (unsigned channel = 0; channel <= last_channel; ++channel)
        base = through_channel(terms, channel, base);
    return base;
}

}  // namespace ft::detail::abilities
