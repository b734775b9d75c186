#include "world/class_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <numeric>

#include "core/bit_set.hpp"
#include "core/signature.hpp"
#include "foretick/core/struct.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t max_lanes_in_field = 16;
constexpr std::size_t max_lane_bytes = 512;
constexpr std::size_t most_bytes_of_varying_number = 17;
constexpr double default_tolerance = 1e-4;

/// The header without `absent`, whose flags are fields of their own.
FieldInfo header_field() {
    ValueType type = ValueType::of<Header>();
    type.assign = [](void* to, const void* from) {
        Header& header = *static_cast<Header*>(to);
        const auto absent = header.absent;
        header = *static_cast<const Header*>(from);
        header.absent = absent;
    };
    return {.format = Struct<Header>()
                          .field("parent", &Header::parent)
                          .field("owning_actor", &Header::owning_actor)
                          .field("owner", &Header::owner)
                          .field("remote_role", &Header::remote_role, Range{0, 3})
                          .field("ticking", &Header::ticking)
                          .field("teleports", &Header::teleports)
                          .format(),
            .type = type};
}

void add_field(ClassLayout& layout, FieldInfo info, std::string name, std::size_t offset,
               std::size_t component, std::size_t guard) {
    if (is_never(info.when)) return;
    layout.fields.push_back({.info = std::move(info),
                             .name = std::move(name),
                             .offset = static_cast<std::uint32_t>(offset),
                             .component = static_cast<std::uint32_t>(component),
                             .guard = static_cast<std::uint32_t>(guard)});
}

std::string set_placing(ClassLayout& layout, const FieldInfo& field, std::size_t offset) {
    std::vector<Leaf> leaves;
    if (has_fixed_size(field.format)) append_leaves(field.format, offset, leaves);
    if (field.placing == Placing::location) {
        const bool real = std::ranges::all_of(leaves, is_continuous, &Leaf::number);
        if (!std::exchange(layout.location, leaves).empty())
            return "the class has a location already";
        return real && leaves.size() >= 2 && leaves.size() <= 3
                   ? ""
                   : "a location has two or three real parts";
    }
    if (leaves.size() != 1) return "a rotation or a base is a single value";
    if (field.placing == Placing::base)
        return std::exchange(layout.base, leaves[0]) ? "the class has a base already" : "";
    if (std::exchange(layout.rotation, leaves[0])) return "the class has a rotation already";
    const Quantiser::Kind kind = leaves[0].number.kind;
    return kind == Quantiser::Kind::rotation || kind == Quantiser::Kind::angle
               ? ""
               : "a rotation needs ft::Rotation or ft::Angle";
}

std::string add_component(ClassLayout& layout, const ClassPart& part,
                          const ComponentInfo& component) {
    const std::size_t index = layout.components.size();
    const std::size_t end = layout.components.back().offset + layout.components.back().type.size;
    const std::size_t offset =
        (end + component.type.align - 1) / component.type.align * component.type.align;
    layout.components.push_back({component.type, offset});
    layout.component_names.push_back(component.name);

    if (part.optional) {
        layout.optional_components |= 1U << index;
        FieldInfo absent{.format = format_of<bool>(Exact{}),
                         .type = ValueType::of<bool>(),
                         .when = part.when,
                         .when_hidden = WhenHidden::reset,
                         .on_change = part.on_change};
        add_field(layout, absent, component.name, offsetof(Header, absent) + index, 0, 0);
    }
    for (FieldInfo field : component.fields) {
        const std::string name = component.name + "." + field.format.name;
        const std::size_t at = offset + field.format.offset;
        std::string mistake = find_mistake(field.format);
        if (mistake.empty() && field.placing != Placing::none) {
            if (mistake = set_placing(layout, field, at); !mistake.empty()) mistake.insert(0, ": ");
        }
        if (!mistake.empty()) return fmt::format(", field {}{}", name, mistake);
        field.when = part.when && field.when;
        add_field(layout, std::move(field), name, at, index, index);
    }
    return {};
}

std::string add_components(ClassLayout& layout, const Description& game) {
    layout.components = {{ValueType::of<Header>(), 0}};
    layout.component_names = {""};
    add_field(layout, header_field(), "header", 0, 0, 0);
    if (layout.info->parts.size() >= max_components) {
        return fmt::format(": it has more than {} components", max_components - 1);
    }
    for (const ClassPart& part : layout.info->parts) {
        const auto component = std::ranges::find(game.components, part.type,
                                                 [](const ComponentInfo& c) { return c.type.key; });
        if (component == game.components.end()) {
            return fmt::format(
                ": its component number {} is not described; call game.component for it",
                layout.components.size());
        }
        if (layout.component_index(part.type) != 0) return ": it has " + component->name + " twice";
        if (std::string mistake = add_component(layout, part, *component); !mistake.empty())
            return mistake;
    }
    if (layout.fields.size() <= max_fields) return {};
    return fmt::format(", field {}: a class has at most {} fields; nest some in an ft::Struct",
                       layout.fields[max_fields].name, max_fields - 1);
}

/// Keeps the field as lanes if it is small enough, and if all such fields still fit in a packet.
void choose_storage(ClassLayout& layout, FieldLayout& field) {
    if (!has_fixed_size(field.format())) return;
    append_leaves(field.format(), field.offset, field.leaves);
    std::size_t lanes = 0;
    std::size_t bits = 0;
    for (const Leaf& leaf : field.leaves) {
        const bool varies = leaf.number.kind >= Quantiser::Kind::tick;
        lanes += lane_count(leaf.number);
        bits += varies ? 8 * most_bytes_of_varying_number
                       : std::size_t{lane_count(leaf.number)} * leaf.number.bits;
    }
    const std::size_t total = layout.most_lane_bytes + (bits + 7) / 8;
    if (lanes > max_lanes_in_field || total > max_lane_bytes) {
        field.leaves.clear();
    } else {
        layout.most_lane_bytes = total;
    }
}

