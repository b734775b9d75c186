#include "replication/mirror.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "world/levels.hpp"

namespace ft::detail {
namespace {

constexpr std::int64_t heating_interval = 2;
/// On an actor that is streamed anyway, a lane costs about 3 bits on every tick if it is hot, and
/// about 90 for each change if it is not.
constexpr std::int64_t slow_heating_interval = 32;
constexpr std::int64_t cooling_ticks = 90;
constexpr std::size_t packed_field_overhead = 3;

/// Later than `never`, but before any tick.
constexpr Tick at_birth = never + 1;

std::size_t size_of(const Mirror& mirror, std::uint32_t field) {
    const auto more = std::ranges::find(mirror.restricted, field, &RestrictedItems::field);
    return mirror.packed[mirror.layout->fields[field].packed_index].size() +
           (more != mirror.restricted.end() ? more->bytes : 0);
}

/// Moves fields out of the record until the rest fit: those that are too large by themselves, then
/// the largest unpredicted ones, then the largest. They stay out, so that a client never has to
/// order the two ways in which a field can arrive.
FieldMask shed_large_fields(Mirror& mirror) {
    const ClassLayout& layout = *mirror.layout;
    const FieldMask before = mirror.large;
    for (;;) {
        mirror.record_bytes = layout.most_lane_bytes;
        std::tuple<bool, bool, std::size_t, std::uint32_t> first_out;
        each_bit(layout.packed & ~mirror.large, [&](std::uint32_t field) {
            const std::size_t size = size_of(mirror, field);
            mirror.record_bytes += size + packed_field_overhead;
            first_out = std::max(first_out, {size > max_record_field_bytes,
                                             !layout.fields[field].info.predicted, size, field});
        });
        const auto [too_large, unpredicted, size, field] = first_out;
        if (!too_large && mirror.record_bytes <= max_record_bytes) return mirror.large & ~before;
        mirror.large |= field_bit(field);
    }
}

/// A list whose shared part has never changed must be sent at first all the same, if it travels by
/// itself or if the client may still have restricted items from an earlier stay.
void mark_restricted_lists(Mirror& mirror) {
    for (const RestrictedItems& list : mirror.restricted) {
        if (!mirror.actor->placement && (mirror.large & field_bit(list.field)) == 0) continue;
        Tick& changed_at = mirror.changed_at[mirror.layout->fields[list.field].packed_lane];
        changed_at = std::max(changed_at, at_birth);
    }
}

}  // namespace

FieldMask Mirror::changed_since(Tick since, LaneMask ignored) const {
    FieldMask fields = 0;
    for (std::size_t lane = 0; lane < changed_at.size(); ++lane, ignored >>= 1) {
        const bool counts = changed_at[lane] > since && (ignored & 1) == 0;
        fields |= FieldMask{counts} << layout->field_of_lane[lane];
    }
    return fields;
}

const Observer* Mirror::observer(ViewerIndex viewer) const {
    const auto place = std::ranges::lower_bound(observers, viewer, {}, &Observer::viewer);
    return place != observers.end() && place->viewer == viewer ? &*place : nullptr;
}

struct Quantising::Capture {
    Mirror& mirror;
    const Value& block;
    Tick now;
    bool baseline = false;
    std::int64_t send_interval = 1;
    FieldMask changed = 0;
    LaneMask quick = 0;
    LaneMask frequent = 0;

    void note_change(std::uint32_t lane) {
        const std::int64_t interval = now - std::exchange(mirror.changed_at[lane], now);
        const LaneMask bit = lane < mirror.layout->spare_bits.size() ? LaneMask{1} << lane : 0;
        if ((mirror.hot & bit) != 0) return;
        changed |= field_bit(mirror.layout->field_of_lane[lane]);
        if (interval <= heating_interval * send_interval) quick |= bit;
        if (interval <= slow_heating_interval * send_interval) frequent |= bit;
    }
};

Quantising::Quantising(WorldState& world, bool may_heat) : world_(world), may_heat_(may_heat) {
    for (const ClassLayout& layout : world.catalog->classes) {
        set_baseline(blanks_.emplace_back(), layout, layout.defaults);
    }
}

void Quantising::set_baseline(Mirror& mirror, const ClassLayout& layout, const Value& block) {
    mirror.layout = &layout;
    mirror.lanes.assign(layout.field_of_lane.size(), 0);
    mirror.changed_at.assign(layout.field_of_lane.size(), never);
    mirror.packed.assign(static_cast<std::size_t>(std::popcount(layout.packed)), {});
    Capture capture{mirror, block, never, true};
    for (const FieldLayout& field : layout.fields) {
        field.packed() ? capture_packed(capture, field) : capture_lanes(capture, field);
    }
    shed_large_fields(mirror);
}

void Quantising::begin(Mirror& mirror, ActorRecord& actor) {
    mirror = blanks_[actor.layout->index];
    mirror.actor = &actor;
    mirror.unread = ~std::uint32_t{0} >> (max_components - actor.layout->components.size());
    mirror.pristine = actor.placement.has_value();
    if (mirror.pristine) set_baseline(mirror, *actor.layout, placed_state(actor));
}

Changes Quantising::capture(Mirror& mirror, Tick now) {
    const ClassLayout& layout = *mirror.layout;
    FieldMask edited = 0;
    each_bit(std::exchange(mirror.unread, 0),
             [&](std::uint32_t component) { edited |= layout.fields_of_component[component]; });
    Capture capture{mirror, mirror.actor->block, now, false, world_.send_interval};
    each_bit(edited, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        field.packed() ? capture_packed(capture, field) : capture_lanes(capture, field);
    });
    Changes changes{.fields = capture.changed};
    if ((edited & layout.packed) != 0) {
        changes.large = shed_large_fields(mirror);
        mark_restricted_lists(mirror);
    }
    if (capture.changed == 0) return changes;

