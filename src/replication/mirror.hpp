#pragma once

#include <cstdint>
#include <vector>

#include "replication/motion_history.hpp"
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

/// The server's one quantised copy of an actor, from which every client's bytes are written.
struct Mirror {
    ActorRecord* actor = nullptr;  ///< Null while unused.
    const ClassLayout* layout = nullptr;
    std::vector<Lane> lanes;
    /// For each lane. It is `never` while the lane has the value that clients start from: the
    /// class's default, or what the level placed.
    std::vector<Tick> changed_at;
    std::uint32_t unread = 0;  ///< The components edited since the last capture.
    LaneMask hot = 0;          ///< The lanes that change often enough for the motion stream.
    MotionHistory::Place history = MotionHistory::nowhere;
    bool capture_due = false;
    bool capture_waits = false;  ///< For the class's update rate.
    bool pristine = false;       ///< Placed by the level and unchanged, so that nobody needs it.
    bool called = false;         ///< On this tick.
    Tick cooled_at = never;

    Facts field_facts = 0;
    Facts visible_facts = 0;
    Facts relevant_facts = 0;
    FieldMask large = 0;
    std::size_t record_bytes = 0;  ///< The most that its fields take in a record.
    std::vector<PackedField> packed;
    std::vector<RestrictedItems> restricted;
    std::vector<Observer> observers;  ///< In the order of their viewers.
    std::vector<PlayerId> spent;      ///< Those who have had their one chance at it.

    [[nodiscard]] FieldMask changed_since(Tick since, LaneMask ignored = 0) const;
    [[nodiscard]] const Observer* observer(ViewerIndex viewer) const;
};

/// What one capture found.
struct Changes {
    FieldMask fields = 0;  ///< But for changes to lanes that were hot already.
    bool heat = false;     ///< Whether the hot lanes are others now.
    FieldMask large = 0;   ///< The fields that became large.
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

    void set_baseline(Mirror& mirror, const ClassLayout& layout, const Value& block);
    void capture_lanes(Capture& capture, const FieldLayout& field);
    void capture_packed(Capture& capture, const FieldLayout& field);
    void set_aside_restricted(Mirror& mirror, const FieldLayout& field);
    void report(const Capture& capture, const FieldLayout& field, std::string_view what);

    WorldState& world_;
    bool may_heat_;
    std::vector<Mirror> blanks_;  // For each class.
    BitWriter scratch_;
};

/// Lanes that have rested for long stop being hot. Returns whether any did.
bool cool(Mirror& mirror, Tick now);

}  // namespace ft::detail
