#pragma once

#include <array>
#include <deque>
#include <vector>

#include "prediction/uplink.hpp"

namespace ft::detail {

struct ControlCounts {
    std::uint64_t commands_accepted = 0;
    std::uint64_t commands_rejected = 0;
    std::uint64_t inputs_missing = 0;
    std::uint64_t inputs_received = 0;
    Duration input_wait{};
};

/// The server's end of one client's inputs and commands.
class RemoteControl {
public:
    RemoteControl(PlayerRecord& player, Duration lateness_limit);

    /// False if the payload is malformed.
    bool read(Bytes payload, Duration until_next_tick);

    /// Gives each controlled actor exactly one input for the tick.
    void apply_inputs(Tick tick);

    /// Leaves the controlled actors with the neutral input.
    void let_go();
    void run_commands(CommandSink& sink);

    [[nodiscard]] KeyMap& keys() { return keys_; }
    [[nodiscard]] const ControlCounts& counts() const { return counts_; }

    KeyLog* key_log = nullptr;  ///< Null unless one is kept.

private:
    struct Steered {
        ActorId actor;
        InputTrack track;
        bool started = false;
        Tick newest_press = never;
    };

    bool accept(SentCommand sent);
    Steered* steered_by(const InputRun& run);
    void accept(Steered& steered, const MessageLayout& layout, Tick tick, const TickInput& input,
                Duration until_next_tick);
    Verdict objection(SentCommand& sent) const;

    PlayerRecord& player_;
    WorldState& world_;
    std::int64_t lateness_limit_;
    std::vector<Steered> steered_;

    std::deque<SentCommand> queue_;
    KeyMap keys_;
    std::array<PredictionKey, max_open_commands> answered_keys_{};
    std::uint32_t next_ordinal_ = 0;
    std::uint32_t last_key_ = first_key_number - 1;
    Tick last_stamp_ = never;
    ControlCounts counts_;
};

}  // namespace ft::detail