    if (may_heat_ && layout.update_interval <= world_.send_interval) {
        // Only what everybody may see warms other lanes, or their heat would give a secret away.
        const bool streamed = ((mirror.hot | capture.quick) & layout.unconditional_lanes) != 0;
        const LaneMask heated =
            capture.quick | (streamed ? capture.frequent & layout.continuous_lanes : 0);
        mirror.hot |= heated;
        changes.heat = heated != 0;
    }
    return changes;
}

/// Moves them from the list in `scratch_` to the mirror.
void Quantising::set_aside_restricted(Mirror& mirror, const FieldLayout& field) {
    const std::size_t whole = scratch_.bytes().size();
    std::vector<KeyedItem> items = take_items(restricted_keys(field, *mirror.actor), scratch_);
    const auto index = static_cast<std::uint32_t>(&field - mirror.layout->fields.data());
    auto list = std::ranges::find(mirror.restricted, index, &RestrictedItems::field);
    if (list == mirror.restricted.end()) {
        if (items.empty()) return;
        list = mirror.restricted.insert(list, {index});
    }
    list->changed |=
        !std::ranges::equal(list->items, items, [](const KeyedItem& a, const KeyedItem& b) {
            return a.key == b.key && a.bytes == b.bytes;
        });
    list->items = std::move(items);
    list->bytes = whole - scratch_.bytes().size();
}

void Quantising::capture_lanes(Capture& capture, const FieldLayout& field) {
    Mirror& mirror = capture.mirror;
    for (const Leaf& leaf : field.leaves) {
        std::array<Lane, max_lanes_per_number> lanes{};
        const bool fits = quantise(leaf.number, capture.block.at(leaf.offset), lanes.data());
        for (std::uint32_t i = 0, count = lane_count(leaf.number); i < count; ++i) {
            if (std::exchange(mirror.lanes[leaf.lane + i], lanes[i]) != lanes[i])
                capture.note_change(leaf.lane + i);
        }
        if (fits) [[likely]]
            continue;
        report(capture, field, "was out of range, and was clamped");
        // Clients start from the value as it is, so they must be told of the clamped one.
        if (capture.baseline) mirror.changed_at[leaf.lane] = at_birth;
    }
}

void Quantising::capture_packed(Capture& capture, const FieldLayout& field) {
    scratch_.clear();
    const Misfit misfit = write_value(field.format(), capture.block.at(field.offset), scratch_);
    if (scratch_.bytes().size() > max_value_bytes) {
        report(capture, field,
               fmt::format("takes more than {} bytes, and was not sent", max_value_bytes));
        return;
    }
    Mirror& mirror = capture.mirror;
    if (field.info.item_restricted && !capture.baseline) set_aside_restricted(mirror, field);
    if (mirror.packed[field.packed_index].update(field.format(), scratch_.bytes(), capture.now)) {
        capture.note_change(field.packed_lane);
    }
    if (!misfit) return;
    report(capture, field,
           misfit.kind == Misfit::Kind::cut ? "was too long, and was cut"
                                            : "was out of range, and was clamped");
    if (capture.baseline) mirror.changed_at[field.packed_lane] = at_birth;
}

void Quantising::report(const Capture& capture, const FieldLayout& field, std::string_view what) {
    if (capture.baseline) return;
    world_.report(
        ErrorCode::out_of_range,
        fmt::format("class {}, field {} {}", capture.mirror.layout->name(), field.name, what));
}

bool cool(Mirror& mirror, Tick now) {
    const LaneMask before = mirror.hot;
    each_bit(before, [&](std::uint32_t lane) {
        if (now - mirror.changed_at[lane] >= cooling_ticks) mirror.hot &= ~(LaneMask{1} << lane);
    });
    if (before != 0 && mirror.hot == 0) mirror.cooled_at = now;
    return mirror.hot != before;
}

}  // namespace ft::detail
