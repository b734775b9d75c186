#include "world/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/signature.hpp"
#include "world/hitboxes.hpp"

namespace ft::detail {
namespace {

constexpr int max_tick_rate = 1000;
/// The rate is what bounds the calls that wait for a tick.
constexpr double max_call_rate = 10000;

/// Each check returns its first mistake, or nothing.
using Mistake = std::string;

/// Finds empty and repeated names, and C++ types that were described twice.
class Names {
public:
    explicit Names(std::string_view kind) : kind_(kind) {}

    Mistake add(const std::string& name, TypeKey type = nullptr) {
        if (name.empty()) return fmt::format("a {} has no name", kind_);
        if (type != nullptr && !types_.insert(type).second) {
            return fmt::format("{} {}: its C++ type is described twice", kind_, name);
        }
        return names_.insert(name).second
                   ? ""
                   : fmt::format("{} {}: this name is used twice", kind_, name);
    }

private:
    std::string kind_;
    std::set<std::string> names_;
    std::set<TypeKey> types_;
};

Mistake check_options(const GameOptions& options) {
    if (options.tick_rate < 1 || options.tick_rate > max_tick_rate) {
        return fmt::format("the tick rate must be 1 to {}, not {}", max_tick_rate,
                           options.tick_rate);
    }
    const bool sane_unit = options.units_per_metre > 0 && std::isfinite(options.units_per_metre);
    return sane_unit ? "" : "units_per_metre must be above 0";
}

Mistake check_fields(const ComponentInfo& component) {
    Names names("field");
    std::map<std::size_t, std::string> members;
    for (const FieldInfo& field : component.fields) {
        const Format& format = field.format;
        if (Mistake mistake = names.add(format.name); !mistake.empty()) return mistake;
        if (const auto [first, is_new] = members.emplace(format.offset, format.name); !is_new) {
            return fmt::format("field {}: its member is described already, as {}", format.name,
                               first->second);
        }
    }
    return {};
}

Mistake check_components(const Description& game) {
    Names names("component");
    for (const ComponentInfo& component : game.components) {
        if (Mistake mistake = names.add(component.name, component.type.key); !mistake.empty())
            return mistake;
        if (!component.mistake.empty())
            return fmt::format("component {}: {}", component.name, component.mistake);
        if (const Mistake mistake = check_fields(component); !mistake.empty())
            return fmt::format("component {}, {}", component.name, mistake);
    }
    return {};
}

Mistake lay_out_input(MessageLayout& input) {
    for (const Format& field : input.format().parts) {
        if (!has_fixed_size(field))
            return "." + field.name + ": an input's fields must have a fixed size";
    }
    input.defaults = Value(input.part);
    for (std::size_t i = 0; i < input.format().parts.size(); ++i) {
        const Format& field = input.format().parts[i];
        const std::size_t first = input.leaves.size();
        append_leaves(field, field.offset, input.leaves);
        for (Leaf& leaf : std::span(input.leaves).subspan(first)) {
            leaf.lane = std::exchange(input.lanes, input.lanes + lane_count(leaf.number));
            if (input.lanes > max_input_lanes)
                return fmt::format(": it has more than {} numbers", max_input_lanes);
            quantise(leaf.number, input.defaults.at(leaf.offset), &input.neutral[leaf.lane]);
            if (std::ranges::count(input.info->presses, i) != 0)
                input.press_lanes |= (1U << input.lanes) - (1U << leaf.lane);
        }
    }
    return {};
}

Mistake check_rpc_options(const MessageInfo& info) {
    const RpcOptions& rpc = info.rpc;
    if (!(rpc.max_rate > 0 && rpc.max_rate <= max_call_rate))
        return fmt::format(": its max_rate must be above 0 and at most {}", max_call_rate);
    if (rpc.to != To::server)
        return info.validate ? ": only a call to the server is validated" : "";
    return ConditionParts::kind(rpc.when) == ConditionKind::always
               ? ""
               : ": a call to the server takes no condition; use validate";
}

Mistake add_messages(Catalog& catalog, std::string_view kind, std::deque<MessageInfo>& infos,
                     Messages& messages) {
    std::ranges::sort(infos, {}, [](const MessageInfo& info) { return info.format.name; });
    Names names(kind);
    for (const MessageInfo& info : infos) {
        if (Mistake mistake = names.add(info.format.name, info.type.key); !mistake.empty())
            return mistake;
        const auto index = static_cast<std::uint32_t>(messages.size());
        MessageLayout& message = messages.emplace_back(MessageLayout{&info, index, {info.type}});
        Mistake mistake = find_mistake(info.format);
        if (mistake.empty() && &messages == &catalog.inputs) mistake = lay_out_input(message);
        if (!info.presses.empty() && &messages != &catalog.inputs)
            mistake = ": only an input has presses";
        if (mistake.empty()) mistake = check_rpc_options(info);
        if (const Mistake wrong = message.audience.add(info.rpc.when, catalog.switches);
            !wrong.empty()) {
            mistake = ": " + wrong;
        }
        if (!mistake.empty()) return fmt::format("{} {}{}", kind, info.format.name, mistake);
    }
    return {};
}

template <class Function>
Mistake check_handlers(const std::vector<Handler<Function>>& handlers, const Messages& messages,
                       std::string_view handler, std::string_view describer) {
    for (const Handler<Function>& each : handlers) {
        const MessageLayout* message = find_message(messages, each.type);
        if (message == nullptr) {
            return fmt::format(": the type of an {} is not described; call game.{} for it", handler,
                               describer);
        }
        if (find_handler(handlers, each.type) != &each.run) {
            return fmt::format(": it has two handlers for {}", message->name());
        }
    }
    return {};
}

Mistake check_class_options(const ClassLayout& layout) {
    const ClassOptions& options = layout.options();
    const auto sane = [](double number) { return number >= 0 && std::isfinite(number); };
    if (options.remote_role >= Role::authority) return ": its remote role cannot be authority";
    if (!sane(options.relevant_within)) return ": relevant_within must be 0 or more";
    if (options.relevant_within > 0 && layout.location.empty())
        return ": relevant_within needs a location field";
    if (!sane(options.priority) || options.priority == 0) return ": its priority must be above 0";
    if (!sane(options.update_rate)) return ": its update_rate must be 0 or more";
    if (std::min({options.grace, options.lifespan, layout.info->tick.interval}) < Duration{}) {
        return ": its grace, lifespan and tick interval cannot be negative";
    }
    return {};
}

Mistake add_class(Catalog& catalog, const ClassInfo& info) {
    ClassLayout& layout = catalog.classes.emplace_back();
    layout.index = static_cast<std::uint32_t>(catalog.classes.size() - 1);
    if (!info.options.server_only) ++catalog.shared_classes;
    Mistake mistake = lay_out(layout, info, catalog.description, catalog.switches);
    if (mistake.empty() && !info.mistake.empty()) mistake = ": " + info.mistake;
    if (mistake.empty()) mistake = check_class_options(layout);
    if (mistake.empty()) mistake = check_hitboxes(layout);
    if (mistake.empty())
        mistake = check_handlers(info.on_command, catalog.commands, "on_command", "command");
    if (mistake.empty()) mistake = check_handlers(info.on_call, catalog.rpcs, "on_call", "rpc");
    if (mistake.empty())
        mistake = check_handlers(info.on_event, catalog.events, "on_event", "event");
    if (!mistake.empty()) return mistake;

    layout.input = find_message(catalog.inputs, info.on_input.type);
    if (info.on_input.run && layout.input == nullptr)
        return ": its input is not described; call game.input for it";
    layout.tick_interval = std::max<std::int64_t>(1, catalog.ticks(info.tick.interval));
    layout.grace_ticks = catalog.ticks(info.options.grace);
    if (info.options.update_rate > 0) {
        const double interval = std::ceil(catalog.options().tick_rate / info.options.update_rate);
        layout.update_interval = static_cast<std::int64_t>(std::min(interval, 1e9));
    }
    return {};
}

void extend_classes(Description& game) {
    for (const ComponentInfo& component : game.components) {
        for (ClassInfo& info : game.classes) {
            if (std::ranges::count(info.parts, component.type.key, &ClassPart::type) == 0) continue;
            for (const auto& extend : component.extensions) extend(info);
        }
    }
}

Mistake add_classes(Catalog& catalog) {
    extend_classes(catalog.description);
    auto& classes = catalog.description.classes;
    std::ranges::sort(classes, {}, [](const ClassInfo& info) {
        return std::tie(info.options.server_only, info.name);
    });
    Names names("class");
    for (const ClassInfo& info : classes) {
        if (Mistake mistake = names.add(info.name); !mistake.empty()) return mistake;
        if (const Mistake mistake = add_class(catalog, info); !mistake.empty())
            return "class " + info.name + mistake;
    }
    for (const std::string& name : {catalog.options().game_state, catalog.options().player_state}) {
        const ClassLayout* layout = catalog.find_class(name);
        if (!name.empty() && layout == nullptr)
            return fmt::format("the game or player state's class, {}, does not exist", name);
        if (layout != nullptr && layout->options().relevant_within > 0) {
            return fmt::format("class {}: a game or player state is relevant at any distance",
                               name);
        }
    }
    return {};
}

Mistake check_placed(const Catalog& catalog, const PlacedInfo& placed) {
    const ClassLayout* layout = catalog.find_class(placed.class_name);
    if (layout == nullptr) return "there is no class " + placed.class_name;
    if (layout->options().server_only)
        return "both sides load a level, but " + placed.class_name + " is server-only";
    const auto foreign = [&](const Initial& initial) {
        return layout->component_index(initial.type) == 0;
    };
    return std::ranges::any_of(placed.initial, foreign)
               ? "it is given a component that " + placed.class_name + " lacks"
               : "";
}

Mistake check_levels(Catalog& catalog) {
    std::ranges::sort(catalog.description.levels, {}, &LevelInfo::name);
    Names names("level");
    for (const LevelInfo& level : catalog.description.levels) {
        if (Mistake mistake = names.add(level.name); !mistake.empty()) return mistake;
        Names actors("placed actor");
        for (const PlacedInfo& placed : level.actors) {
            if (const Mistake mistake = actors.add(placed.name); !mistake.empty()) {
                return fmt::format("level {}, {}", level.name, mistake);
            }
            if (const Mistake mistake = check_placed(catalog, placed); !mistake.empty()) {
                return fmt::format("level {}, placed actor {}: {}", level.name, placed.name,
                                   mistake);
            }
        }
    }
    return {};
}

Mistake build(Catalog& catalog) {
    Description& game = catalog.description;
    Mistake mistake = check_options(game.options);
    if (!mistake.empty()) return mistake;
    catalog.tick_length = from_seconds(1.0 / game.options.tick_rate);
    if (game.join_messages.size() > 1) return "a game has one join message at most";
    std::ranges::sort(game.contexts, {}, &ContextInfo::name);
    mistake = check_components(game);
    if (mistake.empty()) mistake = add_messages(catalog, "input", game.inputs, catalog.inputs);
    if (mistake.empty())
        mistake = add_messages(catalog, "command", game.commands, catalog.commands);
    if (mistake.empty()) mistake = add_messages(catalog, "rpc", game.rpcs, catalog.rpcs);
    if (mistake.empty()) mistake = add_messages(catalog, "event", game.events, catalog.events);
    if (mistake.empty())
        mistake = add_messages(catalog, "join message", game.join_messages, catalog.join_messages);
    if (mistake.empty()) mistake = add_classes(catalog);
    return mistake.empty() ? check_levels(catalog) : mistake;
}

}  // namespace

const MessageLayout* find_message(const Messages& messages, TypeKey type) {
    const auto found =
        std::ranges::find(messages, type, [](const MessageLayout& m) { return m.part.type.key; });
    return found == messages.end() ? nullptr : &*found;
}

Result<std::unique_ptr<const Catalog>> Catalog::compile(Description description) {
    auto catalog = std::make_unique<Catalog>();
    catalog->description = std::move(description);
    if (Mistake mistake = build(*catalog); !mistake.empty()) {
        return failure(ErrorCode::bad_description, std::move(mistake));
    }
    return catalog;
}

const ClassLayout* Catalog::find_class(std::string_view name) const {
    const auto found = std::ranges::find(classes, name, &ClassLayout::name);
    return found == classes.end() ? nullptr : &*found;
}

std::int64_t Catalog::ticks(Duration duration) const {
    return std::llround(to_seconds(duration) * options().tick_rate);
}

}  // namespace ft::detail
