#pragma once

#include <deque>
#include <functional>

#include "core/ring.hpp"
#include "foretick/prediction/key_life.hpp"
#include "prediction/uplink.hpp"
#include "transport/packet.hpp"

namespace ft::detail {

struct CommandCounts {
    std::uint64_t sent = 0;
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
};

/// A client's commands, from being issued until the server's verdict.
class PredictedCommands final : public CommandSink {
public:
    using InputOf = std::function<std::optional<TickInput>(ActorId, Tick)>;

    using CommandSink::CommandSink;

    Prediction issue_predicted(Command command, const Prediction& base) override;
    void abandon() override;

    /// Stamps what has been issued. For the running tick it runs them too, and those that fail the
    /// client's own check are never sent. For a later one, under an input delay, that cannot wait.
    void send_issued(Tick stamp, const InputOf& input_of);

    /// Runs the sent ones that are stamped for the running tick and, in the first tick of a
    /// resimulation, those that the server's state lacks although their ticks have passed.
    void run_open(bool with_overdue);

    /// Takes the verdicts that came with the server's state of `tick`. Returns whether the
    /// prediction up to that tick ran other commands than the server did, or nothing if the key map
    /// is impossible.
    std::optional<bool> answer(const KeyMap& keys, Tick tick);

    /// Ends the spawns of the commands that were answered.
    void settle_spawns();

    /// The command that a key follows from, if the server is yet to answer it.
    [[nodiscard]] std::shared_ptr<PredictionState> undecided_root(PredictionKey key) const;

    /// Writes those that the server is not known to have, until about `bit_limit`.
    void write(Tick newest, std::size_t bit_limit, BitWriter& out);
    void note_sent() { in_flight_.push() = written_until_; }
    void settle(Fate fate);
    [[nodiscard]] bool has_unsent() const { return received_until_ != next_ordinal_; }
    /// Whether any are waiting for the next tick.
    [[nodiscard]] bool has_issued() const { return !issued_.empty(); }

    [[nodiscard]] const CommandCounts& counts() const { return counts_; }

private:
    struct Open {
        SentCommand sent;
        std::shared_ptr<PredictionState> state;
        std::shared_ptr<PredictionState> base;
        Tick ran_on;
        double issued_in_view = 0;
    };

    KeyLife* conclude(Open& open, Verdict verdict, Tick tick);
    Verdict try_first(Open& open, Tick stamp, const InputOf& input_of);

    std::deque<Open> issued_;  // For the next tick.
    std::deque<Open> open_;
    std::vector<std::pair<PredictionKey, Verdict>> answered_;
    std::uint32_t next_key_ = first_key_number;
    std::uint32_t next_ordinal_ = 0;
    std::uint32_t written_until_ = 0;
    std::uint32_t received_until_ = 0;
    Ring<std::uint32_t> in_flight_;  // `written_until_` for each packet.
    bool abandoned_ = false;
    CommandCounts counts_;
};

}  // namespace ft::detail
