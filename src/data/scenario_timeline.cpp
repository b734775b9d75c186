#include "data/scenario_timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ft::detail::data {
namespace {

/// Tells of each count that differs, as in `+Burn`, `Burn x2` and `-Burn`.
void tell_changes(auto& before, auto after, const auto& tell) {
    for (const auto& [name, count] : before) {
        if (!after.contains(name)) tell(fmt::format("-{}", name));
    }
    for (const auto& [name, count] : after) {
        const auto old = before.find(name);
        const bool is_new = old == before.end();
        if (is_new && count == 1)
            tell(fmt::format("+{}", name));
        else if (is_new || old->second != count)
            tell(fmt::format("{}{} x{}", is_new ? "+" : "", name, count));
    }
    before = std::move(after);
}

}  // namespace

void Chronicle::add(ViewId view, std::size_t actor, Ticks tick, std::string_view kind,
                    std::string text) {
    if (!options_.timeline || tick < 0 || tick > script_.length) return;
    waiting_.emplace(std::pair(tick, kind != "do"),
                     TimelineEntry{script_.time_of(tick), std::string(name_of(view)),
                                   script_.cast[actor].name.text, kind, std::move(text)});
}

void Chronicle::compare(ViewId view, std::span<const Actor> actors, Ticks tick) {
    if (!options_.timeline && !options_.attributes) return;
    for (std::size_t actor = 0; actor < actors.size(); ++actor) {
        const AbilitySystem system = ft::abilities(actors[actor]);
        if (!system) continue;
        Picture& picture = pictures_[{view, actor}];
        const auto teller = [&](std::string_view kind) {
            return [&, kind](const std::string& text) {
                add(view, actor, tick, kind, fmt::format("{} {}", kind, text));
            };
        };
        Counts effects;
        for (const ActiveEffect& effect : system.effects()) effects[effect.name] += effect.stacks;
        tell_changes(picture.effects, std::move(effects), teller("effect"));
        Counts tags;
        for (const std::string_view tag : system.tags()) tags[tag] = 1;
        tell_changes(picture.tags, std::move(tags), teller("tag"));
        compare_attributes(view, actor, system, tick);
    }
}

void Chronicle::compare_attributes(ViewId view, std::size_t actor, const AbilitySystem& system,
                                   Ticks tick) {
    Picture& picture = pictures_[{view, actor}];
    const bool is_first = picture.attribute_names.empty();
    if (is_first) picture.attribute_names = system.attributes();
    picture.attributes.resize(picture.attribute_names.size());
    for (std::size_t i = 0; i < picture.attributes.size(); ++i) {
        const std::string_view name = picture.attribute_names[i];
        const double value = system.attribute(name);
        const double old = std::exchange(picture.attributes[i], value);
        if (old != value)
            add(view, actor, tick, "attribute",
                fmt::format("{} {:.7g} -> {:.7g}", name, old, value));
        if (options_.attributes && (is_first || old != value) && tick <= script_.length)
            options_.attributes({script_.time_of(std::max<Ticks>(tick, 0)), name_of(view),
                                 script_.cast[actor].name.text, name, value});
    }
}

std::string_view Chronicle::name_of(ViewId view) const {
    if (view == server_view) return "server";
    return script_.cast[view - 1].name.text;
}

void Chronicle::write_until(Ticks tick) {
    while (!waiting_.empty() && waiting_.begin()->first.first <= tick)
        options_.timeline(waiting_.extract(waiting_.begin()).mapped());
}

}  // namespace ft::detail::data
