// A short match is recorded once. Each input edits its blocks, packs them again, and reads the
// file.

#include "data/replay/archive.hpp"
#include "data/replay/playhead.hpp"
#include "edits.hpp"
#include "foretick/data/recording.hpp"
#include "foretick/data/replay.hpp"
#include "game.hpp"
#include "transport/byte_cursor.hpp"

namespace ft::fuzz {
namespace {

using namespace detail::replay;
using namespace std::chrono_literals;

constexpr unsigned recordings = 4;
constexpr int ticks_recorded = 12;

void must(const Result<>& done) {
    if (!done) detail::panic(done.error().message);
}

struct PlainBlock {
    BlockKind kind;
    std::uint32_t ticks;
    Blob bytes;
};
using Blocks = std::vector<PlainBlock>;

ReplaySink sink_into(Blob& file) {
    return [&file](Bytes bytes) {
        file.insert(file.end(), bytes.begin(), bytes.end());
        return Result<>{};
    };
}

Blob record(unsigned variant) {
    Random random(variant);
    TestBed bed(rich_game(), {.link = {.latency = 30ms}, .encrypted = false});
    begin_match(bed.server());
    Client& client = bed.join();
    client.sample<Steer>([&](Actor hero) { return act(hero, random); });
    Blob file;
    Recording recording =
        Recording::start(variant % 2 == 0 ? bed.world() : client.world(), sink_into(file)).value();
    for (int tick = 0; tick < ticks_recorded; ++tick) {
        direct(bed.world(), random);
        bed.run_ticks(1);
    }
    must(recording.stop());
    return file;
}

/// With a checkpoint before the end, which only a far longer recording would have.
Blocks unpack_blocks(const Blob& file) {
    const std::shared_ptr<Archive> archive = Archive::open(file).value();
    Blocks blocks;
    for (const Block& block : archive->blocks)
        must(archive->read(block, blocks.emplace_back(PlainBlock{block.kind, block.ticks}).bytes));
    Playhead playhead(archive);
    must(playhead.seek(archive->info.last_tick()));
    PlainBlock checkpoint{BlockKind::checkpoint, blocks.back().ticks};
    playhead.scene().write_checkpoint(checkpoint.bytes);
    blocks.insert(blocks.end() - 1, checkpoint);
    return blocks;
}

const Blocks& recorded(unsigned variant) {
    static const std::array<Blocks, recordings> all = [] {
        std::array<Blocks, recordings> made;
        for (unsigned i = 0; i < recordings; ++i) made[i] = unpack_blocks(record(i));
        return made;
    }();
    return all[variant % recordings];
}

void edit_header(PlainBlock& block, const Edit& edit) {
    std::array<std::uint8_t, sizeof block.kind + sizeof block.ticks> header{};
    transport::ByteWriter(header).number(block.kind).number(block.ticks);
    const Blob edited = edit.applied_to(header);
    transport::ByteReader in(edited);
    block.kind = in.number<BlockKind>();
    block.ticks = in.number<std::uint32_t>();
}

/// An edit's moment chooses a block. Most go to the frames.
Blob forge(const Plot& plot) {
    enum class Depth : std::uint8_t { file, header, contents };
    const auto depth_of = [](const Edit& edit) {
        return static_cast<Depth>(std::min(edit.site % 16, 2));
    };
    Blocks blocks = recorded(plot.variant);
    for (const Edit& edit : plot.edits) {
        constexpr std::size_t frames = 2;
        PlainBlock& block = blocks[edit.choice % 4 == 0 ? frames : edit.moment % blocks.size()];
        if (depth_of(edit) == Depth::header) edit_header(block, edit);
        if (depth_of(edit) == Depth::contents) block.bytes = edit.applied_to(block.bytes);
    }
    Blob file;
    BlockWriter writer(sink_into(file));
    for (const PlainBlock& block : blocks) must(writer.write(block.kind, block.ticks, block.bytes));
    for (const Edit& edit : plot.edits) {
        if (depth_of(edit) == Depth::file) file = edit.applied_to(file);
    }
    return file;
}

bool play(const ReplayFile& file) {
    Result<Replay> replay = Replay::open(rich_game(), file);
    if (!replay) return false;
    replay->set_speed(1.5);
    for (int frame = 0; frame < ticks_recorded && !replay->finished(); ++frame) {
        replay->update(Time{} + frame * 33ms);
        if (frame % 2 == 1) look_at(replay->view());
    }
    replay->seek(file.info().last_tick());
    look_at(replay->view());
    return !replay->error();
}

bool read_replay(Bytes input) {
    const Result<ReplayFile> file = ReplayFile::from_bytes(forge(Plot(input, Plot::Format::bytes)));
    if (!file) return false;
    const bool summed = file->summary().has_value();
    const bool shown = file->state_at(file->info().last_tick()).has_value();
    return play(*file) && summed && shown;
}

}  // namespace

Target replay_target() {
    return {"replay", read_replay, [] { return harmless_plots(recordings); }, Plot::longest_input};
}

}  // namespace ft::fuzz
