#include "foretick/data/recording.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "data/replay/recorder.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

namespace ft {

using namespace detail;
using namespace detail::replay;

namespace {

tl::unexpected<Error> cannot_write(const std::filesystem::path& file, int error) {
    if (error == EEXIST) {
        return failure(ErrorCode::not_allowed,
                       fmt::format("{} exists already, and is not overwritten", file.string()));
    }
    return failure(ErrorCode::system, fmt::format("cannot write {}: {}", file.string(),
                                                  std::generic_category().message(error)));
}

std::FILE* open_to_write(const std::filesystem::path& file, bool replace) {
#ifdef _WIN32
    // MinGW's C library ignores the "x" of fopen.
    const int flags = _O_WRONLY | _O_BINARY | _O_CREAT | (replace ? _O_TRUNC : _O_EXCL);
    const int descriptor = _wopen(file.c_str(), flags, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
#else
    return std::fopen(file.c_str(), replace ? "wb" : "wbx");
#endif
}

Result<ReplaySink> file_sink(const std::filesystem::path& file, bool overwrite) {
    // A device has no contents to lose.
    std::error_code unknown;
    std::FILE* opened = open_to_write(file, overwrite || is_character_file(file, unknown));
    if (opened == nullptr) return cannot_write(file, errno);
    const std::shared_ptr<std::FILE> stream(opened, [](std::FILE* it) { std::fclose(it); });
    return ReplaySink([stream, file](Bytes bytes) -> Result<> {
        const bool written =
            std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size();
        if (written && std::fflush(stream.get()) == 0) return {};
        return cannot_write(file, errno);
    });
}

/// The sink is made last, so that no file is touched for a recording that cannot start.
Result<std::unique_ptr<Recorder>> begin_recording(World& facade, const RecordOptions& options,
                                                  const auto& make_sink) {
    WorldState& world = Access::state(facade);
    auto* stand = facade.context<WitnessStand>();
    if (stand == nullptr || stand->closed)
        return failure(ErrorCode::not_allowed, "only a running server or client can be recorded");
    if (stand->witness != nullptr)
        return failure(ErrorCode::not_allowed, "this world is being recorded already");
    const Buffer bytes = write_schema(*world.catalog);
    std::optional<Schema> schema = read_schema(bytes);
    if (!schema) {
        return failure(ErrorCode::over_limit,
                       fmt::format("a replay describes at most {} classes, fields and members, {} "
                                   "deep, and {} placed actors, with names of up to {} bytes",
                                   max_schema_parts, max_schema_depth, max_actors, max_name_bytes));
    }
    Result<ReplaySink> sink = make_sink();
    if (!sink) return tl::unexpected(sink.error());
    auto recorder = std::make_unique<Recorder>(
        world, *stand, std::make_unique<Tape>(std::move(*schema), bytes, std::move(*sink)),
        options.audited);
    recorder->report_failure();
    return recorder;
}

}  // namespace

Result<Recording> Recording::start(World& world, const std::filesystem::path& file,
                                   const RecordOptions& options) {
    auto recorder =
        begin_recording(world, options, [&] { return file_sink(file, options.overwrite); });
    if (!recorder) return tl::unexpected(recorder.error());
    return Recording(std::move(*recorder));
}

Result<Recording> Recording::start(World& world, ReplaySink sink, const RecordOptions& options) {
    if (!sink) return failure(ErrorCode::bad_argument, "the recording's sink is empty");
    auto recorder =
        begin_recording(world, options, [&] { return Result<ReplaySink>(std::move(sink)); });
    if (!recorder) return tl::unexpected(recorder.error());
    return Recording(std::move(*recorder));
}

Recording::Recording(std::unique_ptr<Recorder> recorder) : recorder_(std::move(recorder)) {}
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

Result<> Recording::stop() {
    recorder_->dismiss();
    return error() ? Result<>(tl::unexpected(*error())) : Result<>{};
}

bool Recording::running() const { return recorder_->running(); }
const std::optional<Error>& Recording::error() const { return recorder_->tape().error(); }
Player Recording::viewer() const { return recorder_->viewer(); }
std::int64_t Recording::ticks() const { return recorder_->tape().ticks_written(); }
std::uint64_t Recording::bytes() const { return recorder_->tape().bytes_written(); }

Result<> compare(const Recording& recording, Replay& replay) {
    const std::optional<Audit>& audit = recording.recorder_->audit();
    if (!audit) return failure(ErrorCode::bad_argument, "the recording was not audited");
    return audit->compare(replay);
}

}  // namespace ft
