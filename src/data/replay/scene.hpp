#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "data/replay/format.hpp"
#include "data/replay/schema.hpp"
#include "world/state.hpp"

namespace ft::detail::replay {

/// A recording's small number for an actor, free again once the actor has left.
using Slot = std::uint32_t;

struct SceneField {
    Buffer value;             ///< Empty while the recorder has not been shown it.
    std::vector<Lane> steps;  ///< By how much each of its lanes last changed.
    std::uint64_t changed_in = 0;
};

struct SceneActor {
    const ClassSchema* type = nullptr;  ///< Null in a free slot.
    ActorId id;
    std::vector<SceneField> fields;
};

/// What an entry said.
struct Entry {
    Op op = Op::change;
    std::uint32_t subject = 0;  ///< A slot, a level, or how many ticks are skipped.
    std::uint32_t type = 0;     ///< The class of that slot's actor.
    FieldMask fields = 0;
    std::uint32_t message = 0;
    Exit exit = Exit::destroyed;
    Bytes bytes;  ///< A call's arguments, or a correction.
    std::size_t size = 0;
    std::array<std::uint32_t, max_fields> field_sizes{};  ///< Of a change's `fields`.
};

/// An entry, or its start if bytes follow its numbers.
inline void put_entry(Buffer& out, Op op, std::uint64_t subject,
                      std::initializer_list<std::uint64_t> numbers = {}) {
    put_number(out, subject << op_bits | static_cast<unsigned>(op));
    for (const std::uint64_t number : numbers) put_number(out, number);
}

/// All that is recorded of one tick, without the game. Only entries change it, for the writer as
/// for a reader, so the two cannot drift apart.
class Scene {
public:
    explicit Scene(const Schema& schema) : schema_(&schema) {}

    /// Reads one entry. Null if it is impossible, or `too_large`; otherwise valid until the next.
    const Entry* apply(Cursor& in);

    /// Numbers that changed in one frame are guessed to change as much in the next.
    void next_frame() {
        ++frame_;
        memory_ -= std::exchange(passing_, 0);
    }
    /// At a checkpoint, whose reader knows nothing of the frames before.
    void forget_motion() {
        next_frame();
        next_frame();
    }

    /// Appends one field's part of a change.
    void write_change(Slot slot, std::uint32_t field, Bytes value, Buffer& out) const;
    /// Appends the entries that make this scene out of an empty one.
    void write_checkpoint(Buffer& out) const;

    [[nodiscard]] const std::vector<SceneActor>& actors() const { return actors_; }
    [[nodiscard]] LevelVisit level() const { return level_; }
    [[nodiscard]] bool too_large() const { return memory_ > max_scene_bytes; }
    [[nodiscard]] std::uint32_t type_of(const SceneActor& actor) const {
        return static_cast<std::uint32_t>(actor.type - schema_->classes.data());
    }

private:
    void apply_to_actor(SceneActor& actor, Cursor& in);
    void enter_level(std::uint32_t index, Cursor& in);
    void spawn(Slot slot, Cursor& in);
    void read_change(const FieldSchema& schema, SceneField& field, Cursor& in);
    void read_lanes(const FieldSchema& schema, SceneField& field, Cursor& in);
    void write_change(const FieldSchema& schema, const SceneField& field, Bytes value,
                      Buffer& out) const;
    void clear(SceneField& field);
    [[nodiscard]] bool is_moving(const SceneField& field) const;

    const Schema* schema_;
    std::vector<SceneActor> actors_;
    LevelVisit level_;
    std::uint64_t frame_ = 0;
    std::size_t memory_ = 0;
    std::size_t passing_ = 0;  // The part of it that a world, too, would free only after the tick.
    Entry entry_;
    Buffer scratch_;
};

/// The fields that have a value.
FieldMask known_fields(const SceneActor& actor);

}  // namespace ft::detail::replay
