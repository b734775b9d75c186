#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "foretick/core/bytes.hpp"
#include "foretick/world/world.hpp"

namespace ft {

namespace detail::replay {
class Recorder;
}

class Replay;

/// For `Recording::start`.
struct RecordOptions {
    /// Replaces a file that exists. Otherwise that is an error, and the file is left alone.
    bool overwrite = false;
    /// Keeps a hash of every actor on every tick in memory, for `compare`. For tests.
    bool audited = false;
};

/// Takes a replay's next bytes, about once a second. An error stops the recording.
using ReplaySink = std::function<Result<>(Bytes)>;

/// A replay that is being written. It ends with `stop`, with this object, or when its server stops
/// or its client is disconnected. It may outlive either.
class Recording {
public:
    /// Records a `Server`'s or a `Client`'s world from its next tick on. A world has one recording
    /// at a time. Once the file is open, no failure is returned here: see `error`.
    static Result<Recording> start(World& world, const std::filesystem::path& file,
                                   const RecordOptions& options = {});
    static Result<Recording> start(World& world, ReplaySink sink,
                                   const RecordOptions& options = {});

    Recording(Recording&& other) noexcept;
    Recording& operator=(Recording&& other) noexcept;
    ~Recording();

    /// Writes the rest and closes the file. Gives `error`, if there is one.
    Result<> stop();

    [[nodiscard]] bool running() const;
    /// Why it stopped by itself, as on a full disk. `World::on_problem` hears of it too. The match
    /// goes on, and what had been written stays playable.
    [[nodiscard]] const std::optional<Error>& error() const;

    /// On a server, the viewer that conditions are asked about. It may join groups. It is not among
    /// `World::players`.
    [[nodiscard]] Player viewer() const;

    /// How much has been written.
    [[nodiscard]] std::int64_t ticks() const;
    [[nodiscard]] std::uint64_t bytes() const;

private:
    friend Result<> compare(const Recording& recording, Replay& replay);

    explicit Recording(std::unique_ptr<detail::replay::Recorder> recorder);

    std::unique_ptr<detail::replay::Recorder> recorder_;
};

/// Plays all of `replay`, and succeeds if on every tick it has exactly the actors and values that
/// the recorder could see. Otherwise it names the first difference. The recording must be
/// `audited`, and of the same build.
[[nodiscard]] Result<> compare(const Recording& recording, Replay& replay);

}  // namespace ft
