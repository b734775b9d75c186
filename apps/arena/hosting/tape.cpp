#include "arena/hosting/tape.hpp"

#include <fmt/format.h>

#include <filesystem>

#include <foretick/data/replay.hpp>

namespace arena {

ft::Result<Tape> Tape::start(ft::World& world, const Options& options) {
    Tape tape;
    if (!options.record) return tape;
    tape.file_ = *options.record;
    tape.verify_ = options.verify;
    ft::Result<ft::Recording> recording = ft::Recording::start(
        world, tape.file_, {.overwrite = options.overwrite, .audited = options.verify});
    if (!recording) {
        std::error_code ignored;
        if (!options.overwrite && std::filesystem::is_regular_file(tape.file_, ignored))
            recording.error().message += " without --overwrite";
        return tl::unexpected(recording.error());
    }
    tape.recording_ = std::move(*recording);
    return tape;
}

ft::Result<std::string> Tape::finish(const ft::Game& game) {
    if (!recording_) return std::string();
    const auto played_back = [&]() -> ft::Result<> {
        if (!verify_) return {};
        ft::Result<ft::Replay> replay = ft::Replay::open(game, file_);
        return replay ? ft::compare(*recording_, *replay) : tl::unexpected(replay.error());
    };
    return recording_->stop().and_then(played_back).map([&] {
        return fmt::format("Recorded {} ticks in {} bytes to {}.{}", recording_->ticks(),
                           recording_->bytes(), file_,
                           verify_ ? " Playback equals them on every tick." : "");
    });
}

}  // namespace arena
