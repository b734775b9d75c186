#pragma once

#include <cstdint>
#include <vector>

#include "core/stepper.hpp"
#include "replication/mirror_lanes.hpp"
#include "replication/packed_field.hpp"
#include "replication/restricted_items.hpp"

namespace ft::detail {

using ViewerIndex = std::uint32_t;
using SlotIndex = std::uint32_t;

/// A closing slot is in use until its client knows, so there can be more slots than actors.
inline constexpr SlotIndex max_slots = 2 * max_actors;

/// Ticks stay exact in a double.
inline constexpr Tick max_tick{(std::int64_t{1} << 48) - 1};

/// The most that one field may take in a record, and all of an actor's together. Beyond either,
/// fields travel by themselves.
inline constexpr std::size_t max_record_field_bytes = 4096;
inline constexpr std::size_t max_record_bytes = 8192;

/// The items of a keyed list that are for some viewers only. They are kept out of the list that all
/// viewers share, so that neither their values nor their changes can show in it.
struct RestrictedItems {
    std::uint32_t field = 0;
    std::vector<KeyedItem> items;
    std::size_t bytes = 0;
    bool changed = false;  ///< Since viewers were last given theirs.
};

struct Observer {
    ViewerIndex viewer;
    SlotIndex slot;
};

/// Later than `never`, but before any tick.
inline constexpr Tick at_birth = never + 1;

/// The server's one quantised copy of an actor, from which every client's bytes are written. An
/// actor that only moves needs just the first cache line of it.
struct alignas(cache_line) Mirror {
    /// The last change to lanes that are not hot. It is all that most clients lack.
    struct ColdChange {
        FieldMask fields = 0;
        Tick at = never;
        Tick before = at_birth;  ///< No other is later than this.
        /// The record of just those fields, if it is short and the same for everybody and on every
        /// tick. Otherwise its size is zero.
        std::uint64_t record = 0;
        unsigned record_bits = 0;
    };

    ActorRecord* actor = nullptr;  ///< Null while unused.
    const ClassLayout* layout = nullptr;
    /// A lane's tick is `never` while it has the value that clients start from: the class's
    /// default, or what the level placed.
    MirrorLanes lanes;
    FieldMask large = 0;
    std::uint32_t unread = 0;  ///< The components edited since the last capture.
    LaneMask hot = 0;          ///< The lanes that change often enough for the motion stream.
    MotionHistory::Place history = MotionHistory::nowhere;
    std::uint32_t record_bytes = 0;  ///< The most that its fields take in a record.
    std::uint8_t history_blocks = 0;
    bool capture_waits = false;  ///< For the class's update rate.
    bool pristine = false;       ///< Placed by the level and unchanged, so that nobody needs it.
    bool called = false;         ///< On this tick.

    alignas(cache_line) ColdChange cold_change;
    std::vector<Observer> observers;  ///< In the order of their viewers.
    Tick cooled_at = never;
    Facts field_facts = 0;
    Facts visible_facts = 0;
    Facts relevant_facts = 0;
    std::vector<PackedField> packed;
    std::vector<RestrictedItems> restricted;
    std::vector<PlayerId> spent;  ///< Those who have had their one chance at it.

    [[nodiscard]] bool has_changed() const {
        return cold_change.at != never || !restricted.empty();
    }

    [[nodiscard]] FieldMask changed_since(Tick since, LaneMask ignored = 0) const {
        if ((ignored & ~hot) != 0 || since < cold_change.before)
            return search_changes(since, ignored);
        FieldMask fields = cold_change.at > since ? cold_change.fields : 0;
        each_bit(hot & ~ignored, [&](std::uint32_t lane) {
            fields |= FieldMask{lanes.changed_at(lane) > since} << layout->field_of_lane[lane];
        });
        return fields;
    }
    [[nodiscard]] const Observer* observer(ViewerIndex viewer) const;

private:
    [[nodiscard]] FieldMask search_changes(Tick since, LaneMask ignored) const;
};

/// What one capture found.
struct Changes {
    FieldMask fields = 0;   ///< But for changes to lanes that were hot already.
    bool heat = false;      ///< Whether the hot lanes are others now.
    bool repacked = false;  ///< Whether `fit_in_record` must look at the mirror again.
    FieldMask large = 0;    ///< The fields that it then found large.
};

/// Makes and refreshes mirrors.
class Quantising {
public:
    Quantising(WorldState& world, bool may_heat);

    /// Gives the mirror the state that clients start from.
    void begin(Mirror& mirror, ActorRecord& actor);

    /// Quantises and compares the components that were edited.
    Changes capture(Mirror& mirror, Tick now);

private:
    struct Capture;

    struct Number {
        Leaf leaf;
        std::uint32_t field;
    };
    /// A fixed-point number or an angle that can be hot, which is what most edits are of.
    struct Stepped {
        Stepper stepper;
        Number number;
    };
    struct ComponentPlan {
        std::vector<Stepped> stepped;
        std::vector<Number> others;
        FieldMask packed = 0;
    };
    struct ClassPlan {
        std::vector<ComponentPlan> components;
        Mirror blank;
    };

    void set_baseline(Mirror& mirror, const Value& block);
    void capture_component(Capture& capture, const ComponentPlan& plan);
    void capture_number(Capture& capture, const Number& number);
    void capture_packed(Capture& capture, const FieldLayout& field);
    [[nodiscard]] Changes conclude(const Capture& capture) const;
    [[nodiscard]] LaneMask heated(const Capture& capture) const;
    void set_aside_restricted(Mirror& mirror, const FieldLayout& field);
    void report(const Capture& capture, const FieldLayout& field, std::string_view what);

    WorldState& world_;
    bool may_heat_;
    std::vector<ClassPlan> classes_;
    BitWriter scratch_;
};

/// Moves fields out of the record until the rest fit, and returns them. They stay out, so that a
/// client never has to order the two ways in which a field can arrive.
FieldMask fit_in_record(Mirror& mirror);

/// Lanes that have rested for long stop being hot. Returns whether any did.
bool cool(Mirror& mirror, Tick now);

}  // namespace ft::detail
