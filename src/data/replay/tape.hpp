#pragma once

#include <optional>
#include <vector>

#include "data/replay/blocks.hpp"
#include "data/replay/scene.hpp"
#include "foretick/data/replay_file.hpp"

namespace ft::detail::replay {

/// Writes a replay: gathers entries into a frame for each tick, and frames into a block for each
/// second. Within a frame, states come before calls and calls before endings, in whatever order
/// they were given. After an error it does nothing.
class Tape {
public:
    /// Writes the schema, of which these are the bytes.
    Tape(Schema schema, Bytes schema_bytes, BlockWriter::Sink sink);
    Tape(const Tape&) = delete;
    Tape& operator=(const Tape&) = delete;

    /// Must come before the first `end_frame`.
    void open(const Opening& opening);

    void set_level(LevelVisit level);
    Slot spawn(std::uint32_t type, ActorId id);
    /// Sets those of `fields`, in rising order, whose `value_of(field)` has changed.
    void change(Slot slot, FieldMask fields, const auto& value_of) {
        FieldMask changed = 0;
        values_.clear();
        each_bit(error_ ? 0 : fields, [&](std::uint32_t field) {
            if (add_value(slot, field, value_of(field))) changed |= field_bit(field);
        });
        if (changed != 0) add(Op::change, slot, {changed}, values_);
    }
    void unset(Slot slot, FieldMask fields);
    void call(Slot slot, std::uint32_t message, Bytes arguments);
    /// The slot stays in use until the frame ends.
    void end(Slot slot, Exit exit);
    void correct(const RecordedCorrection& correction);

    void end_frame(Tick tick);
    void finish();

    [[nodiscard]] bool opened() const { return first_tick_.has_value(); }
    [[nodiscard]] const std::optional<Error>& error() const { return error_; }
    [[nodiscard]] std::uint32_t ticks_written() const { return written_; }
    [[nodiscard]] std::uint64_t bytes_written() const { return blocks_.bytes(); }

private:
    bool add_value(Slot slot, std::uint32_t field, Bytes value);
    void add(Op op, std::uint32_t subject, std::initializer_list<std::uint64_t> numbers,
             Bytes rest = {});
    /// At the end of the frame, or before an entry that would end their actors.
    void add_calls();
    void flush();
    void write_checkpoint();
    void write(BlockKind kind, Bytes plain);
    void fail(Error error);

    Schema schema_;
    Scene scene_{schema_};
    BlockWriter blocks_;
    std::optional<Error> error_;
    std::optional<Tick> first_tick_;

    std::vector<Slot> free_slots_;
    Buffer values_;
    Buffer frame_;
    Buffer calls_;
    std::vector<std::pair<Slot, Exit>> endings_;

    Buffer block_;
    std::uint32_t ticks_ = 0;    // That have ended.
    std::uint32_t framed_ = 0;   // Up to the last frame in the block, or the block's start.
    std::uint32_t written_ = 0;  // That the sink has.
    std::size_t since_checkpoint_ = 0;
    std::size_t last_checkpoint_ = 0;
};

/// The bytes of `Op::correction`. Nothing if they are impossible.
std::optional<RecordedCorrection> read_correction(Bytes bytes);

}  // namespace ft::detail::replay
