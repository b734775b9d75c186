#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/lanes.hpp"
#include "foretick/world/detail/description.hpp"
#include "world/conditions.hpp"
#include "world/value.hpp"

namespace ft::detail {

/// One bit for each of a class's fields, and one for each of its first lanes.
using FieldMask = std::uint64_t;
using LaneMask = std::uint32_t;

inline constexpr std::size_t max_fields = 64;
inline constexpr std::size_t max_components = 32;
inline constexpr std::size_t max_moving_lanes = 32;

constexpr FieldMask field_bit(std::size_t field) { return FieldMask{1} << field; }

/// What every actor has. It is component 0 and field 0, so it travels and rolls back as they do.
struct Header {
    ActorId parent;
    ActorId owning_actor;
    PlayerId owner = PlayerId::none;
    Role remote_role = Role::none;
    bool ticking = false;
    std::uint8_t teleports = 0;
    std::array<bool, max_components> absent{};
};

struct FieldLayout {
    FieldInfo info;
    std::string name;  ///< With its component's: `Body.position`.
    std::uint32_t offset = 0;
    std::uint32_t component = 0;  ///< The one whose `edit` can change it.
    std::uint32_t guard = 0;      ///< The component that must be present for it to mean anything.
    double tolerance = 0;

    /// A field of small fixed size is kept as lanes. Any other is packed into bytes, and has one
    /// lane that only tells when it changed.
    std::vector<Leaf> leaves;
    LaneMask moving_lanes = 0;
    std::uint32_t packed_index = 0;
    std::uint32_t packed_lane = 0;

    [[nodiscard]] bool packed() const { return leaves.empty(); }
    [[nodiscard]] const Format& format() const { return info.format; }
};

struct MessageLayout;

/// A class, checked and laid out in memory and in lanes.
struct ClassLayout {
    const ClassInfo* info = nullptr;
    std::uint32_t index = 0;
    std::vector<ValuePart> components;
    std::vector<std::string> component_names;
    std::uint32_t optional_components = 0;
    Value defaults;
    const MessageLayout* input = nullptr;

    std::vector<FieldLayout> fields;
    std::vector<FieldMask> fields_of_component;
    FieldMask predicted = 0;
    FieldMask resetting = 0;  ///< Go back to their defaults when hidden.
    FieldMask notifying = 0;
    FieldMask references = 0;  ///< Notifying fields that hold one `ActorId`.
    FieldMask packed = 0;
    FieldMask blending = 0;
    std::vector<Leaf> location;
    std::optional<Leaf> rotation;
    std::optional<Leaf> base;
    FieldMask placing = 0;  ///< The fields of those three.

    /// The lanes that can move from tick to tick come first: real numbers, then integers.
    std::vector<std::uint8_t> field_of_lane;
    std::vector<Lane> spare_bits;        ///< For each lane that can move, 32 less its width.
    std::vector<Leaf> moving_rotations;  ///< Those among them whose parts have at most 15 bits.
    LaneMask continuous_lanes = 0;
    LaneMask unconditional_lanes = 0;
    std::size_t most_lane_bytes = 0;  ///< That all fields kept as lanes can take on the wire.

    ConditionSet field_conditions;
    ConditionSet visible;
    ConditionSet relevant;

    std::int64_t tick_interval = 1;
    std::int64_t update_interval = 1;
    std::int64_t grace_ticks = 0;

    [[nodiscard]] const std::string& name() const { return info->name; }
    [[nodiscard]] const ClassOptions& options() const { return info->options; }
    [[nodiscard]] FieldMask all_fields() const {
        return ~FieldMask{0} >> (max_fields - fields.size());
    }
    [[nodiscard]] LaneMask moving_lanes_of(FieldMask mask) const;

    /// Zero, which is the header's place, if the class has no such component.
    [[nodiscard]] std::uint32_t component_index(TypeKey type) const {
        std::uint32_t place = 1;
        for (auto part = components.begin() + 1; part != components.end(); ++part, ++place) {
            if (part->type.key == type) return place;
        }
        return 0;
    }

    void copy_fields(FieldMask mask, Value& to, const Value& from) const;
};

/// Fills in all of `layout` but its input and intervals. Returns the mistake, if there is one.
std::string lay_out(ClassLayout& layout, const ClassInfo& info, const Description& game,
                    std::vector<std::string>& switches);

}  // namespace ft::detail
