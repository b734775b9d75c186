#pragma once

#include <vector>

#include "prediction/predicted_commands.hpp"
#include "prediction/timeline.hpp"
#include "replication/presenter.hpp"
#include "world/tick.hpp"

namespace ft::detail {

struct PredictionCounts {
    std::uint64_t corrections = 0;
    std::uint64_t ticks_resimulated = 0;
};

/// Runs a client's prediction group ahead of the server, and when the server's state of a tick is
/// not what was predicted for it, restores that tick and runs the later ones again.
class Predictor {
public:
    Predictor(WorldState& world, const Presenter& presenter);

    /// Checks the prediction against the newest whole group. False if that is malformed.
    bool reconcile(const GroupReceiver& group);

    /// Runs the ticks up to the timeline's. Returns whether there were any.
    bool advance(const Timeline& timeline);

    /// The inputs and commands for the server. Empty if there are none.
    Bytes write_uplink(const Timeline& timeline);

    [[nodiscard]] std::vector<Actor> controlled() const;
    [[nodiscard]] Samplers& samplers() { return samplers_; }
    [[nodiscard]] PredictedCommands& commands() { return commands_; }
    [[nodiscard]] const PredictionCounts& counts() const { return counts_; }

private:
    struct Frame {
        Tick tick = never;
        Value state;
    };

    struct Member {
        Actor actor;
        bool controlled = false;
        FieldMask fields = 0;  // Those that the group carries.
        FieldMask reset = 0;
        InputTrack inputs;
        std::vector<Frame> history;
        Value kept;  // The fields that arrive by other ways, while ticks run.

        Frame& frame(Tick tick) {
            return history[static_cast<std::size_t>(tick.number) % history.size()];
        }
    };

    void drop_departed();
    void release_absent();
    Member* admit(const GroupMember& news, Tick tick);
    static bool mispredicted(Member& member, const GroupMember& news, Tick tick);
    static void restore(Member& member, const GroupMember& news, Tick tick);
    void resimulate(Tick from);
    void sample_inputs(Tick tick);
    void run(Tick tick, Mode mode);
    Member* find(ActorId id);

    WorldState& world_;
    const Presenter& presenter_;
    std::int64_t history_ticks_;
    Samplers samplers_;
    PredictedCommands commands_;
    TickHooks hooks_;
    Tick resimulating_from_;
    bool timely_ = false;  // Whether the server can still hear of the running tick in time.
    std::vector<Member> members_;
    std::vector<Actor> arrivals_;
    KeyMap keys_;
    std::vector<GroupMember> news_;
    BitWriter uplink_;
    PredictionCounts counts_;
};

}  // namespace ft::detail
