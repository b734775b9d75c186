#include "data/replay/cast.hpp"

#include <algorithm>
#include <map>

#include "core/bit_set.hpp"

namespace ft::detail::replay {
namespace {

using Differences = std::vector<std::string>;

/// Null if there is none.
auto* find_named(const auto& items, const std::string& name, const auto& name_of) {
    const auto found = std::ranges::find(items, name, name_of);
    return found != items.end() ? &*found : nullptr;
}

Cast::Class cast_class(const ClassSchema& type, const Catalog& catalog, Differences& differences) {
    const std::string path = "class " + type.name;
    Cast::Class cast{catalog.find_class(type.name)};
    if (cast.layout == nullptr || cast.layout->options().server_only) {
        add_difference(differences, path);
        return {};
    }
    const ClassLayout& layout = *cast.layout;
    for (const FieldSchema& field : type.fields) {
        const FieldLayout* own = find_named(layout.fields, field.name, &FieldLayout::name);
        const Binding binding(field.format, own != nullptr ? &own->format() : nullptr,
                              path + ", field " + field.name, differences);
        cast.fields.push_back({binding ? own : nullptr, binding});
    }
    each_bit(layout.optional_components, [&](std::uint32_t component) {
        const auto is_its_own = [&](const Cast::Field& field) {
            return field.layout != nullptr && field.layout->component == component;
        };
        const std::string& name = layout.component_names[component];
        if (std::ranges::any_of(cast.fields, is_its_own) &&
            find_named(type.fields, name, &FieldSchema::name) == nullptr)
            cast.always_present |= 1U << component;
    });
    return cast;
}

Cast::Message cast_message(const MessageSchema& message, const Catalog& catalog,
                           Differences& differences) {
    const std::string& name = message.format.name;
    const MessageLayout* own =
        find_named(message.event ? catalog.events : catalog.rpcs, name, &MessageLayout::name);
    const Binding binding(message.format, own != nullptr ? &own->format() : nullptr,
                          std::string(message.event ? "event " : "rpc ").append(name), differences);
    // A server's handler expects a sender, and authority.
    const bool runs = binding && (message.event || own->info->rpc.to != To::server);
    return {runs ? own : nullptr, message.event, binding};
}

Cast::Level cast_level(const LevelSchema& level, const Catalog& catalog, Differences& differences) {
    const auto& levels = catalog.description.levels;
    const auto own = std::ranges::find(levels, level.name, &LevelInfo::name);
    const std::string path = "level " + level.name;
    if (own == levels.end()) {
        add_difference(differences, path);
        return {};
    }
    std::map<std::string_view, std::uint32_t> ordinals;
    for (std::uint32_t i = 0; i < own->actors.size(); ++i) ordinals[own->actors[i].name] = i;
    Cast::Level cast{static_cast<std::uint32_t>(own - levels.begin())};
    for (const std::string& name : level.placed) {
        const auto found = ordinals.find(name);
        cast.ordinals.push_back(found != ordinals.end() ? std::optional(found->second)
                                                        : std::nullopt);
        if (found == ordinals.end())
            add_difference(differences, std::string(path).append(", placed actor ").append(name));
    }
    return cast;
}

}  // namespace

Cast::Cast(const Schema& schema, const Catalog& catalog) {
    for (const ClassSchema& type : schema.classes)
        classes.push_back(cast_class(type, catalog, differences));
    for (const MessageSchema& message : schema.messages)
        messages.push_back(cast_message(message, catalog, differences));
    for (const LevelSchema& level : schema.levels)
        levels.push_back(cast_level(level, catalog, differences));
}

}  // namespace ft::detail::replay
