// The text is written directly, since a tree of a large table's points would take several times as
// long to build as the table takes to read.

#include <fmt/compile.h>
#include <fmt/format.h>

#include <iterator>
#include <unordered_map>
#include <utility>

#include "data/strings.hpp"
#include "foretick/data/load.hpp"

namespace ft {
namespace {

using detail::data::fold_case;

std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const unsigned char byte : text) {
        if (byte < ' ' || byte == '"' || byte == '\\')
            json += fmt::format("\\u{:04x}", byte);
        else
            json += static_cast<char>(byte);
    }
    return json + '"';
}

template <class Items, class Write>
void write_each(std::string& json, const Items& items, Write write) {
    bool is_first = true;
    for (const auto& item : items) {
        if (!std::exchange(is_first, false)) json += ", ";
        write(item);
    }
}

/// Each old name with the end of its chain.
void write_redirects(std::string& json, const std::vector<Redirect>& redirects) {
    std::unordered_map<std::string, std::string_view> targets;
    std::vector<std::string_view> old_names;
    for (const auto& [from, to] : redirects)
        if (targets.emplace(fold_case(from.text), to.text).second)
            old_names.emplace_back(from.text);
    write_each(json, old_names, [&](std::string_view old_name) {
        std::vector<std::string_view*> chain;
        auto link = targets.find(fold_case(old_name));
        for (; link != targets.end() && chain.size() < targets.size();
             link = targets.find(fold_case(link->second)))
            chain.push_back(&link->second);
        // With each link shortened, a long chain is walked only once.
        for (std::string_view* target : chain) *target = *chain.back();
        json += json_string(old_name) + ": " + json_string(*chain.back());
    });
}

void write_curve(std::string& json, const CurveRule& curve) {
    json += json_string(curve.name.text) + ": [";
    write_each(json, curve.points, [&](const CurveRule::Point& point) {
        fmt::format_to(std::back_inserter(json), FMT_COMPILE("[{}, {}]"), point.key, point.value);
    });
    json += ']';
}

/// A bound is a number, or the name of another attribute.
std::string bound_json(std::string_view key, const std::optional<Magnitude>& enforced,
                       std::optional<double> stated) {
    if (enforced && enforced->attribute)
        return fmt::format(R"(, "{}": {})", key, json_string(enforced->attribute.text));
    if (enforced && enforced->constant()) stated = enforced->post;
    return stated ? fmt::format(R"(, "{}": {})", key, *stated) : "";
}

void write_attributes(std::string& json, const LoadedRules& loaded) {
    std::unordered_map<std::string, UnenforcedBounds> stated;
    for (const UnenforcedBounds& bounds : loaded.unenforced_bounds)
        stated.emplace(bounds.attribute, bounds);
    write_each(json, loaded.rules.attributes, [&](const AttributeRule& attribute) {
        const UnenforcedBounds& bounds = stated[attribute.name.text];
        json += fmt::format(R"({}: {{"base": {}{}{}}})", json_string(attribute.name.text),
                            attribute.base, bound_json("min", attribute.min, bounds.min),
                            bound_json("max", attribute.max, bounds.max));
    });
}

}  // namespace

std::string to_json(const LoadedRules& loaded) {
    std::string json = R"({"tags": [)";
    write_each(json, all_tags(loaded.rules),
               [&](const std::string& tag) { json += json_string(tag); });
    json += R"(], "redirects": {)";
    write_redirects(json, loaded.rules.redirects);
    json += R"(}, "curves": {)";
    write_each(json, loaded.rules.curves,
               [&](const CurveRule& curve) { write_curve(json, curve); });
    json += R"(}, "attributes": {)";
    write_attributes(json, loaded);
    return json + "}}";
}

}  // namespace ft
