#include "data/attribute_defaults.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

class Defaulter {
public:
    explicit Defaulter(Rules& rules) : rules_(rules) {
        for (std::size_t i = 0; i < rules.attributes.size(); ++i)
            slots_.try_emplace(fold_case(rules.attributes[i].name.text), Slot{i});
    }

    void apply(const AttributeDefaults& defaults) {
        const std::string prefix = fold_case(defaults.group.text) + '.';
        bool found = false;
        for (const CurveRule& curve : rules_.curves) {
            if (!fold_case(curve.name.text).starts_with(prefix) || curve.points.empty()) continue;
            found = true;
            set({curve.name.text.substr(prefix.size()), curve.name.where}, curve, defaults.level);
        }
        if (!found)
            diagnostics.push_back(
                {defaults.group.where,
                 fmt::format("no curve is in the group {}", in_quotes(defaults.group.text))});
    }

    std::vector<Diagnostic> diagnostics;

private:
    struct Slot {
        std::size_t index;
        const CurveRule* curve = nullptr;
    };

    void set(const Name& attribute, const CurveRule& curve, double level) {
        const auto [entry, is_new] =
            slots_.try_emplace(fold_case(attribute.text), Slot{rules_.attributes.size()});
        if (is_new) rules_.attributes.push_back({.name = attribute});
        Slot& slot = entry->second;
        double& base = rules_.attributes[slot.index].base;
        if (slot.curve != nullptr && base != curve.at(level)) {
            diagnostics.push_back(
                {attribute.where,
                 fmt::format("{} already has another default, from {}", in_quotes(attribute.text),
                             in_quotes(slot.curve->name.text))});
        }
        if (curve.points.size() > 1 &&
            (level < curve.points.front().key || level > curve.points.back().key)) {
            diagnostics.push_back(
                {attribute.where,
                 fmt::format("level {} is outside the keys of {}, so the nearest is used", level,
                             in_quotes(curve.name.text)),
                 true});
        }
        slot.curve = &curve;
        base = curve.at(level);
    }

    Rules& rules_;
    std::unordered_map<std::string, Slot> slots_;
};

}  // namespace

std::vector<Diagnostic> apply_defaults(const std::vector<AttributeDefaults>& all, Rules& rules) {
    Defaulter defaulter(rules);
    for (const AttributeDefaults& defaults : all) defaulter.apply(defaults);
    return defaulter.diagnostics;
}

}  // namespace ft::detail::data
