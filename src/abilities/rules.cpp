#include "foretick/abilities/rules.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace ft {
namespace {

template <class Rule>
void append(std::vector<Rule>& all, std::vector<Rule>& more) {
    all.insert(all.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
}

/// Through its two neighbours, and flat at the ends.
double slope_at(std::span<const CurveRule::Point> points, std::size_t index) {
    if (index == 0 || index + 1 == points.size()) return 0;
    const CurveRule::Point& before = points[index - 1];
    const CurveRule::Point& after = points[index + 1];
    return (after.value - before.value) / (after.key - before.key);
}

}  // namespace

Magnitude Magnitude::live() const {
    Magnitude following = *this;
    following.snapshot = false;
    return following;
}

Magnitude operator*(Magnitude magnitude, double factor) {
    magnitude.coefficient *= factor;
    magnitude.post *= factor;
    return magnitude;
}

Magnitude operator+(Magnitude magnitude, double term) {
    magnitude.post += term;
    return magnitude;
}

Magnitude from_attribute(Name attribute, Party of) {
    Magnitude magnitude;
    magnitude.attribute = std::move(attribute);
    magnitude.of = of;
    return magnitude;
}

Magnitude from_caller(Name value) {
    Magnitude magnitude;
    magnitude.caller = std::move(value);
    return magnitude;
}

Magnitude from_code(Name code) {
    Magnitude magnitude;
    magnitude.code = std::move(code);
    return magnitude;
}

Magnitude from_curve(Name curve) {
    Magnitude magnitude;
    magnitude.curve = std::move(curve);
    return magnitude;
}

bool TagQuery::empty() const {
    return all.empty() && any.empty() && none.empty() && all_of.empty() && any_of.empty() &&
           none_of.empty();
}

double CurveRule::at(double key) const {
    if (points.empty()) return 0;
    const auto after = std::ranges::upper_bound(points, key, {}, &Point::key);
    if (after == points.begin()) return after->value;
    const Point& before = *std::prev(after);
    if (after == points.end() || interpolation == Interpolation::constant) return before.value;
    const double width = after->key - before.key;
    const double share = (key - before.key) / width;
    const double rise = after->value - before.value;
    if (interpolation == Interpolation::linear) return before.value + rise * share;

    const auto index = static_cast<std::size_t>(after - points.begin());
    const double leaving = slope_at(points, index - 1) * width - rise;
    const double arriving = rise - slope_at(points, index) * width;
    return before.value + share * (rise + (1 - share) * (leaving * (1 - share) + arriving * share));
}

void Rules::add(Rules more) {
    append(tags, more.tags);
    append(redirects, more.redirects);
    append(curves, more.curves);
    append(attributes, more.attributes);
    append(effects, more.effects);
    append(abilities, more.abilities);
    append(montages, more.montages);
}

}  // namespace ft
