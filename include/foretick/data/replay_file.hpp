#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "foretick/core/error.hpp"
#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"
#include "foretick/world/field_text.hpp"

// What a replay tells without its game. Every string here is from the file and may hold any bytes,
// so escape it for a terminal or a page.

namespace ft {

namespace detail::replay {
class Archive;
}

/// What is known as soon as a replay is open.
struct ReplayInfo {
    std::uint32_t version = 0;  ///< Of the file's format.
    std::string game;
    int tick_rate = 0;
    PlayerId player = PlayerId::none;  ///< Whose client recorded it. None for a server.
    Tick first_tick;
    std::int64_t ticks = 0;  ///< How many can be played.
    std::uint64_t bytes = 0;
    bool cut_short = false;  ///< It was never finished, or has lost its end.

    [[nodiscard]] Tick last_tick() const { return first_tick + (ticks - 1); }
    [[nodiscard]] double seconds() const { return static_cast<double>(ticks) / tick_rate; }
};

/// What one thing takes in a replay, before compression and without checkpoints.
struct ReplayCost {
    std::string name;
    std::uint64_t bits = 0;
    std::uint64_t count = 0;  ///< A class's spawns, a field's changes, or a message's calls.
};

/// A `Correction` that the recording client had.
struct RecordedCorrection {
    Tick tick;
    ActorId actor;
    std::string class_name;
    std::string field;
    std::string predicted;
    std::string server;
};

/// Where a replay's bytes went.
struct ReplaySummary {
    /// The file's bytes for each second of play.
    std::vector<std::uint64_t> traffic;
    // Each of these three has the costliest first, and nothing that never occurred.
    std::vector<ReplayCost> classes;   ///< With their fields and messages.
    std::vector<ReplayCost> fields;    ///< Named with their class: `Hero.Body.position`.
    std::vector<ReplayCost> messages;  ///< Calls and events.
    std::uint64_t correction_count = 0;
    std::vector<RecordedCorrection> corrections;  ///< The first 10,000.
};

/// One actor on one tick.
struct RecordedActor {
    ActorId id;
    std::string class_name;
    std::vector<FieldText> fields;  ///< Those that the recorder had been shown.
};

/// All that a replay has on one tick.
struct RecordedState {
    Tick tick;
    std::string level;
    std::vector<RecordedActor> actors;  ///< In the order of their ids.
};

/// A replay whose checksums have been checked. Copies share the open file, and must stay on one
/// thread.
class ReplayFile {
public:
    /// One that was cut short opens up to its last whole block. One that is damaged, is of a newer
    /// version or is no replay gives an error that says which.
    static Result<ReplayFile> open(const std::filesystem::path& file);
    static Result<ReplayFile> from_bytes(std::vector<std::uint8_t> bytes);

    [[nodiscard]] const ReplayInfo& info() const;

    /// Reads every tick.
    [[nodiscard]] Result<ReplaySummary> summary() const;
    /// An error unless `tick` can be played.
    [[nodiscard]] Result<RecordedState> state_at(Tick tick) const;

private:
    friend class Replay;

    explicit ReplayFile(std::shared_ptr<detail::replay::Archive> archive);

    std::shared_ptr<detail::replay::Archive> archive_;
};

}  // namespace ft
