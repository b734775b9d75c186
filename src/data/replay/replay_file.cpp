#include "foretick/data/replay_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/replay/playhead.hpp"
#include "data/replay/tape.hpp"
#include "data/replay/value_text.hpp"

namespace ft {

using namespace detail;
using namespace detail::replay;

namespace {

constexpr std::size_t max_listed_corrections = 10'000;

/// Adds up a replay's entries.
class CostTally {
public:
    explicit CostTally(const Schema& schema) {
        for (const ClassSchema& type : schema.classes) {
            summary_.classes.push_back({type.name});
            first_fields_.push_back(summary_.fields.size());
            for (const FieldSchema& field : type.fields)
                summary_.fields.push_back({fmt::format("{}.{}", type.name, field.name)});
        }
        for (const MessageSchema& message : schema.messages)
            summary_.messages.push_back({message.format.name});
    }

    bool add(const Entry& entry) {
        if (entry.op == Op::correction) return add_correction(entry.bytes);
        if (entry.op == Op::tick || entry.op == Op::level) return true;
        charge(summary_.classes[entry.type], entry.size, entry.op == Op::spawn);
        if (entry.op == Op::call) charge(summary_.messages[entry.message], entry.size, true);
        each_bit(entry.op == Op::change ? entry.fields : 0, [&](std::uint32_t field) {
            charge(summary_.fields[first_fields_[entry.type] + field], entry.field_sizes[field],
                   true);
        });
        return true;
    }

    ReplaySummary finish() && {
        for (auto* costs : {&summary_.classes, &summary_.fields, &summary_.messages}) {
            std::erase_if(*costs, [](const ReplayCost& cost) { return cost.bits == 0; });
            std::ranges::stable_sort(*costs, std::greater{}, &ReplayCost::bits);
        }
        return std::move(summary_);
    }

private:
    static void charge(ReplayCost& cost, std::uint64_t bytes, bool counts) {
        cost.bits += 8 * bytes;
        cost.count += counts ? 1 : 0;
    }

    bool add_correction(Bytes bytes) {
        std::optional<RecordedCorrection> correction = read_correction(bytes);
        if (correction && ++summary_.correction_count <= max_listed_corrections)
            summary_.corrections.push_back(std::move(*correction));
        return correction.has_value();
    }

    ReplaySummary summary_;
    std::vector<std::size_t> first_fields_;  // For each class.
};

std::vector<std::uint64_t> traffic_of(const Archive& archive) {
    const std::int64_t rate = archive.info.tick_rate;
    std::vector<std::uint64_t> seconds(
        static_cast<std::size_t>((archive.info.ticks + rate - 1) / rate));
    for (const Block& block : archive.blocks) {
        if (block.kind != BlockKind::ticks && block.kind != BlockKind::checkpoint) continue;
        seconds[static_cast<std::size_t>((block.ticks - 1) / rate)] +=
            BlockHeader::size + block.packed_bytes;
    }
    return seconds;
}

/// Without the components that it lacks. Nothing if a value is impossible.
std::optional<RecordedActor> actor_text(const SceneActor& actor, const AbilityText& abilities) {
    RecordedActor text{actor.id, actor.type->name};
    for (std::size_t i = 0; i < actor.fields.size(); ++i) {
        const FieldSchema& field = actor.type->fields[i];
        const Buffer& value = actor.fields[i].value;
        const bool present = field.absence == 0 || actor.fields[field.absence].value == Buffer{0};
        if (value.empty() || !present) continue;
        std::optional<std::string> shown =
            i != 0 && field.absence == i ? "present" : abilities.of(field, value);
        if (!shown) shown = value_text(field.format, value);
        if (!shown) return std::nullopt;
        text.fields.push_back({field.name, std::move(*shown)});
    }
    return text;
}

std::size_t memory_of(const RecordedActor& actor) {
    std::size_t bytes = sizeof actor + actor.class_name.size();
    for (const FieldText& field : actor.fields)
        bytes += sizeof field + field.name.size() + field.value.size();
    return bytes;
}

}  // namespace

ReplayFile::ReplayFile(std::shared_ptr<Archive> archive) : archive_(std::move(archive)) {}

Result<ReplayFile> ReplayFile::open(const std::filesystem::path& file) {
    return Archive::open(file).map([](const auto& archive) { return ReplayFile(archive); });
}

Result<ReplayFile> ReplayFile::from_bytes(std::vector<std::uint8_t> bytes) {
    return Archive::open(std::move(bytes)).map([](const auto& it) { return ReplayFile(it); });
}

const ReplayInfo& ReplayFile::info() const { return archive_->info; }

Result<ReplaySummary> ReplayFile::summary() const {
    CostTally tally(archive_->schema);
    const Result<> read = Playhead(archive_).advance(
        info().last_tick(), [&](const Entry& entry) { return tally.add(entry); });
    if (!read) return tl::unexpected(read.error());
    ReplaySummary summary = std::move(tally).finish();
    summary.traffic = traffic_of(*archive_);
    return summary;
}

Result<RecordedState> ReplayFile::state_at(Tick tick) const {
    if (info().ticks == 0) return archive_->refuse(ErrorCode::bad_argument, "has no ticks");
    if (tick < info().first_tick || tick > info().last_tick()) {
        return archive_->refuse(ErrorCode::bad_argument,
                                fmt::format("has ticks {} to {}, not {}", info().first_tick.number,
                                            info().last_tick().number, tick.number));
    }
    Playhead playhead(archive_);
    if (const Result<> found = playhead.seek(tick); !found) return tl::unexpected(found.error());
    const LevelVisit level = playhead.scene().level();
    RecordedState state{tick, level.serial != 0 ? archive_->schema.levels[level.index].name : ""};
    const AbilityText abilities(archive_->opening);
    std::size_t memory = 0;
    for (const SceneActor& actor : playhead.scene().actors()) {
        if (actor.type == nullptr) continue;
        std::optional<RecordedActor> text = actor_text(actor, abilities);
        if (!text) return playhead.impossible();
        memory += memory_of(state.actors.emplace_back(std::move(*text)));
        if (memory <= max_scene_bytes) continue;
        return archive_->refuse(ErrorCode::over_limit,
                                fmt::format("has more than {} MiB of text on tick {}",
                                            max_scene_bytes >> 20, tick.number));
    }
    std::ranges::sort(state.actors, {}, &RecordedActor::id);
    return state;
}

}  // namespace ft
