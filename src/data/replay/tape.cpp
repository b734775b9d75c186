#include "data/replay/tape.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ft::detail::replay {
namespace {

/// A busy second takes several blocks, each ended by the frame that passes this size.
constexpr std::size_t full_block = std::size_t{1} << 20;

// A checkpoint is due after this many bytes of frames, and so many times the last one's size. That
// bounds both the work of a seek and the share of the file that checkpoints take.
constexpr std::size_t least_between_checkpoints = std::size_t{128} << 10;
constexpr std::size_t frames_per_checkpoint_size = 8;

}  // namespace

Tape::Tape(Schema schema, Bytes schema_bytes, BlockWriter::Sink sink)
    : schema_(std::move(schema)), blocks_(std::move(sink)) {
    write(BlockKind::schema, schema_bytes);
}

void Tape::open(const Opening& opening) {
    first_tick_ = opening.first_tick;
    const Buffer bytes = opening.write();
    if (!Opening::read(bytes))
        return fail({ErrorCode::over_limit, "the game's contexts pass the limits of a replay"});
    write(BlockKind::opening, bytes);
}

void Tape::add(Op op, std::uint32_t subject, std::initializer_list<std::uint64_t> numbers,
               Bytes rest) {
    if (error_) return;
    const std::size_t start = frame_.size();
    put_entry(frame_, op, subject, numbers);
    append(frame_, rest);
    Cursor in(Bytes(frame_).subspan(start));
    if (scene_.apply(in) != nullptr) return;
    fail({ErrorCode::over_limit,
          fmt::format("one tick of a replay may take {} MiB in memory", max_scene_bytes >> 20)});
}

void Tape::set_level(LevelVisit level) {
    if (level.serial == scene_.level().serial) return;
    add_calls();
    add(Op::level, level.index, {level.serial});
}

void Tape::add_calls() {
    append(frame_, calls_);
    calls_.clear();
}

Slot Tape::spawn(std::uint32_t type, ActorId id) {
    const auto is_earlier_stay = [&](const auto& ending) {
        return scene_.actors()[ending.first].id == id;
    };
    if (!error_ && !calls_.empty() && std::ranges::any_of(endings_, is_earlier_stay)) add_calls();
    if (free_slots_.empty()) free_slots_.push_back(static_cast<Slot>(scene_.actors().size()));
    const Slot slot = free_slots_.back();
    free_slots_.pop_back();
    add(Op::spawn, slot, {type, id.index, id.generation});
    return slot;
}

bool Tape::add_value(Slot slot, std::uint32_t field, Bytes value) {
    if (std::ranges::equal(value, scene_.actors()[slot].fields[field].value)) return false;
    scene_.write_change(slot, field, value, values_);
    return true;
}

void Tape::unset(Slot slot, FieldMask fields) {
    if (error_ || fields == 0) return;
    fields &= known_fields(scene_.actors()[slot]);
    if (fields != 0) add(Op::unset, slot, {fields});
}

void Tape::call(Slot slot, std::uint32_t message, Bytes arguments) {
    put_entry(calls_, Op::call, slot, {message});
    put_bytes(calls_, arguments);
}

void Tape::end(Slot slot, Exit exit) { endings_.emplace_back(slot, exit); }

void Tape::correct(const RecordedCorrection& correction) {
    values_.clear();
    put_signed(values_, correction.tick.number);
    put_number(values_, correction.actor.index);
    put_number(values_, correction.actor.generation);
    for (const std::string* text :
         {&correction.class_name, &correction.field, &correction.predicted, &correction.server})
        put_text(values_, std::string_view(*text).substr(0, max_name_bytes));
    add(Op::correction, 0, {values_.size()}, values_);
}

std::optional<RecordedCorrection> read_correction(Bytes bytes) {
    Cursor in(bytes);
    const auto text = [&] { return in.text(max_name_bytes); };
    RecordedCorrection correction{
        Tick{in.signed_number()}, {in.below(), in.below()}, text(), text(), text(), text()};
    return in.done() ? std::optional(std::move(correction)) : std::nullopt;
}

void Tape::end_frame(Tick tick) {
    const std::int64_t ticks = tick - *first_tick_ + 1;
    if (ticks > max_length.count() * schema_.tick_rate) {
        finish();
        return fail({ErrorCode::over_limit, "a replay lasts 7 days at most"});
    }
    add_calls();
    for (const auto& [slot, exit] : endings_) {
        add(Op::end, slot, {static_cast<unsigned>(exit)});
        free_slots_.push_back(slot);
    }
    endings_.clear();
    if (error_) return;

    ticks_ = static_cast<std::uint32_t>(ticks);
    if (!frame_.empty()) {
        put_entry(block_, Op::tick, ticks_ - 1 - std::exchange(framed_, ticks_));
        append(block_, frame_);
        frame_.clear();
        scene_.next_frame();
    }
    const auto rate = static_cast<std::uint32_t>(schema_.tick_rate);
    if (ticks_ / rate == written_ / rate && block_.size() < full_block) return;
    flush();
    if (since_checkpoint_ >=
        std::max(least_between_checkpoints, frames_per_checkpoint_size * last_checkpoint_))
        write_checkpoint();
}

void Tape::flush() {
    if (ticks_ == written_) return;
    write(BlockKind::ticks, block_);
    if (!error_) written_ = framed_ = ticks_;
    since_checkpoint_ += block_.size();
    block_.clear();
}

void Tape::write_checkpoint() {
    scene_.write_checkpoint(block_);
    scene_.forget_motion();
    write(BlockKind::checkpoint, block_);
    last_checkpoint_ = block_.size();
    since_checkpoint_ = 0;
    block_.clear();
}

void Tape::finish() {
    flush();
    write(BlockKind::end, {});
    blocks_.close();
}

void Tape::write(BlockKind kind, Bytes plain) {
    if (error_) return;
    if (const Result<> written = blocks_.write(kind, ticks_, plain); !written)
        fail(written.error());
}

void Tape::fail(Error error) {
    if (!error_) error_ = std::move(error);
    blocks_.close();
}

}  // namespace ft::detail::replay