enum class Motion : std::uint8_t { continuous, stepwise, still };

Motion motion_of(const FieldLayout& field, const Quantiser& number) {
    if (field.component == 0 || number.bits > 32 || number.bits < 2) return Motion::still;
    return is_continuous(number) ? Motion::continuous : Motion::stepwise;
}

void assign_lanes(ClassLayout& layout, std::size_t index, Motion motion) {
    FieldLayout& field = layout.fields[index];
    const auto next_lane = [&] {
        layout.field_of_lane.push_back(static_cast<std::uint8_t>(index));
        return static_cast<std::uint32_t>(layout.field_of_lane.size() - 1);
    };
    if (field.packed() && motion == Motion::still) field.packed_lane = next_lane();
    for (Leaf& leaf : field.leaves) {
        if (motion_of(field, leaf.number) != motion) continue;
        leaf.lane = static_cast<std::uint32_t>(layout.field_of_lane.size());
        if (leaf.number.kind == Quantiser::Kind::rotation && leaf.number.bits <= 15 &&
            leaf.lane + lane_count(leaf.number) <= max_moving_lanes)
            layout.moving_rotations.push_back(leaf);
        for (unsigned i = 0; i < lane_count(leaf.number); ++i) {
            const std::uint32_t lane = next_lane();
            if (motion == Motion::still || lane >= max_moving_lanes) continue;
            layout.spare_bits.push_back(32 - lane_bits(leaf.number, i));
            field.moving_lanes |= 1U << lane;
            if (motion == Motion::continuous) layout.continuous_lanes |= 1U << lane;
        }
    }
}

double tolerance_of(const FieldLayout& field) {
    if (field.info.tolerance) return *field.info.tolerance;
    const auto real = std::ranges::find_if(field.leaves, is_continuous, &Leaf::number);
    const bool stepped = real != field.leaves.end() && real->number.kind != Quantiser::Kind::real;
    return stepped ? real->number.step / 10 : default_tolerance;
}

void classify(ClassLayout& layout, std::size_t index) {
    FieldLayout& field = layout.fields[index];
    const FieldInfo& info = field.info;
    const auto mark = [&](FieldMask& mask, bool holds) { mask |= holds ? field_bit(index) : 0; };
    const bool reference = info.format.kind == Format::Kind::number &&
                           info.format.number.kind == Quantiser::Kind::actor;
    field.tolerance = tolerance_of(field);
    field.packed_index = static_cast<std::uint32_t>(std::popcount(layout.packed));
    mark(layout.fields_of_component[field.component], true);
    mark(layout.predicted, info.predicted);
    mark(layout.resetting,
         info.when_hidden ? info.when_hidden == WhenHidden::reset : guards_secret(info.when));
    mark(layout.notifying, info.on_change != nullptr);
    mark(layout.references, info.on_change && reference);
    mark(layout.packed, field.packed());
    mark(layout.placing, info.placing != Placing::none);
    mark(layout.blending, std::ranges::any_of(field.leaves, is_continuous, &Leaf::number));
    if (ConditionParts::kind(info.when) == ConditionKind::always)
        layout.unconditional_lanes |= field.moving_lanes;
}

void set_defaults(ClassLayout& layout) {
    const ClassInfo& info = *layout.info;
    layout.defaults = Value(layout.components);
    Header& header = *static_cast<Header*>(layout.defaults.at());
    header.remote_role = info.options.server_only ? Role::none : info.options.remote_role;
    header.ticking = info.tick.enabled;
    each_bit(layout.optional_components, [&](std::uint32_t index) { header.absent[index] = true; });
}

}  // namespace

LaneMask ClassLayout::moving_lanes_of(FieldMask mask) const {
    LaneMask lanes = 0;
    each_bit(mask, [&](std::uint32_t field) { lanes |= fields[field].moving_lanes; });
    return lanes;
}

void ClassLayout::copy_fields(FieldMask mask, Value& to, const Value& from) const {
    each_bit(mask, [&](std::uint32_t which) {
        const FieldLayout& field = fields[which];
        field.info.type.assign(to.at(field.offset), from.at(field.offset));
    });
}

std::string lay_out(ClassLayout& layout, const ClassInfo& info, const Description& game,
                    std::vector<std::string>& switches) {
    layout.info = &info;
    if (std::string mistake = add_components(layout, game); !mistake.empty()) return mistake;
    for (FieldLayout& field : layout.fields) choose_storage(layout, field);
    for (const Motion motion : {Motion::continuous, Motion::stepwise, Motion::still}) {
        for (std::size_t i = 0; i < layout.fields.size(); ++i) assign_lanes(layout, i, motion);
    }
    layout.fields_of_component.resize(layout.components.size());
    for (std::size_t i = 0; i < layout.fields.size(); ++i) {
        classify(layout, i);
        const FieldLayout& field = layout.fields[i];
        std::string mistake = layout.field_conditions.add(field.info.when, switches);
        if (!(field.tolerance >= 0)) mistake = "its tolerance must be 0 or more";
        if (!mistake.empty()) return fmt::format(", field {}: {}", field.name, mistake);
    }
    set_defaults(layout);
    std::string mistake = layout.visible.add(info.options.visible, switches);
    if (mistake.empty()) mistake = layout.relevant.add(info.options.relevant, switches);
    return mistake.empty() ? mistake : ": " + mistake;
}

}  // namespace ft::detail
