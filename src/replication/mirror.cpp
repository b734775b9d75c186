#include "replication/mirror.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/scalar.hpp"
#include "world/levels.hpp"

namespace ft::detail {
namespace {

constexpr std::int64_t heating_interval = 2;
/// On an actor that is streamed anyway, a lane costs about 3 bits on every tick if it is hot, and
/// about 90 for each change if it is not.
constexpr std::int64_t slow_heating_interval = 32;
constexpr std::int64_t cooling_ticks = 90;
constexpr std::size_t packed_field_overhead = 3;

Mirror empty_mirror(const ClassLayout& layout) {
    return {.layout = &layout, .lanes{layout.field_of_lane.size(), never}};
}

std::size_t size_of(const Mirror& mirror, std::uint32_t field) {
    const auto more = std::ranges::find(mirror.restricted, field, &RestrictedItems::field);
    return mirror.packed[mirror.layout->fields[field].packed_index].size() +
           (more != mirror.restricted.end() ? more->bytes : 0);
}

/// First those that are too large by themselves, then the largest unpredicted ones, then the
/// largest.
FieldMask shed_large_fields(Mirror& mirror) {
    const ClassLayout& layout = *mirror.layout;
    const FieldMask before = mirror.large;
    for (;;) {
        std::size_t total = layout.most_lane_bytes;
        std::tuple<bool, bool, std::size_t, std::uint32_t> first_out;
        each_bit(layout.packed & ~mirror.large, [&](std::uint32_t field) {
            const std::size_t size = size_of(mirror, field);
            total += size + packed_field_overhead;
            first_out = std::max(first_out, {size > max_record_field_bytes,
                                             !layout.fields[field].info.predicted, size, field});
        });
        const auto [too_large, unpredicted, size, field] = first_out;
        mirror.record_bytes = static_cast<std::uint32_t>(total);
        if (!too_large && total <= max_record_bytes) return mirror.large & ~before;
        mirror.large |= field_bit(field);
    }
}

/// A list whose shared part has never changed must be sent at first all the same, if it travels by
/// itself or if the client may still have restricted items from an earlier stay.
void mark_restricted_lists(Mirror& mirror) {
    for (const RestrictedItems& list : mirror.restricted) {
        if (!mirror.actor->placement && (mirror.large & field_bit(list.field)) == 0) continue;
        Tick& changed_at = mirror.lanes.changed_at(mirror.layout->fields[list.field].packed_lane);
        changed_at = std::max(changed_at, at_birth);
    }
}

}  // namespace

FieldMask fit_in_record(Mirror& mirror) {
    const FieldMask shed = shed_large_fields(mirror);
    mark_restricted_lists(mirror);
    return shed;
}

FieldMask Mirror::search_changes(Tick since, LaneMask ignored) const {
    FieldMask fields = 0;
    for (std::size_t lane = 0; lane < layout->field_of_lane.size(); ++lane, ignored >>= 1) {
        const bool counts = lanes.changed_at(lane) > since && (ignored & 1) == 0;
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
    bool repacked = false;

    void set(std::uint32_t lane, Lane value) {
        if (std::exchange(mirror.lanes[lane], value) == value) return;
        if (lane >= max_moving_lanes || (mirror.hot >> lane & 1) == 0)
            return note_cold_change(lane);
        mirror.lanes.changed_at(lane) = now;
    }

    void note_cold_change(std::uint32_t lane) {
        const std::int64_t interval = now - std::exchange(mirror.lanes.changed_at(lane), now);
        const LaneMask bit = lane < mirror.layout->spare_bits.size() ? LaneMask{1} << lane : 0;
        changed |= field_bit(mirror.layout->field_of_lane[lane]);
        if (interval <= heating_interval * send_interval) quick |= bit;
        if (interval <= slow_heating_interval * send_interval) frequent |= bit;
    }
};

Quantising::Quantising(WorldState& world, bool may_heat) : world_(world), may_heat_(may_heat) {
    for (const ClassLayout& layout : world.catalog->classes) {
        ClassPlan& plan = classes_.emplace_back(ClassPlan{.blank = empty_mirror(layout)});
        plan.components.resize(layout.components.size());
        for (std::uint32_t index = 0; index < layout.fields.size(); ++index) {
            const FieldLayout& field = layout.fields[index];
            ComponentPlan& component = plan.components[field.component];
            component.packed |= layout.packed & field_bit(index);
            for (const Leaf& leaf : field.leaves) {
                if (Stepper::handles(leaf.number) && leaf.lane < max_moving_lanes) {
                    component.stepped.push_back({Stepper(leaf.number), {leaf, index}});
                } else {
                    component.others.push_back({leaf, index});
                }
            }
        }
        set_baseline(plan.blank, layout.defaults);
    }
}

void Quantising::set_baseline(Mirror& mirror, const Value& block) {
    const ClassLayout& layout = *mirror.layout;
    mirror.packed.assign(static_cast<std::size_t>(std::popcount(layout.packed)), {});
    Capture capture{mirror, block, never, true};
    for (const ComponentPlan& plan : classes_[layout.index].components)
        capture_component(capture, plan);
    shed_large_fields(mirror);
}

void Quantising::begin(Mirror& mirror, ActorRecord& actor) {
    const ClassLayout& layout = *actor.layout;
    mirror = empty_mirror(layout);

    mirror.actor = &actor;
    mirror.unread = ~std::uint32_t{0} >> (max_components - layout.components.size());
    mirror.pristine = actor.placement.has_value();
    const Mirror& blank = classes_[layout.index].blank;
    mirror.large = blank.large;
    if (mirror.pristine) return set_baseline(mirror, placed_state(actor));
    for (std::size_t lane = 0; lane < layout.field_of_lane.size(); ++lane) {
        mirror.lanes[lane] = blank.lanes[lane];
        mirror.lanes.changed_at(lane) = blank.lanes.changed_at(lane);
    }
    mirror.record_bytes = blank.record_bytes;
    mirror.packed = blank.packed;
}

Changes Quantising::capture(Mirror& mirror, Tick now) {
    Capture capture{mirror, mirror.actor->block, now, false, world_.send_interval};
    const ComponentPlan* const plans = classes_[mirror.layout->index].components.data();
    each_bit(std::exchange(mirror.unread, 0),
             [&](std::uint32_t component) { capture_component(capture, plans[component]); });
    return capture.changed != 0 ? conclude(capture) : Changes{.repacked = capture.repacked};
}

Changes Quantising::conclude(const Capture& capture) const {
    Mirror& mirror = capture.mirror;
    const Tick now = capture.now;
    const LaneMask heat = heated(capture);
    mirror.hot |= heat;
    Mirror::ColdChange& last = mirror.cold_change;
    last = {capture.changed, now, heat != 0 ? now : std::max(last.at, last.before)};
    return {.fields = capture.changed, .heat = heat != 0, .repacked = capture.repacked};
}

LaneMask Quantising::heated(const Capture& capture) const {
    const ClassLayout& layout = *capture.mirror.layout;
    if (!may_heat_ || layout.update_interval > world_.send_interval) return 0;
    // Only what everybody may see warms other lanes, or their heat would give a secret away.
    const bool streamed = ((capture.mirror.hot | capture.quick) & layout.unconditional_lanes) != 0;
    return capture.quick | (streamed ? capture.frequent & layout.continuous_lanes : 0);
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

inline void Quantising::capture_component(Capture& capture, const ComponentPlan& plan) {
    const MirrorLanes& lanes = capture.mirror.lanes;
    const void* const block = capture.block.at();
    const LaneMask hot = capture.mirror.hot;
    const Tick now = capture.now;
    for (const Stepped& each : plan.stepped) {
        const Leaf& leaf = each.number.leaf;
        const std::uint32_t lane = leaf.lane;
        Lane value = 0;
        if (!each.stepper(load_real(leaf.number.scalar, offset_by(block, leaf.offset)), value))
            [[unlikely]] {
            capture_number(capture, each.number);
        } else if ((hot >> lane & 1) != 0) {
            // A choice without a branch, since no processor could predict it.
            std::int64_t& at = lanes.changed_at(lane).number;
            at ^= (at ^ now.number) & -std::int64_t{std::exchange(lanes[lane], value) != value};
        } else if (std::exchange(lanes[lane], value) != value) [[unlikely]] {
            capture.note_cold_change(lane);
        }
    }
    for (const Number& number : plan.others) capture_number(capture, number);
    each_bit(plan.packed, [&](std::uint32_t field) {
        capture_packed(capture, capture.mirror.layout->fields[field]);
    });
}

void Quantising::capture_number(Capture& capture, const Number& number) {
    const Leaf& leaf = number.leaf;
    std::array<Lane, max_lanes_per_number> lanes{};
    const bool fits = quantise(leaf.number, capture.block.at(leaf.offset), lanes.data());
    for (std::uint32_t i = 0, count = lane_count(leaf.number); i < count; ++i)
        capture.set(leaf.lane + i, lanes[i]);
    if (fits) return;
    report(capture, capture.mirror.layout->fields[number.field],
           "was out of range, and was clamped");
    // Clients start from the value as it is, so they must be told of the clamped one.
    if (capture.baseline) capture.mirror.lanes.changed_at(leaf.lane) = at_birth;
}

void Quantising::capture_packed(Capture& capture, const FieldLayout& field) {
    capture.repacked |= static_cast<bool>(field.info.item_restricted);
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
        capture.repacked = true;
        capture.note_cold_change(field.packed_lane);
    }
    if (!misfit) return;
    report(capture, field,
           misfit.kind == Misfit::Kind::cut ? "was too long, and was cut"
                                            : "was out of range, and was clamped");
    if (capture.baseline) mirror.lanes.changed_at(field.packed_lane) = at_birth;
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
        if (now - mirror.lanes.changed_at(lane) >= cooling_ticks)
            mirror.hot &= ~(LaneMask{1} << lane);
    });
    if (mirror.hot == before) return false;
    mirror.cooled_at = mirror.cold_change.before = now;
    return true;
}

}  // namespace ft::detail
