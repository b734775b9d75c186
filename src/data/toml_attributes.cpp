#include <algorithm>

#include "data/toml_rules.hpp"
#include "data/toml_values.hpp"

namespace ft::detail::data {
namespace {

using Kind = Node::Kind;

std::vector<CurveRule::Point> read_points(const Field& field) {
    std::vector<CurveRule::Point> points;
    const std::vector<Field> items = field.items();
    for (const Field& item : items) {
        const std::vector<Field> pair = item.items();
        if (pair.size() != 2) {
            item.error("a curve's point must be two numbers, as in [[1, 6], [5, 9]]");
            continue;
        }
        const std::optional<double> key = pair[0].number();
        const std::optional<double> value = pair[1].number();
        if (key && value) points.push_back({*key, *value});
    }
    std::ranges::stable_sort(points, {}, &CurveRule::Point::key);
    if (points.empty() && !items.empty()) points.emplace_back();  // It has its error already.
    return points;
}

/// A magnitude, or just another attribute's name.
std::optional<Magnitude> read_term(const Field& field) {
    if (!field.is(Kind::text)) return read_magnitude(field);
    return from_attribute(field.name());
}

}  // namespace

CurveRule read_curve(const Field& entry) {
    if (!entry.is(Kind::table)) return {entry.key(), read_points(entry)};
    Keys keys(entry, "a curve");
    CurveRule curve{entry.key(), read_points(keys["points"])};
    read_interpolation(keys["interpolation"], curve.interpolation);
    return curve;
}

AttributeRule read_attribute(const Field& entry) {
    AttributeRule rule{entry.key()};
    if (!entry.is(Kind::table)) {
        entry.is_number() ? entry.into(rule.base) : entry.must_be("a number or a table");
        return rule;
    }
    Keys keys(entry, "an attribute");
    keys["base"].into(rule.base);
    rule.min = read_term(keys["min"]);
    rule.max = read_term(keys["max"]);
    for (const Field& term : keys["derived"].items()) rule.derived.push_back(*read_term(term));
    keys["meta"].into(rule.meta);
    keys["drains"].into(rule.drains);
    keys["fills"].into(rule.fills);
    keys["only_strongest"].into(rule.only_strongest);
    keys["drives"].into(rule.drives, {"none", "scale", "walk", "sprint", "crouch", "jump"});
    rule.visible_to = read_audience(keys["visible_to"]);
    return rule;
}

}  // namespace ft::detail::data
