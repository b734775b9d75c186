#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foretick/data/replay_file.hpp"
#include "foretick/prediction/view.hpp"

namespace ft {

namespace detail::replay {
class Playback;
}

class Game;

inline constexpr double max_replay_speed = 64;

/// Plays a recorded match in a world of its own, as a `Client` that controls nothing would show it:
/// with `on_begin`, `on_end`, notifications, calls, events and interpolation. It owns no clock and
/// no thread: call `update` on every frame.
class Replay {
public:
    /// The game may be a later build than the one that recorded: see `differences`. No game code
    /// runs before the first `update`, `step` or `seek`, so set the world's contexts until then.
    static Result<Replay> open(const Game& game, const std::filesystem::path& file);
    static Result<Replay> open(const Game& game, const ReplayFile& file);

    Replay(Replay&& other) noexcept;
    Replay& operator=(Replay&& other) noexcept;
    ~Replay();

    /// Shows the first tick, and from then on plays those that are due, up to 250 ms of `now` at a
    /// time. At the end it stays on the last.
    void update(Time now);

    /// It starts out playing.
    void play();
    void pause();
    [[nodiscard]] bool paused() const;
    /// 1 is real time. It is clamped to 0 to `max_replay_speed`.
    void set_speed(double speed);
    [[nodiscard]] double speed() const;

    /// Goes to that tick at once, or to the nearest that there is. Every actor ends, and those of
    /// that tick begin, as for a client that joins then: keep ids across a seek, not handles. The
    /// calls and events up to it do not run. It does nothing in one of the game's handlers.
    void seek(Tick tick);
    /// Plays one more tick, even while paused. False if there is none.
    bool step();

    /// Whether the last tick is shown, or `error` has stopped it.
    [[nodiscard]] bool finished() const;
    /// Why it cannot play on, if its contents proved impossible or the file unreadable.
    [[nodiscard]] const std::optional<Error>& error() const;

    /// Every recorded actor is a proxy, with its state of `world().tick()`. The local player is the
    /// one whose client recorded, if any.
    [[nodiscard]] World& world() const;
    /// The same actors, as they should be drawn at the time of the last update.
    [[nodiscard]] View view() const;

    [[nodiscard]] const ReplayInfo& info() const;
    /// A line for each thing in the file that this game has no place for, and that is left out.
    [[nodiscard]] const std::vector<std::string>& differences() const;

private:
    explicit Replay(std::unique_ptr<detail::replay::Playback> playback);

    std::unique_ptr<detail::replay::Playback> playback_;
};

}  // namespace ft
