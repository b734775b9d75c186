#include "abilities/attributes.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/tags.hpp"

namespace ft {

using namespace detail::abilities;

namespace {

AttributeState read(const Inputs& inputs, Party party, std::string_view name) {
    const Rulebook& book = inputs.runtime.book;
    const std::optional<Id> id = look_up(inputs.world, book.attributes.names, "attribute", name);
    return id ? attribute_of(book, inputs.of(party).attributes, *id) : AttributeState{};
}

}  // namespace

double Calculation::instigator(std::string_view attribute) const {
    return read(inputs_, Party::instigator, attribute).current;
}

double Calculation::target(std::string_view attribute) const {
    return read(inputs_, Party::target, attribute).current;
}

double Calculation::base(Party party, std::string_view attribute) const {
    return read(inputs_, party, attribute).base;
}

bool Calculation::has_tag(Party party, std::string_view tag) const {
    const Rulebook& book = inputs_.runtime.book;
    const std::optional<Id> id = look_up(inputs_.world, book.tags.names, "tag", tag);
    return id && count_of(book, inputs_.of(party).tags, *id) > 0;
}

double Calculation::value(std::string_view name, double otherwise) const {
    const Value* value = find_value(or_default(inputs_.effect.details), hash_name(name));
    return value != nullptr ? value->number : otherwise;
}

double Calculation::curve(std::string_view name, double key) const {
    const Rulebook& book = inputs_.runtime.book;
    const auto id = look_up(inputs_.world, book.curves.names, "curve", name);
    return id ? book.curves[*id].at(key) : 0;
}

double Calculation::level() const { return inputs_.effect.level; }
std::int32_t Calculation::stacks() const { return inputs_.effect.stacks; }
EffectContext Calculation::context() const { return context_of(inputs_.effect); }

void Execution::modify(std::string_view attribute, Op op, double value) {
    const NameTable& names = inputs().runtime.book.attributes.names;
    if (const std::optional<Id> id = look_up(inputs().world, names, "attribute", attribute))
        outputs_.changes.push_back({*id, op, 0, value});
}

void Execution::apply(std::string_view effect) {
    const NameTable& names = inputs().runtime.book.effects.names;
    if (const std::optional<Id> id = look_up(inputs().world, names, "effect", effect))
        outputs_.effects.push_back(*id);
}

}  // namespace ft
