#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>

#include "prediction/delegates.hpp"
#include "prediction/inputs.hpp"
#include "prediction/side_effects.hpp"
#include "replication/group.hpp"

// What running a command means on either side.

namespace ft::detail {

class KeyLog;

/// The most commands that one client may have undecided, and the most bytes in one.
inline constexpr std::uint32_t max_open_commands = 128;
inline constexpr std::size_t max_command_bytes = 400;

/// Keys start just short of wrapping around, so that every game and every test crosses that point.
inline constexpr std::uint32_t first_key_number = ~std::uint32_t{0} - 2;

struct Command {
    ActorId actor;
    const MessageLayout* layout = nullptr;
    Buffer bytes;
    PredictionKey key;
    Tick stamp;
    std::optional<TickInput> input;  ///< That of the stamp.
    ViewLag view;                    ///< From the stamp.
};

/// The verdicts on a client's commands, in the form in which its prediction group carries them.
class KeyMap {
public:
    /// How many commands have been answered, modulo 2^32. They are answered in order.
    [[nodiscard]] std::uint32_t answered() const { return words_[0]; }

    /// Of one of the last `max_open_commands` that were answered.
    [[nodiscard]] Verdict verdict(std::uint32_t ordinal) const;
    void record(Verdict verdict);

    /// The tick of the last press that has run, as of `now`.
    [[nodiscard]] Tick last_press(Tick now) const {
        return now - static_cast<Word>(now.number - words_.back());
    }
    void record_press(Tick tick) { words_.back() = static_cast<Word>(tick.number); }

    [[nodiscard]] std::span<Word> words() { return words_; }

private:
    std::array<Word, 2 + max_open_commands / sizeof(Word)> words_{};
};

/// Takes the commands of one world.
class CommandSink {
public:
    explicit CommandSink(WorldState& world) : world_(world) {
        world.commands = this;
        world.keep_command = [this] { keep(); };
    }
    CommandSink(const CommandSink&) = delete;
    CommandSink& operator=(const CommandSink&) = delete;
    virtual ~CommandSink() = default;

    /// For an actor over which this machine has authority.
    Prediction issue_direct(Command command, const Prediction& base);
    virtual Prediction issue_predicted(Command /*command*/, const Prediction& /*base*/) {
        return refused(Verdict::not_allowed);
    }

    PredictionKey new_server_key() {
        return PredictionKey::root(PredictionKey::Origin::server, next_direct_key_++);
    }

    /// Runs those of `issue_direct`.
    void run_direct();

    /// Runs a command in its prediction window. A rejected one leaves its actor as it was, and
    /// what it spawned ends. Given a key map, closing the window records the verdict there.
    Verdict run(const Command& command, KeyMap* keys = nullptr);
    void close(const ScopedPredictionWindow& window);

    /// Rejects whatever is undecided.
    virtual void abandon();

    [[nodiscard]] Outcomes& outcomes() { return outcomes_; }
    [[nodiscard]] SideEffectRecorder& side_effects() { return side_effects_; }

    KeyLog* key_log = nullptr;  ///< Of the player whose commands are running, if one is kept.

protected:
    [[nodiscard]] WorldState& world() const { return world_; }

private:
    struct Direct {
        Command command;
        std::shared_ptr<PredictionState> state;
        std::shared_ptr<PredictionState> base;
    };

    /// The running command's own window, and where its verdict goes.
    struct Recording {
        const ScopedPredictionWindow* window = nullptr;
        KeyMap* keys = nullptr;
    };

    Verdict run_handler(const Command& command);
    void keep();

    WorldState& world_;
    Outcomes outcomes_;
    SideEffectRecorder side_effects_{world_};
    std::deque<Direct> direct_;
    std::uint32_t next_direct_key_ = first_key_number;
    Recording recording_;
    Verdict verdict_ = Verdict::accepted;
    // What a rejection of the running command goes back to.
    ActorRecord* commanded_ = nullptr;
    Value before_;
    std::size_t outbox_before_ = 0;
    std::size_t spawns_before_ = 0;
};

/// Ends the spawns of the command with this key as its verdict demands.
void settle_command_spawns(WorldState& world, PredictionKey key, Verdict verdict);

}  // namespace ft::detail
